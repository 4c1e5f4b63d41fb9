#pragma once

#include "collision/patch_set.hpp"
#include "shapes/view.hpp"

namespace scree {

/// The contacts of a convex shape with a composite, in world axes and up to `margin` apart. None comes from a
/// seam between pieces: each kind's routine keeps only the normals that are legal on its surface. A shape
/// that is buried gets the way out instead, which never leads against `up` (a unit vector or zero). Returns
/// how far the shape can move before it can meet a piece, which is at most the composite's grain. It may
/// look only `foresight` past the margin for that.
float collideComposite(const ShapeView& composite, const Geometry& convex, const Transform& pose,
                       float margin, Vec3 up, PatchSet& contact, float foresight = 0.0f);

}  // namespace scree
