#pragma once

#include <atomic>
#include <cstdint>

// All that the pool needs of the system.
namespace scree::platform {

[[nodiscard]] bool startThread(void* (*run)(void*));
/// Waits for every started thread where the caller may block, which a browser's main thread may not.
void joinThreads();
/// Sleeps until `wakeAll`, unless `word` no longer holds `expected`.
void wait(std::atomic<uint32_t>& word, uint32_t expected);
void wakeAll(std::atomic<uint32_t>& word);
/// Leaves the current call into the core, for good: in wasm by an exception, natively by aborting.
[[noreturn]] void abandonCall();

/// The size of the wasm memory as this thread sees it, in pages. Natively 0.
inline uint32_t memoryPages() {
#ifdef __EMSCRIPTEN__
  return __builtin_wasm_memory_size(0);
#else
  return 0;
#endif
}

/// Makes this thread see growth of the memory by another. The JavaScriptCore of Safari 26.2 and Bun 1.3.3
/// checks `memory.copy` and `memory.fill` against a size that each thread caches, and traps beyond it
/// (WebKit bug 303387). Growing by no pages renews that cache.
inline void refreshMemorySize() {
#ifdef __EMSCRIPTEN__
  __builtin_wasm_memory_grow(0, 0);
#endif
}

/// One turn of a spin loop.
inline void relax() {
#ifdef __SSE2__
  __builtin_ia32_pause();
#endif
}

}  // namespace scree::platform
