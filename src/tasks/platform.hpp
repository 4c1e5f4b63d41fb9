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
/// One turn of a spin loop.
inline void relax() {
#ifdef __SSE2__
  __builtin_ia32_pause();
#endif
}

}  // namespace scree::platform
