#pragma once

#include "mesh/surface.hpp"

namespace scree {

/// Surfaces that are this near each other are one, in m.
inline constexpr float kSeamWidth = 1e-3f;
/// A surface that climbs out of a plane by less than this, per metre, lies in it.
inline constexpr float kSeamSlope = 1e-3f;

/// Whether a triangle within `kSeamWidth` of `point` rises out of the plane through that point with the unit
/// `normal`. If so, the surface goes on past the edge or corner at `point`, and nothing can touch it there
/// with that normal. The test needs no shared vertices, so it holds for T-junctions and for triangles that
/// cross.
[[nodiscard]] bool risesPast(const Surface& surface, const Vec3& point, const Vec3& normal);

}  // namespace scree
