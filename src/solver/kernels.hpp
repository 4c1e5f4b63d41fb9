#pragma once

#include "solver/batch.hpp"

// The passes over batches, each of which hands a batch to its kernel.
namespace scree {

/// In units of 16 bytes, as is what `hasExtras` adds.
[[nodiscard]] uint32_t batchSize(uint32_t kernel);
inline constexpr uint32_t kContactExtrasSize = 10;

/// Fills the batches, and warm starts them. Returns whether any contact may bounce in this step.
bool prepareBatches(Batches batches, const World& world, const Step& step);

enum class Pass : uint8_t {
  /// Before positions advance: soft, with the bias that corrects position errors.
  Solve,
  /// After positions advance: rigid and with no bias, which takes back the speed that the bias gave. The
  /// friction of contacts acts only here. The last substep's also stores the impulses.
  Relax,
};

void iterateBatches(Batches batches, const Step& step, Pass pass);

/// Brings in the batches, and of their bodies the first cache line and that of `field`.
void prefetchBatches(Batches batches, SolverBodyField field);

}  // namespace scree
