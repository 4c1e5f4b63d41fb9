#pragma once

#include "query/query.hpp"

// The character controller. The caller makes the body and its shape (`addBody` with `uprightRotation(up)`,
// then `addShape`), and places, turns and relayers it with `teleport` and `configureBody`.
namespace scree {

enum MoveFlag : uint32_t { kHitSides = 1, kHitAbove = 2, kHitBelow = 4 };

/// kNone when out of memory. It must be removed before its body.
[[nodiscard]] uint32_t addCharacter(World& world, uint32_t body, const CharacterSettings& settings);
void configureCharacter(World& world, uint32_t character, const CharacterSettings& settings);
void removeCharacter(World& world, uint32_t character);

/// The shortest turn from the y axis to the unit vector `up`; exactly the identity for the y axis.
[[nodiscard]] Quat uprightRotation(Vec3 up);

/// Returns `MoveFlag`s, and never allocates. A disabled character meets nothing, and one without a shape
/// stays.
uint32_t moveCharacter(World& world, Character& character, Vec3 displacement);

/// Gives it another convex geometry and keeps its feet in place. False, and no change, without room.
[[nodiscard]] bool resizeCharacter(World& world, Character& character, const Geometry& convex);

}  // namespace scree
