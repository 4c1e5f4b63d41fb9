#pragma once

#include "convex/pen.hpp"
#include "world/world.hpp"

namespace scree {

/// In world space: each side's way to its anchor, the gap between the anchors, a ball's cone, and the travel
/// of a slider or a generic joint.
void drawJoint(const World& world, const Joint& joint, const Pen& pen);

}  // namespace scree
