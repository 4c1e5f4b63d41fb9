#include "tasks/pool.hpp"

#include "tasks/platform.hpp"

namespace scree {

#if SCREE_THREADS

// A step is a hundred short loops, too many for a job queue. The caller publishes each as a stage, and
// threads claim its blocks by writing the stage's number. A stage ends when its blocks are done, not when
// its threads arrive: the caller can finish alone, and a late worker's claims all fail.
namespace {

constexpr uint32_t kBlocksPerThread = 16;
/// A thread that is at work keeps its last blocks: taking one would move its data between caches and back.
constexpr uint32_t kLeastToSteal = 3;
/// A stage's word and a claim are each the stage's number, and then two small fields.
constexpr uint32_t kFieldBits = 10, kField = (1u << kFieldBits) - 1, kNumberShift = 2 * kFieldBits;
static_assert(kMaxThreads * kBlocksPerThread <= kField);
/// How long a worker looks for the next stage before it sleeps: about 0.2 ms, which spans the serial
/// parts of a step.
#ifdef __EMSCRIPTEN__
constexpr uint32_t kSpins = 600'000;
#else
constexpr uint32_t kSpins = 5'000;
#endif

template <class T>
struct alignas(64) Line {
  std::atomic<T> value;
};

/// What a worker reads first. It reads the loop only after a claim, which proves that the stage is still on.
struct alignas(64) Stage {
  /// Its fields are the thread count and the block count.
  std::atomic<uint64_t> word;
  uint32_t count = 0;
  /// What `blocksDone` is once the stage has ended.
  uint32_t goal = 0;
  Callback<void(uint32_t)> work;
} stage;

/// For each thread: how many of its blocks were taken from the back, and from the front. One cache line each,
/// since moving a line between cores takes as long as a few contacts do.
Line<uint64_t> claims[kMaxThreads];
/// Of all stages, wrapping around.
Line<uint32_t> blocksDone;
Line<uint32_t> sleepers;
/// Changes to rouse workers that sleep between steps.
Line<uint32_t> alarm;
/// Workers numbered above this are parked on it.
Line<uint32_t> allowed;
std::atomic<uint32_t> ready;
std::atomic<bool> stopping;
uint32_t started = 0;

/// Works through the thread's own blocks, whose data its cache holds, then takes others' from their far end.
void takeBlocks(uint64_t word, uint32_t thread) {
  const uint32_t blocks = word & kField, threads = (word >> kFieldBits) & kField;
  const uint64_t unclaimed = word >> kNumberShift << kNumberShift;
  for (uint32_t turn = 0; turn < threads && thread < threads; ++turn) {
    const uint32_t owner = (thread + turn) % threads;
    const uint32_t first = owner * blocks / threads, end = (owner + 1) * blocks / threads;
    uint32_t done = 0, goal = 0;
    for (uint64_t seen = claims[owner].value.load(std::memory_order_relaxed);;) {
      const uint64_t now = seen > unclaimed ? seen : unclaimed,
                     next = now + (turn == 0 ? 1 : 1 << kFieldBits);
      const uint32_t front = first + (now & kField), back = end - ((now >> kFieldBits) & kField);
      if ((now ^ word) >> kNumberShift != 0 || back - front < (turn > 0 && front > first ? kLeastToSteal : 1))
        break;
      if (!claims[owner].value.compare_exchange_strong(seen, next)) continue;
      seen = next;
      const uint64_t count = stage.count, block = turn == 0 ? front : back - 1;
      const auto last = static_cast<uint32_t>((block + 1) * count / blocks);
      for (auto index = static_cast<uint32_t>(block * count / blocks); index < last; ++index)
        stage.work(index);
      goal = stage.goal;
      ++done;
    }
    if (done > 0 && blocksDone.value.fetch_add(done) + done == goal) return;
  }
}

void* runWorker(void* /*unused*/) {
  const uint32_t thread = ready.fetch_add(1) + 1;
  uint64_t seen = 0;
  while (!stopping.load()) {
    const uint32_t limit = allowed.value.load();
    if (thread > limit) {
      platform::wait(allowed.value, limit);
      continue;
    }
    const uint32_t lastAlarm = alarm.value.load();
    uint64_t word = seen;
    for (uint32_t spin = 0; spin < kSpins && (word = stage.word.load()) == seen; ++spin) platform::relax();
    if (word != seen) {
      seen = word;
      takeBlocks(word, thread);
      continue;
    }
    sleepers.value.fetch_add(1);
    if (stage.word.load() == seen && !stopping.load()) platform::wait(alarm.value, lastAlarm);
    sleepers.value.fetch_sub(1);
  }
  return nullptr;
}

}  // namespace

bool startWorker() {
  if (started + 1 == kMaxThreads || !platform::startThread(runWorker)) return false;
  ++started;
  return true;
}

uint32_t readyWorkers() { return ready.load(); }

void setActiveWorkers(uint32_t count) {
  allowed.value.store(count);
  platform::wakeAll(allowed.value);
}

void stopWorkers() {
  stopping.store(true);
  setActiveWorkers(kMaxThreads);
  alarm.value.fetch_add(1);
  platform::wakeAll(alarm.value);
  platform::joinThreads();
#ifndef __EMSCRIPTEN__
  stopping.store(false);
  allowed.value.store(0);
  ready.store(0);
  started = 0;
#endif
}

uint32_t threadCount() {
  const uint32_t running = ready.load(), limit = allowed.value.load();
  return 1 + (running < limit ? running : limit);
}

void wakeWorkers() {
  if (sleepers.value.load() == 0) return;
  alarm.value.fetch_add(1);
  platform::wakeAll(alarm.value);
}

void parallelFor(uint32_t count, bool shared, const Callback<void(uint32_t)>& work) {
  const uint32_t threads = shared && count > 1 ? threadCount() : 1;
  if (threads == 1) {
    for (uint32_t index = 0; index < count; ++index) work(index);
    return;
  }
  const uint32_t blocks = count < threads * kBlocksPerThread ? count : threads * kBlocksPerThread;
  const uint64_t word = ((stage.word.load(std::memory_order_relaxed) >> kNumberShift) + 1) << kNumberShift |
                        threads << kFieldBits | blocks;
  const uint32_t goal = stage.goal += blocks;
  stage.count = count;
  stage.work = work;
  stage.word.store(word);
  wakeWorkers();
  takeBlocks(word, 0);
  while (blocksDone.value.load() != goal) platform::relax();
}

#else

bool startWorker() { return false; }
uint32_t readyWorkers() { return 0; }
void setActiveWorkers(uint32_t /*count*/) {}
void stopWorkers() {}
uint32_t threadCount() { return 1; }
void wakeWorkers() {}

void parallelFor(uint32_t count, bool /*shared*/, const Callback<void(uint32_t)>& work) {
  for (uint32_t index = 0; index < count; ++index) work(index);
}

#endif

}  // namespace scree
