#pragma once

#include "world/world.hpp"

// What asks the solver to treat an island with more care. solver/strain.hpp tells why that is needed.
namespace scree {

/// Asks for `factor` times the scene's substeps, for the island of the body that has `strain`. It must be
/// asked for again within a fifth of a second, or it fades.
void askForRefinement(BodyStrain& strain, float factor);

/// Looks at a new contact of two dynamic bodies for what the last step's forces cannot tell: a heavy body
/// that strikes a light one, and bodies that were placed inside each other.
void foreseeStrain(World& world, const Pair& pair, float dt);

}  // namespace scree
