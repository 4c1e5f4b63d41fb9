#include "fuzz/oracle.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <tuple>

#include "dynamics/pairs.hpp"
#include "dynamics/seams.hpp"

namespace scree::fuzz {
namespace {

/// Two shapes, the lower index first.
using ShapePair = std::pair<uint32_t, uint32_t>;
using ShapePairs = std::set<ShapePair>;

/// The pairs of one kind that overlap when each convex shape in turn is larger by `margin`, which may be
/// negative.
ShapePairs findOverlaps(const Driver& driver, PairKind kind, float margin) {
  World& world = driver.world();
  ShapePairs found;
  Array<Hit> hits;
  QueryFilter filter;
  filter.includeTriggers = 1;
  for (const uint32_t shape : driver.shapes) {
    const Placement& placement = world.placements[shape];
    Geometry geometry = placement.geometry;
    if (!isConvex(geometry) || world.bodySettings[placement.body].enabled == 0) continue;
    geometry = inflated(geometry, margin);
    filter.ignoredBody = placement.body;
    const Vec3 centroid = centeredPose(geometry, {kZero, placement.pose.rotation}).position;
    REQUIRE(overlap(world, geometry, {placement.pose.position - centroid, placement.pose.rotation}, filter,
                    hits));
    for (const Hit& hit : hits) {
      uint32_t shapes[2] = {shape, hit.shape};
      if (classify(world, shapes) == kind) found.insert(std::minmax(shape, hit.shape));
    }
  }
  return found;
}

ShapePairs pairsWith(const World& world, PairKind kind, PairFlag flag) {
  ShapePairs found;
  for (const Pair& pair : world.pairs) {
    if (pair.kind == kind && (pair.flags & flag) != 0)
      found.insert(std::minmax(pair.shapes[0], pair.shapes[1]));
  }
  return found;
}

/// A contact with what is not dynamic, or with a deck, gives way to one at least as deep with a neighbour
/// that hides it.
bool mayBeSeam(const World& world, const ShapePair& pair, const ShapePairs& sunk, const ShapePairs& linked) {
  const auto riderOf = [&](const ShapePair& each) {
    const Placement &first = world.placements[each.first], &second = world.placements[each.second];
    if (isDynamic(world, second.body) && mayHaveSeam(world, first, second)) return each.second;
    return isDynamic(world, first.body) && mayHaveSeam(world, second, first) ? each.first : kNone;
  };
  const uint32_t shape = riderOf(pair);
  return shape != kNone && world.pairSet.contains(pair.first, pair.second) &&
         std::ranges::any_of(
             sunk, [&](const ShapePair& other) { return riderOf(other) == shape && linked.contains(other); });
}

std::string describe(const World& world, uint32_t shape) {
  const auto& [geometry, pose, body] =
      std::tie(world.placements[shape].geometry, world.placements[shape].pose, world.placements[shape].body);
  char text[300];
  std::snprintf(
      text, sizeof text,
      "\nshape %u, kind %d, sizes %g %g %g %g, at %g %g %g, turned %g %g %g %g, on body %u of type %d", shape,
      static_cast<int>(geometry.kind), geometry.half.x, geometry.half.y, geometry.half.z, geometry.radius,
      pose.position.x, pose.position.y, pose.position.z, pose.rotation.x, pose.rotation.y, pose.rotation.z,
      pose.rotation.w, body, static_cast<int>(world.headers[body].type));
  return text;
}

void report(const World& world, const ShapePair& pair, const char* fault) {
  FAIL("two shapes ", doctest::String(fault),
       doctest::String(world.pairSet.contains(pair.first, pair.second) ? "" : ", nor a pair"),
       describe(world, pair.first) + describe(world, pair.second));
}

}  // namespace

void stepAndCompare(Driver& driver, float dt) {
  const World& world = driver.world();
  const auto either = [&](const ShapePair& pair, const auto& holds) {
    return holds(world.headers[world.placements[pair.first].body]) ||
           holds(world.headers[world.placements[pair.second].body]);
  };
  const auto isAwake = [](const BodyHeader& state) {
    return state.type == BodyType::Dynamic && state.awakeIndex != kNone;
  };
  const auto isFast = [](const BodyHeader& state) { return (state.flags & kBodyFast) != 0; };
  // What a character stands on has no contact with it.
  const auto hasCharacter = [&](const ShapePair& pair) {
    return driver.isCharacter(world.placements[pair.first].body) ||
           driver.isCharacter(world.placements[pair.second].body);
  };

  // Contacts are found before bodies move, and triggers after.
  ShapePairs sunk = findOverlaps(driver, PairKind::Contact, -0.04f);
  std::erase_if(sunk, [&](const ShapePair& pair) { return !either(pair, isAwake) || hasCharacter(pair); });
  const uint32_t breaks = driver.eventCounts.back();
  driver.step(dt);
  const ShapePairs linked = pairsWith(world, PairKind::Contact, kActive);
  for (const ShapePair& pair : sunk) {
    if (!linked.contains(pair) && !mayBeSeam(world, pair, sunk, linked) &&
        breaks == driver.eventCounts.back())
      report(world, pair, "overlap and have no contact");
  }

  const ShapePairs touching = pairsWith(world, PairKind::Trigger, kTouching);
  const ShapePairs near = findOverlaps(driver, PairKind::Trigger, 0.01f);
  for (const ShapePair& pair : findOverlaps(driver, PairKind::Trigger, -0.01f)) {
    if (!touching.contains(pair)) report(world, pair, "overlap and set off no trigger");
  }
  for (const ShapePair& pair : touching) {
    const bool isKnown =
        isConvex(world.placements[pair.first].geometry) || isConvex(world.placements[pair.second].geometry);
    if (isKnown && !near.contains(pair) && !either(pair, isFast))
      report(world, pair, "are apart and set off a trigger");
  }
}

}  // namespace scree::fuzz
