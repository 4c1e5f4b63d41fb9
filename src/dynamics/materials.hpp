#pragma once

#include "collision/patch_set.hpp"
#include "world/world.hpp"

namespace scree {

/// Whether a shape is a composite whose parts have materials of their own.
[[nodiscard]] bool hasPartMaterials(const World& world, uint32_t shape);

/// Gives each of a pair's manifolds its friction, restitution and push speed. `contact` holds the patches
/// that they are about to take. Where parts have materials, `kMaterialStale` stays set.
void mixMaterials(World& world, Pair& pair, const PatchSet& contact);

/// In m: contacts of one pair that press against each other are jammed once they are this deep.
inline constexpr float kJamDepth = 2.0f * kSlop;

/// Takes the friction from jammed manifolds, until they are next mixed. A cell that has turned into a slot of
/// its own width is pressed so hard from both sides that friction would lock it there, askew and sunk in.
void releaseJams(World& world, Pair& pair, const PatchSet& contact);

}  // namespace scree
