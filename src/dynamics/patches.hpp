#pragma once

#include "collision/patch_set.hpp"
#include "world/world.hpp"

// The patches of a pair, beyond the plain test of two convex shapes. `approach` is how the second shape will
// move against the first in this step, or zero for a pair that is not tested ahead.
namespace scree {

/// Of a pair with a composite. Returns a lower bound on the distance.
float findCompositePatches(const World& world, const Pair& pair, Vec3 approach, float margin,
                           PatchSet& contact);

/// Checks the patch of two convex shapes that are `gap` apart, or the lack of one, against where `approach`
/// takes the second. That finds what it is about to hit, and clears it of an edge that it only passes, such
/// as the rim of the next tile of a floor.
void lookAhead(const World& world, const Pair& pair, Vec3 approach, float gap, Patch& patch);

/// Sends a shape that has sunk deep out by the way that it came in. Its least overlap may lie across a side
/// that another shape covers, which then pushes it back: a limb would stay caught in the seam of two steps,
/// or between two bones. `wayIn` is the normal of their last contact, or zero.
void keepWayIn(const World& world, const Pair& pair, Vec3 wayIn, float dt, Patch& patch);

/// Every normal of a round shape meets its axis, and a sphere's its centre. A point at a seam or an edge may
/// have taken the normal of a face, and would then seem to strike that as the shape rolls. This moves the
/// points of the second shape into the plane of their normal and its axis.
void alignWithAxis(const Placement& round, PatchSet& contact);

/// Shapes with one centre have no direction in which to part, and many would all take the same, and form a
/// row. So each counts as a little off that centre, in a direction of its own.
void collideCoincident(const Placement& a, const Placement& b, Patch& patch);

}  // namespace scree
