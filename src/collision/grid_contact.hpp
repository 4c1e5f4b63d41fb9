#pragma once

#include "collision/patch_set.hpp"
#include "shapes/view.hpp"

namespace scree {

/// The contacts of a dynamic grid with a shape of any kind, none of them from a seam of either. In world
/// axes: normals point from `other` to the grid, and positions are relative to the grid's pose.
///
/// Points are made up to `kContactMargin` apart, and further where `motion` closes the gap. That is how the
/// grid will move against the other in this step. `up` is as for `collideComposite`. Returns how far the grid
/// can move before the two can meet.
float collideGrid(const ShapeView& other, const ShapeView& grid, Vec3 motion, Vec3 up, PatchSet& contact);

}  // namespace scree
