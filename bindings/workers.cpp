// The worker pool's side of web/runtime/threads.ts.
#include <emscripten/bind.h>

#include <cstdlib>

#include "tasks/pool.hpp"

#if SCREE_THREADS

namespace {

/// A thread's stack, which is as large as the caller's, and ample room for its descriptor.
constexpr size_t kThreadBytes = (256 + 16) * 1024;

bool startWorker() {
  // Emscripten's pthread_create does not check its allocations, so see first that they will succeed.
  void* volatile room = std::malloc(kThreadBytes);
  if (room == nullptr) return false;
  std::free(room);
  return scree::startWorker();
}

uint32_t maxThreads() { return scree::kMaxThreads; }

uint32_t failureFlagAddress() { return reinterpret_cast<uintptr_t>(&scree::workerFailureFlag()); }

}  // namespace

// These stand in for parts of libc that the pool has no use for. See also library.js.
// NOLINTBEGIN(*-reserved-identifier, readability-identifier-naming)
extern "C" {
/// No call is ever proxied to a thread, so none has a mailbox.
void __wrap__emscripten_thread_mailbox_init(void* /*thread*/) {}
/// Only the caller's thread starts threads, so no lock of libc's is ever waited for.
int __wrap_emscripten_futex_wait(void* /*word*/, uint32_t /*expected*/, double /*limit*/) { return 0; }
int __wrap_emscripten_futex_wake(void* /*word*/, int /*count*/) { return 0; }
void __wrap___wait(int* /*word*/, int* /*waiters*/, int /*expected*/, int /*isPrivate*/) {}
/// The allocator names it in a report that is never made. Libc's would bring in stdout.
int printf(const char* /*format*/, ...) { return 0; }
}
// NOLINTEND(*-reserved-identifier, readability-identifier-naming)

EMSCRIPTEN_BINDINGS(workers) {
  emscripten::function("startWorker", &startWorker);
  emscripten::function("readyWorkers", &scree::readyWorkers);
  emscripten::function("setActiveWorkers", &scree::setActiveWorkers);
  emscripten::function("stopWorkers", &scree::stopWorkers);
  emscripten::function("threadCount", &scree::threadCount);
  emscripten::function("maxThreads", &maxThreads);
  emscripten::function("failureFlagAddress", &failureFlagAddress);
}

#endif
