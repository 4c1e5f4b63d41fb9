#pragma once

#include "convex/gjk.hpp"

// For gjk.cpp alone: the inner loop of its search.
namespace scree {

/// The difference that is least along `normal`. `source` is the point of the second core that it came from.
[[nodiscard]] Float4 supportOfDifference(const Core& first, const Core& second, Float4 normal,
                                         Float4& source);

/// `findProximity` between the cores. If they overlap, it finds the best normal that is near the guess.
[[nodiscard]] Proximity climb(const Core& first, const Core& second, Vec3 guess, const SearchLimits& limits);

}  // namespace scree
