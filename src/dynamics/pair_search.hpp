#pragma once

#include "world/world.hpp"

namespace scree {

/// Makes the pairs of the shapes whose fat bounds or filter changed.
class PairSearch {
 public:
  /// False when memory ran out; the next call then searches again.
  [[nodiscard]] bool run(World& world);

 private:
  struct Candidate {
    /// A place in the move buffer, and a shape.
    uint32_t searcher, other;
  };
  /// What one thread found for a run of searchers. If `count` is over the capacity it must search again.
  struct alignas(16) Batch {
    Array<Candidate> candidates;
    uint32_t count = 0;
  };

  struct Searchers;

  static void search(const World& world, uint32_t first, Batch& batch);

  Array<Batch> batches;
};

}  // namespace scree
