#include "tasks/pool.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "dice.hpp"

namespace scree {
namespace {

TEST_CASE("a loop visits each index once while workers start, park and return") {
  stopWorkers();
  Dice dice(1);
  std::vector<int> visits;
  uint32_t started = 0;
  for (int round = 0; round < 3000; ++round) {
    if (round % 400 == 0 && started < 5) started += startWorker() ? 1 : 0;
    if (dice.oneIn(20)) setActiveWorkers(static_cast<uint32_t>(dice.between(0, 7)));
    visits.assign(static_cast<size_t>(dice.between(0, 300)), 0);
    parallelFor(static_cast<uint32_t>(visits.size()), true, [&](uint32_t index) { ++visits[index]; });
    REQUIRE(std::ranges::all_of(visits, [](int count) { return count == 1; }));
  }
  while (readyWorkers() < started) std::this_thread::yield();
  setActiveWorkers(3);
  CHECK(threadCount() == 4);
  stopWorkers();
  CHECK(threadCount() == 1);
}

}  // namespace
}  // namespace scree
