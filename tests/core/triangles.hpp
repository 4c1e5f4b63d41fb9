#pragma once

#include "convex/triangle.hpp"

namespace scree {

inline Triangle triangleOf(Vec3 a, Vec3 b, Vec3 c) { return {{a, b, c}, normalOf(a, b, c)}; }

}  // namespace scree
