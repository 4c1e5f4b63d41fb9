#include "tasks/platform.hpp"

#include <pthread.h>

#include "tasks/pool.hpp"

#ifdef __EMSCRIPTEN__
#include <emscripten/emscripten.h>

/// Throws a JavaScript error. See bindings/library.js.
extern "C" [[noreturn]] void screeAbandonCall();
#else
#include <chrono>
#include <cstdlib>
#endif

namespace scree {

#ifdef __EMSCRIPTEN__

double nowMilliseconds() { return emscripten_get_now(); }

#if SCREE_THREADS
bool platform::startThread(void* (*run)(void*)) {
  pthread_t thread{};
  return pthread_create(&thread, nullptr, run, nullptr) == 0;
}

void platform::joinThreads() {}

void platform::wait(std::atomic<uint32_t>& word, uint32_t expected) {
  __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int*>(&word), static_cast<int>(expected), -1);
}

void platform::wakeAll(std::atomic<uint32_t>& word) {
  __builtin_wasm_memory_atomic_notify(reinterpret_cast<int*>(&word), kMaxThreads);
}

void platform::abandonCall() { screeAbandonCall(); }
#endif

#else

namespace {

pthread_t threads[kMaxThreads];
uint32_t startedThreads = 0;

}  // namespace

double nowMilliseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

bool platform::startThread(void* (*run)(void*)) {
  if (pthread_create(&threads[startedThreads], nullptr, run, nullptr) != 0) return false;
  ++startedThreads;
  return true;
}

void platform::joinThreads() {
  while (startedThreads > 0) pthread_join(threads[--startedThreads], nullptr);
}

void platform::wait(std::atomic<uint32_t>& word, uint32_t expected) { word.wait(expected); }

void platform::wakeAll(std::atomic<uint32_t>& word) { word.notify_all(); }

void platform::abandonCall() { std::abort(); }

#endif

}  // namespace scree
