#pragma once

#include "solver/batch.hpp"

// The passes over rows. `Two` is set for the rows of a colour, which are contacts of two dynamic bodies and
// joints, and clear for a block's supports: contacts with what cannot be pushed.
namespace scree {

/// In units of 16 bytes.
[[nodiscard]] uint32_t rowSize(uint32_t kernel, bool twoSided);

/// Fills the rows and applies the last step's impulses. Returns whether any can bounce.
bool prepareRows(Batches rows, const World& world, const Step& step);
template <bool Two>
void solveRows(Batches rows, const Step& step);
/// The last substep's also stores the impulses.
template <bool Two>
void relaxRows(Batches rows, const Step& step);
void bounceRows(Batches rows, const Step& step);

}  // namespace scree
