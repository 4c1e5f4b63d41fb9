#pragma once

#include "world/world.hpp"

// A moment of a scene, kept in memory. What returns false ran out of memory and changed nothing.
namespace scree {

/// Make one with `create`, and end it with `destroy`.
struct Snapshot {
  Snapshot() = default;
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  /// The state and the derived data, as they lie in memory.
  Array<uint8_t> bytes;
  /// The geometry that its shapes use, of which it holds one count each and no copy.
  Array<uint32_t> resources;
  uint32_t partitionCount = 0;
};

/// Replaces what `snapshot` held. It allocates only if that was smaller.
[[nodiscard]] bool takeSnapshot(World& world, Snapshot& snapshot);

/// Of a snapshot of the same world. It allocates only if the world has given memory back since.
[[nodiscard]] bool restoreSnapshot(World& world, const Snapshot& snapshot);

}  // namespace scree
