#pragma once

#include "collision/patch_set.hpp"
#include "shapes/view.hpp"

namespace scree {

/// `collideComposite` for a mesh or a height field. A shape whose centre is under a height field is pushed up
/// the field's y axis.
float collideSurface(const ShapeView& shape, const Geometry& convex, const Transform& pose, float margin,
                     float foresight, PatchSet& contact);

}  // namespace scree
