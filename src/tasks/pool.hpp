#pragma once

#include <atomic>
#include <cstdint>

#include "core/callback.hpp"

// The worker pool, one to a wasm instance, shared by all its scenes. Only the caller's thread uses this
// header.
namespace scree {

/// The caller's thread included.
inline constexpr uint32_t kMaxThreads = 32;

/// Asks for one more worker and returns at once; it takes work from when it is ready.
/// False in the unthreaded build, at `kMaxThreads`, or if no thread could be made.
bool startWorker();
/// How many workers have begun to run. One that never loads is never counted.
[[nodiscard]] uint32_t readyWorkers();
/// Lets the first `count` ready workers take work, now or once they are ready, and parks the rest.
void setActiveWorkers(uint32_t count);
/// Tells every worker to return. Natively this joins them; in wasm the runtime ends them.
void stopWorkers();
/// The threads that take work now, the caller's included.
[[nodiscard]] uint32_t threadCount();
/// The runtime sets this to 1 when a worker traps. From then on `parallelFor` ends the call with an error,
/// since work that the worker held will never be done. Only the threaded build has it.
[[nodiscard]] std::atomic<uint32_t>& workerFailureFlag();

/// Wakes sleeping workers ahead of a run of loops, without waiting for them.
void wakeWorkers();

/// Calls `work` once for each index below `count`, and returns when all calls have. With `shared` the
/// indices are split into task ranges that any thread may run; else the caller runs them all.
/// `work` must not allocate or start another loop.
void parallelFor(uint32_t count, bool shared, const Callback<void(uint32_t)>& work);

/// A clock for statistics, in ms. No result may depend on it.
[[nodiscard]] double nowMilliseconds();

}  // namespace scree
