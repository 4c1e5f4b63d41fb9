#pragma once

#include "collision/patch.hpp"
#include "convex/geometry.hpp"

namespace scree {

/// More normals than this are rare even on rubble; the shallowest are then left out.
inline constexpr uint32_t kMaxPatches = 16;

/// Patches whose normals are within 5° are one.
inline constexpr float kSameNormal = 0.996f;
/// The same for a cylinder or cone, 1.4°. Its points move along its rim with the normal.
inline constexpr float kSameRimNormal = 0.9997f;
/// Surfaces that are this near each other are one, in m.
inline constexpr float kSeamWidth = 1e-3f;

/// The contacts of a convex shape with a composite, one patch to a normal. Normals point out of the
/// composite, and positions are relative to the convex shape's centre.
struct PatchSet {
  uint32_t count;
  /// Of a sphere that touches only flat faces: how far it can move with the same patches, in m. Zero where
  /// that is not known.
  float leeway = 0.0f;
  Patch patches[kMaxPatches];
};

/// As `keepBestPoints`, for points that several pieces gave. It reorders them.
void keepBearingPoints(ContactPoint* points, uint32_t count, Patch& patch);

/// Adds the patch of `convex` with one piece, merged with an earlier one that has nearly its normal.
void addPatch(PatchSet& set, const Patch& patch, const Geometry& convex);

/// Turns the patches from a composite's axes into the world's.
void rotatePatches(Quat rotation, PatchSet& set);

}  // namespace scree
