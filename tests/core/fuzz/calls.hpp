#pragma once

#include <span>

#include "fuzz/driver.hpp"
#include "fuzz/values.hpp"

namespace scree::fuzz {

/// One kind of call, with random arguments.
struct Call {
  const char* name;
  int weight;
  void (*make)(Driver&, Values&);
};

/// Calls that change the scene.
[[nodiscard]] std::span<const Call> changes();
/// Calls that must not: queries, reads, and changes of the thread count.
[[nodiscard]] std::span<const Call> observations();

/// Takes a snapshot and a save, and requires that a loaded scene, and the scene itself after a detour and a
/// restore, go on as the scene did. It leaves the scene restored.
void rollBack(Driver& driver, Values& values);
/// Damages a save and mends its checksum. It must be refused, or load as a scene that can be stepped.
void loadDamaged(Driver& driver, Values& values);

/// A floor, and with `crowd` enough awake bodies that steps use the workers.
void furnish(Driver& driver, Values& values, bool crowd);

template <class T>
T pick(Values& values, const std::vector<T>& items) {
  return items[values.between(0, static_cast<int>(items.size()))];
}

}  // namespace scree::fuzz
