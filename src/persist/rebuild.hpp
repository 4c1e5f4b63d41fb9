#pragma once

#include "core/bytes.hpp"
#include "world/world.hpp"

// Makes the derived data of a state that was just read. Each value is within its range, but they may
// contradict each other: what returns false has told `in` how. Every link and list is checked as it is made.
namespace scree {

/// From the description: the awake list, each body's shapes, and their proxies.
[[nodiscard]] bool rebuildObjects(World& world, ByteReader& in);

/// Then one of these two. The first leaves the next step to find the contacts anew.
[[nodiscard]] bool startWithoutCaches(World& world, ByteReader& in);
[[nodiscard]] bool adoptCaches(World& world, ByteReader& in);

/// Last, the masses.
void finishRebuild(World& world);

}  // namespace scree
