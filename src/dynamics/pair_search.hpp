#pragma once

#include "world/world.hpp"

namespace scree {

/// Makes the pairs of the shapes whose fat bounds or filter changed.
class PairSearch {
 public:
  /// False when memory ran out; the next call then searches again.
  [[nodiscard]] bool run(World& world);

 private:
  /// What one thread found for a run of searchers. If `count` is over the capacity it must search again.
  struct alignas(16) Batch {
    /// Each has a searcher's place in the batch in its high bits, and the shape that it met in the low ones.
    Array<uint32_t> candidates;
    uint32_t count = 0;
  };

  struct Searchers;

  static void search(const World& world, uint32_t first, Batch& batch);

  Array<Batch> batches;
};

}  // namespace scree
