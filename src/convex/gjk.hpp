#pragma once

#include "convex/core.hpp"

// The separation of any two convex shapes. Their cores overlap if the set of differences `second - first`
// holds the origin. Along a unit normal n they are apart by the least n·d over that set, and the search is
// for the n that makes this gap the greatest.
namespace scree {

struct Proximity {
  /// Out of the first, and between the surfaces. The gap is exact for the normal, so it is always a lower
  /// bound on the distance.
  Separation separation;
  /// Where the second core is nearest to the first, or deepest in it.
  Vec3 point;
};

struct SearchLimits {
  /// Past this gap, in m, a rough lower bound will do.
  float maxGap = kHuge;
  /// Past this depth, in m, it is enough to know that they overlap by more.
  float maxDepth = kHuge;
  /// An overlap of the cores by less than this share of the smaller shape's size is taken as found, though
  /// another normal far from the first guess might have less.
  float shallowShare = 1e-3f;
  /// The error that the gap may have beside rounding, as a share of that size.
  float precision = 0.0f;
  /// The guess is likely to be within a degree or two.
  bool guessIsClose = false;
  /// A way out will do if the shortest is less by no more than this share.
  float depthSlack = 0.0f;
};

/// `guess` is a unit normal to start from. The nearer it is, the sooner the search ends.
[[nodiscard]] Proximity findProximity(const Core& first, const Core& second, Vec3 guess,
                                      const SearchLimits& limits);

/// If the normal of a support face parts the shapes as well as the one that was found, within `tolerance`
/// in m, takes it instead, since it is exact. Leaves the support faces in `firstFace` and `secondFace`.
void snapToFace(const Core& first, const Core& second, float tolerance, Separation& separation,
                Face& firstFace, Face& secondFace);

/// The gap between the surfaces along a unit normal out of the first, in m.
[[nodiscard]] float gapAlong(const Core& first, const Core& second, Vec3 normal);

}  // namespace scree
