#pragma once

#include "core/array.hpp"

// The store of shared geometry: one for the module, whatever the number of scenes. Each user's handle, shape
// and snapshot holds one count of what it uses. Counts change only on the caller's thread, and workers only
// read. An index depends on what else was made before, so it must never reach a result or a hash.
namespace scree {

/// The base of a hull, mesh, height field or grid. It does not change while it has more than one count.
struct Resource {
  /// Of the contents.
  uint64_t hash = 0;
  /// Frees the whole object.
  void (*dispose)(Resource*) = nullptr;
  uint32_t references = 0;
};

/// The index of no resource. Counting it does nothing.
inline constexpr uint32_t kNoResource = 0;
/// Indices are below this, since a `Geometry` has 24 bits for one.
inline constexpr uint32_t kMaxResources = 1u << 24;

struct ResourceStore {
  Slots slots;
  /// Index i is item i - 1. Null where free.
  Array<Resource*> items;
};

extern ResourceStore resourceStore;

/// Takes over `resource` and returns its index, with one count. If memory runs out, it disposes of it and
/// returns `kNoResource`.
[[nodiscard]] uint32_t addResource(Resource* resource);
void retainResource(uint32_t index);
/// Giving up the last count disposes of the resource. It never allocates.
void releaseResource(uint32_t index);

template <class T = Resource>
[[nodiscard]] inline const T& resourceAt(uint32_t index) {
  return *static_cast<const T*>(resourceStore.items[index - 1]);
}

}  // namespace scree
