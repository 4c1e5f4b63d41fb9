#pragma once

#include "solver/batch.hpp"

// The passes over batches, each of which hands a batch to its kernel. `BothDynamic` is set for the batches of
// a colour, which hold contacts of two dynamic bodies and joints. It is clear for static contacts, whose
// first side is static or kinematic.
namespace scree {

/// In units of 16 bytes, as is what `hasExtras` adds.
[[nodiscard]] uint32_t batchSize(uint32_t kernel, bool bothDynamic);
inline constexpr uint32_t kContactExtrasSize = 12;

/// Fills the batches, and warm starts them. Returns whether any contact may bounce in this step.
bool prepareBatches(Batches batches, const World& world, const Step& step);
/// Before positions advance: soft, with the bias that corrects position errors.
template <bool BothDynamic>
void solveBatches(Batches batches, const Step& step);
/// After positions advance: rigid and with no bias, which takes back the speed that the bias gave. Friction
/// acts here. The last substep's also stores the impulses.
template <bool BothDynamic>
void relaxBatches(Batches batches, const Step& step);

}  // namespace scree
