#pragma once

#include <cstddef>
#include <cstdint>

namespace scree {

/// The core's only way to memory. Returns null when there is none. Workers never call it.
/// Blocks are aligned to 16 bytes, and those of 4 KB or more to a cache line.
[[nodiscard]] void* allocate(size_t bytes);
/// `bytes` is what `allocate` was given. Null is fine.
void release(void* block, size_t bytes);
/// The sum of all live blocks.
[[nodiscard]] size_t allocatedBytes();

/// Brings a cache line in. Wasm has no hint for that, so this is a real load. It pays in a short loop with no
/// branch, where many misses overlap, ahead of a loop whose branches would wait for each in turn.
[[gnu::always_inline]] inline void prefetch(const void* address) {
  (void)*static_cast<const volatile char*>(address);
}

#ifndef __EMSCRIPTEN__
/// For tests: lets `count` more allocations succeed and fails the rest. A negative count ends that.
void failAllocationsAfter(int64_t count);
#endif

}  // namespace scree
