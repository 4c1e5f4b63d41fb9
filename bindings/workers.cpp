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

// No call is ever proxied to a thread, so none has a mailbox or a queue to serve. See also library.js.
// NOLINTBEGIN(*-reserved-identifier, readability-identifier-naming)
extern "C" void __wrap__emscripten_thread_mailbox_init(void* /*thread*/) {}
extern "C" void __wrap_emscripten_main_thread_process_queued_calls() {}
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
