#include "tasks/pool.hpp"

#include "tasks/platform.hpp"

namespace scree {

#if SCREE_THREADS

// A step runs about a hundred short loops, too many to pass through a queue. So there is one job at a time:
// the caller splits a loop into task ranges, deals them out evenly, and publishes the job. Each thread
// claims its own ranges from the front, then steals from the back of the others'.
//
// A job ends when its ranges are done, whichever threads did them. The caller can therefore finish alone,
// and never waits for a worker that is asleep or late. Each claim carries the job's number, so the claims
// of a worker that is still on an older job all fail.
namespace {

constexpr uint32_t kRangesPerThread = 16;
/// How many times a worker polls for the next job before it sleeps: about 0.2 ms, which spans the serial
/// parts of a step.
#ifdef __EMSCRIPTEN__
constexpr uint32_t kSpinCount = 600'000;
#else
constexpr uint32_t kSpinCount = 5'000;
#endif

// A job's header and a thread's claims are each one atomic word: the job's number, then two small fields.
//   header:  job number | thread count                | range count
//   claims:  job number | ranges stolen from the back | ranges taken from the front
constexpr uint32_t kFieldBits = 10;
constexpr uint32_t kFieldMask = (1u << kFieldBits) - 1;
static_assert(kMaxThreads * kRangesPerThread <= kFieldMask);

constexpr uint64_t pack(uint64_t jobNumber, uint32_t high, uint32_t low) {
  return jobNumber << (2 * kFieldBits) | high << kFieldBits | low;
}
constexpr uint64_t jobNumberOf(uint64_t word) { return word >> (2 * kFieldBits); }
constexpr uint32_t highField(uint64_t word) { return (word >> kFieldBits) & kFieldMask; }
constexpr uint32_t lowField(uint64_t word) { return word & kFieldMask; }
constexpr uint32_t lesser(uint32_t a, uint32_t b) { return b < a ? b : a; }

/// An atomic with a cache line to itself. Moving a line between cores takes as long as a few contacts do.
template <class T>
struct alignas(64) Padded {
  std::atomic<T> value;
};

/// The loop in progress. A worker may read its plain fields only while it holds a claim, which proves that
/// the job has not ended.
struct alignas(64) Job {
  std::atomic<uint64_t> header;
  /// The size of the memory as the caller sees it. See `platform::refreshMemorySize`.
  std::atomic<uint32_t> memoryPages;
  uint32_t indexCount = 0;
  /// The value of `rangesDone` at which the job has ended.
  uint32_t rangesDoneAtEnd = 0;
  Callback<void(uint32_t)> work;
} job;

Padded<uint64_t> claims[kMaxThreads];
/// Counts the ranges of all jobs, and wraps around.
Padded<uint32_t> rangesDone;
Padded<uint32_t> sleepingWorkers;
/// Workers sleep on this between steps; it changes to wake them.
Padded<uint32_t> wakeSignal;
/// Workers numbered above this are parked on it.
Padded<uint32_t> activeLimit;
Padded<uint32_t> workerFailed;
std::atomic<uint32_t> readyCount;
std::atomic<bool> stopping;
uint32_t startedCount = 0;

void runRange(uint64_t range, uint32_t rangeCount) {
  const uint64_t indexCount = job.indexCount;
  const auto end = static_cast<uint32_t>((range + 1) * indexCount / rangeCount);
  for (auto index = static_cast<uint32_t>(range * indexCount / rangeCount); index < end; ++index)
    job.work(index);
}

/// Runs the thread's own ranges, whose data is in its cache, and then those that it can steal.
[[gnu::flatten]] void runJob(uint64_t header, uint32_t thread) {
  const uint32_t rangeCount = lowField(header), threads = highField(header);
  if (thread >= threads) return;
  const uint64_t noClaims = pack(jobNumberOf(header), 0, 0);
  for (uint32_t turn = 0; turn < threads; ++turn) {
    const bool stealing = turn > 0;
    const uint32_t owner = (thread + turn) % threads;
    const uint32_t first = owner * rangeCount / threads, end = (owner + 1) * rangeCount / threads;
    uint32_t done = 0, doneAtEnd = 0;
    uint64_t stored = claims[owner].value.load(std::memory_order_relaxed);
    while (true) {
      // The claims of an older job count as none; those of a newer job mean that this one has ended.
      const uint64_t current = stored > noClaims ? stored : noClaims;
      if (jobNumberOf(current) != jobNumberOf(header)) break;
      const uint32_t front = first + lowField(current), back = end - highField(current);
      if (back == front) break;
      const uint64_t claimed = current + (stealing ? pack(0, 1, 0) : pack(0, 0, 1));
      if (!claims[owner].value.compare_exchange_strong(stored, claimed)) continue;
      stored = claimed;
      runRange(stealing ? back - 1 : front, rangeCount);
      doneAtEnd = job.rangesDoneAtEnd;
      ++done;
    }
    if (done > 0 && rangesDone.value.fetch_add(done) + done == doneAtEnd) return;
  }
}

/// Returns the header of the next job, or `lastHeader` if none comes soon.
uint64_t pollForJob(uint64_t lastHeader) {
  for (uint32_t spin = 0; spin < kSpinCount; ++spin) {
    const uint64_t header = job.header.load();
    if (header != lastHeader) return header;
    platform::relax();
  }
  return lastHeader;
}

void* runWorker(void* /*unused*/) {
  const uint32_t thread = readyCount.fetch_add(1) + 1;
  uint64_t lastHeader = 0;
  uint32_t knownPages = 0;
  while (!stopping.load()) {
    const uint32_t limit = activeLimit.value.load();
    if (thread > limit) {
      platform::wait(activeLimit.value, limit);
      continue;
    }
    const uint32_t lastSignal = wakeSignal.value.load();
    const uint64_t header = pollForJob(lastHeader);
    if (header != lastHeader) {
      lastHeader = header;
      // No job allocates, so the memory cannot grow again before this one ends.
      const uint32_t pages = job.memoryPages.load(std::memory_order_relaxed);
      if (pages != knownPages) platform::refreshMemorySize();
      knownPages = pages;
      runJob(header, thread);
      continue;
    }
    sleepingWorkers.value.fetch_add(1);
    if (job.header.load() == lastHeader && !stopping.load()) platform::wait(wakeSignal.value, lastSignal);
    sleepingWorkers.value.fetch_sub(1);
  }
  return nullptr;
}

void checkWorkers() {
  if (workerFailed.value.load() != 0) platform::abandonCall();
}

}  // namespace

bool startWorker() {
  if (startedCount + 1 == kMaxThreads || !platform::startThread(runWorker)) return false;
  ++startedCount;
  return true;
}

uint32_t readyWorkers() { return readyCount.load(); }

void setActiveWorkers(uint32_t count) {
  activeLimit.value.store(count);
  platform::wakeAll(activeLimit.value);
}

void stopWorkers() {
  stopping.store(true);
  setActiveWorkers(kMaxThreads);
  wakeSignal.value.fetch_add(1);
  platform::wakeAll(wakeSignal.value);
  platform::joinThreads();
#ifndef __EMSCRIPTEN__
  stopping.store(false);
  activeLimit.value.store(0);
  readyCount.store(0);
  startedCount = 0;
#endif
}

uint32_t threadCount() { return 1 + lesser(readyCount.load(), activeLimit.value.load()); }

std::atomic<uint32_t>& workerFailureFlag() { return workerFailed.value; }

void wakeWorkers() {
  if (sleepingWorkers.value.load() == 0) return;
  wakeSignal.value.fetch_add(1);
  platform::wakeAll(wakeSignal.value);
}

void parallelFor(uint32_t count, bool shared, const Callback<void(uint32_t)>& work) {
  checkWorkers();
  const uint32_t threads = shared && count > 1 ? threadCount() : 1;
  if (threads == 1) {
    for (uint32_t index = 0; index < count; ++index) work(index);
    return;
  }
  // If the caller itself trapped in the last job, its ranges are still missing, and no later job could end.
  if (rangesDone.value.load() != job.rangesDoneAtEnd) platform::abandonCall();

  const uint32_t rangeCount = lesser(count, threads * kRangesPerThread);
  const uint64_t jobNumber = jobNumberOf(job.header.load(std::memory_order_relaxed)) + 1;
  const uint64_t header = pack(jobNumber, threads, rangeCount);
  const uint32_t doneAtEnd = job.rangesDoneAtEnd + rangeCount;
  job.rangesDoneAtEnd = doneAtEnd;
  job.indexCount = count;
  job.work = work;
  const uint32_t pages = platform::memoryPages();
  if (pages != job.memoryPages.load(std::memory_order_relaxed)) job.memoryPages.store(pages);
  job.header.store(header);
  wakeWorkers();
  runJob(header, 0);
  while (rangesDone.value.load() != doneAtEnd) {
    checkWorkers();
    platform::relax();
  }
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
