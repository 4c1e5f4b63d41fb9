#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "broadphase/pair_set.hpp"
#include "broadphase/tree.hpp"
#include "dice.hpp"

namespace scree {
namespace {

using Items = std::map<uint32_t, Aabb>;

void checkOverlap(const Tree& tree, const Items& items, const Aabb& probe) {
  std::vector<uint32_t> found, expected;
  tree.overlap(probe, [&](uint32_t item) {
    found.push_back(item);
    return true;
  });
  std::ranges::sort(found);
  for (const auto& [item, bounds] : items) {
    if (overlaps(bounds, probe)) expected.push_back(item);
  }
  REQUIRE(found == expected);
}

/// Returns whether the tree gave an answer.
bool checkOverlapAll(const Tree& tree, const Items& items, const std::vector<Aabb>& probes) {
  std::multiset<std::pair<uint32_t, uint32_t>> found, expected;
  for (uint32_t probe = 0; probe < probes.size(); ++probe) {
    for (const auto& [item, bounds] : items) {
      if (overlaps(bounds, probes[probe])) expected.insert({probe, item});
    }
  }
  Tree::Overlaps met;
  const uint32_t count = tree.overlapAll(probes.data(), probes.size(), met);
  if (count == kNone) return false;
  for (uint32_t i = 0; i < count; ++i) found.insert({met.boxes[i], met.items[i]});
  REQUIRE(found == expected);
  return true;
}

TEST_CASE("a tree finds for many boxes at once what brute force finds, or says that it is too much") {
  Dice dice(3);
  Tree tree;
  Items items;
  for (uint32_t item = 0; item < 2000; ++item) {
    REQUIRE(tree.reserve(1, 2000));
    tree.insert(item, items[item] = around(dice.vector(-30.0f, 30.0f), dice.vector(0.0f, 3.0f)));
    if (item % 10 != 0) continue;
    tree.refresh();
    std::vector<Aabb> small, large;
    for (int count = dice.between(1, 9); count > 0; --count) {
      small.push_back(around(dice.vector(-30.0f, 30.0f), dice.vector(0.0f, 3.0f)));
      large.push_back(around(dice.vector(-30.0f, 30.0f), dice.vector(0.0f, 30.0f)));
    }
    REQUIRE(checkOverlapAll(tree, items, small));
    checkOverlapAll(tree, items, large);
    REQUIRE(checkOverlapAll(tree, items, {around(kZero, Vec3(kHuge))}) ==
            (items.size() < Tree::Overlaps::kRoom));
  }
}

TEST_CASE("a tree finds what brute force finds while items come, move and go") {
  Dice dice(1);
  Tree tree;
  Items items;
  constexpr int kItems = 600;
  const auto anywhere = [&] { return around(dice.vector(-30.0f, 30.0f), dice.vector(0.0f, 3.0f)); };
  for (int round = 0; round < 3000; ++round) {
    for (int changes = dice.oneIn(50) ? 400 : dice.between(1, 8); changes > 0; --changes) {
      const auto item = static_cast<uint32_t>(dice.between(0, kItems));
      if (!items.contains(item)) {
        REQUIRE(tree.reserve(1, kItems));
        tree.insert(item, items[item] = anywhere());
      } else if (dice.oneIn(round < 2000 ? 4 : 1)) {
        tree.remove(item);
        items.erase(item);
      } else {
        tree.move(item, items[item] = anywhere());
      }
    }
    tree.refresh();
    REQUIRE(tree.isValid());
    REQUIRE(tree.size() == items.size());
    checkOverlap(tree, items, widened(anywhere(), 5.0f));
  }
}

TEST_CASE("a tree stays shallow enough to search when items come one by one in a bad order") {
  const auto inLine = [](float i) { return around({i, 0.0f, 0.0f}, Vec3(0.4f)); };
  const auto nested = [](float i) { return around(Vec3(i * i), Vec3(i)); };
  const auto coincident = [](float /*i*/) { return around(kZero, Vec3(1.0f)); };
  for (Aabb (*const boundsFor)(float) : {+inLine, +nested, +coincident}) {
    Tree tree;
    Items items;
    for (uint32_t item = 0; item < 3000; ++item) {
      REQUIRE(tree.reserve(1, 3000));
      tree.insert(item, items[item] = boundsFor(static_cast<float>(item)));
      tree.refresh();
    }
    REQUIRE(tree.isValid());
    checkOverlap(tree, items, around(kZero, Vec3(1e8f)));
  }
}

TEST_CASE("a tree of up to eight items has no more nodes than they need") {
  for (uint32_t count = 2; count <= 8; ++count) {
    Tree tree;
    REQUIRE(tree.reserve(count, count));
    for (uint32_t item = 0; item < count; ++item)
      tree.insert(item, around({static_cast<float>(item), 0.0f, 0.0f}, Vec3(0.4f)));
    tree.refresh();
    // The root has four lanes, and each further node takes one and gives four.
    CHECK(tree.nodeCount() == (count + 1) / 3);
  }
}

TEST_CASE("a tree names its item only while it has just one") {
  Dice dice(3);
  constexpr uint32_t kCount = 30;
  Tree tree;
  REQUIRE(tree.reserve(kCount, kCount));
  CHECK(tree.loneItem() == kNone);
  for (uint32_t item = 0; item < kCount; ++item) {
    tree.insert(item, around(dice.vector(-10.0f, 10.0f), Vec3(1.0f)));
    tree.refresh();
    CHECK(tree.loneItem() == (item == 0 ? 0 : kNone));
  }
  for (uint32_t item = 0; item < kCount; ++item) {
    tree.remove(item);
    tree.refresh();
    CHECK(tree.loneItem() == (item == kCount - 2 ? kCount - 1 : kNone));
  }
}

/// Where a ray enters bounds, or `kHuge` if it misses them.
float entryOf(const Vec3& origin, const Vec3& direction, const Aabb& bounds) {
  const Vec3 low = (bounds.min - origin) / direction, high = (bounds.max - origin) / direction;
  const float enter = maxOf(0.0f, largest(minOf(low, high)));
  return enter <= smallest(maxOf(low, high)) ? enter : kHuge;
}

TEST_CASE("a cast visits what brute force finds, each once, in a small tree and in one taken in stretches") {
  for (const uint32_t count : {300u, 40'000u}) {
    Dice dice(count);
    Tree tree;
    std::vector<Aabb> items;
    REQUIRE(tree.reserve(count, count));
    for (uint32_t item = 0; item < count; ++item) {
      tree.insert(item, items.emplace_back(around(dice.vector(-100.0f, 100.0f), dice.vector(0.1f, 1.0f))));
    }
    tree.refresh();
    size_t hits = 0;
    for (int round = 0; round < 100; ++round) {
      const Vec3 origin = dice.vector(-200.0f, 200.0f),
                 half = dice.oneIn(2) ? kZero : dice.vector(0.0f, 15.0f);
      const Vec3 direction = unitOr(dice.vector(-100.0f, 100.0f) - origin, kUp);
      const float limit = dice.oneIn(2) ? 1e4f : dice.real(0.0f, 300.0f);
      const auto entry = [&](uint32_t item, float margin) {
        return entryOf(origin, direction, around(centerOf(items[item]), halfOf(items[item]) + half + margin));
      };
      std::vector<int> visits(count);
      tree.cast(origin, half, direction, limit, [&](uint32_t item) {
        ++visits[item];
        return limit;
      });
      float nearest = limit, expected = limit;
      tree.cast(origin, half, direction, limit,
                [&](uint32_t item) { return nearest = minOf(nearest, entry(item, -1e-3f)); });
      uint32_t wrong = 0;
      for (uint32_t item = 0; item < count; ++item) {
        const int least = entry(item, -1e-3f) <= limit ? 1 : 0, most = entry(item, 1e-3f) <= limit ? 1 : 0;
        wrong += visits[item] < least || visits[item] > most ? 1 : 0;
        expected = minOf(expected, entry(item, -1e-3f));
        hits += least;
      }
      REQUIRE(wrong == 0);
      REQUIRE(nearest == expected);
    }
    CHECK(hits > 50);
  }
}

TEST_CASE("a pair set holds what an ordered set holds, in either order") {
  Dice dice(2);
  PairSet set;
  std::set<std::pair<uint32_t, uint32_t>> expected;
  for (int round = 0; round < 100'000; ++round) {
    const auto low = static_cast<uint32_t>(dice.between(0, 40));
    const auto high = low + static_cast<uint32_t>(dice.between(1, 40));
    const bool held = expected.erase({low, high}) > 0;
    REQUIRE(set.contains(high, low) == held);
    if (held) {
      set.remove(low, high);
    } else {
      REQUIRE(set.reserveMore(1));
      set.insert(high, low);
      expected.insert({low, high});
    }
    REQUIRE(set.size() == expected.size());
  }
}

}  // namespace
}  // namespace scree
