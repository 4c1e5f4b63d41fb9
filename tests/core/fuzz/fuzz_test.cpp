// Random call sequences over the whole core. tests/fuzz/run.mjs sets these, to run more or to replay one:
//   SCREE_FUZZ_FIRST, SCREE_FUZZ_COUNT   the seeds; each makes `kCallsPerSeed` calls
//   SCREE_FUZZ_TRACE                     prints each call before it is made
#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "fuzz/calls.hpp"
#include "tasks/pool.hpp"

namespace scree::fuzz {
namespace {

constexpr int kCallsPerSeed = 1000;

uint32_t setting(const char* name, uint32_t fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::strtoul(value, nullptr, 10) : fallback;
}

const Call& choose(Values& values, std::span<const Call> calls) {
  int total = 0;
  for (const Call& call : calls) total += call.weight;
  size_t index = 0;
  for (int left = values.between(0, total); left >= calls[index].weight; ++index) left -= calls[index].weight;
  return calls[index];
}

bool starves(uint32_t seed) { return seed % 5 == 3; }

/// Plays a seed, and returns the scene's hash at every hundredth call. Unless it is `watched`, that is on one
/// thread, with no query, read or check.
std::vector<uint64_t> play(uint32_t seed, bool watched) {
  const bool traces = setting("SCREE_FUZZ_TRACE", 0) != 0, crowd = seed % 23 == 6;
  constexpr int kRarities[] = {0, 300, 30, 6};
  Values values(seed, kRarities[seed % 4]), watcher(~seed, kRarities[seed % 4]);
  SceneSettings settings;
  settings.triggerLayers = values.among({kNone, kNone, 2u, 0u});
  settings.contactLayers = values.among({kNone, kNone, 2u, 0u});
  values.vary(settings);
  useThreads(watched && crowd ? 2 : 1);
  Driver driver(settings);
  driver.pairsEvents = !values.oneIn(8);
  driver.comparesSteps = watched && !crowd && kRarities[seed % 4] == 0;
  furnish(driver, values, crowd);

  std::vector<uint64_t> hashes;
  for (int index = 0; index < kCallsPerSeed; ++index) {
    const bool observes = values.oneIn(4);
    Values& source = observes ? watcher : values;
    const Call& call = choose(source, observes ? observations() : changes());
    INFO("call ", index, ": ", doctest::String(call.name));
    if (traces) std::fprintf(stderr, "seed %u, call %d: %s\n", seed, index, call.name);
    driver.starving = starves(seed) && values.oneIn(3);
    failAllocationsAfter(driver.starving ? values.among({0, 0, 1, 2, 4}) : -1);
    if (watched || !observes) call.make(driver, source);
    failAllocationsAfter(-1);
    if (watched && !observes && (!crowd || index % 10 == 0)) driver.check();
    if (index % 100 == 99) hashes.push_back(stateHash(driver.scene->world));
  }
  driver.finish();
  return hashes;
}

/// Leaves no state for the next test, also after a failure.
struct Cleanup {
  ~Cleanup() {
    failAllocationsAfter(-1);
    stopWorkers();
  }
};

}  // namespace

TEST_CASE("fuzz: any calls leave the core whole, and queries and threads change no result") {
  const uint32_t first = setting("SCREE_FUZZ_FIRST", 0), count = setting("SCREE_FUZZ_COUNT", 40);
  for (uint32_t seed = first; seed < first + count; ++seed) {
    SUBCASE(("seed " + std::to_string(seed)).c_str()) {
      const Cleanup cleanup;
      const size_t before = allocatedBytes();
      const std::vector<uint64_t> hashes = play(seed, true);
      REQUIRE(allocatedBytes() == before);
      // Which allocation fails depends on those that queries make.
      if (!starves(seed)) REQUIRE(play(seed, false) == hashes);
    }
  }
}

}  // namespace scree::fuzz
