#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "dynamics/joint_frames.hpp"
#include "fuzz/calls.hpp"

namespace scree::fuzz {
namespace {

Ray randomRay(Values& values) {
  return {values.position(), values.direction(),
          values.oneIn(2) ? __builtin_inff() : values.amount(0.0f, 20.0f, 0.0f, __builtin_inff())};
}

QueryFilter randomFilter(const Driver& driver, Values& values) {
  QueryFilter filter = values.filter();
  if (!driver.bodies.empty() && values.oneIn(4)) filter.ignoredBody = pick(values, driver.bodies);
  return filter;
}

void checkHit(const Driver& driver, const Hit& hit, const Ray& ray) {
  const Placement& placement = driver.world().placements[hit.shape];
  REQUIRE((placement.id == hit.id && placement.body != kNone));
  REQUIRE((hit.distance >= 0.0f && hit.distance <= ray.maxDistance && std::isfinite(hit.distance)));
  REQUIRE(isFinite(hit.point));
  REQUIRE(std::abs(length(hit.normal) - 1.0f) < 1e-2f);
  REQUIRE((hit.block != 0) == (placement.geometry.kind == ShapeKind::Voxels));
}

void cast(Driver& driver, Values& values) {
  const Sweep sweep{randomRay(values), values.convex(), values.rotation()};
  const QueryFilter filter = randomFilter(driver, values);
  const bool thin = values.oneIn(2);
  World& world = driver.world();
  Hit nearest;
  const bool found =
      thin ? raycast(world, sweep.ray, filter, nearest) : shapeCast(world, sweep, filter, nearest);
  if (found) checkHit(driver, nearest, sweep.ray);
  Array<Hit> hits;
  if (!driver.attempt([&] {
        return thin ? raycastAll(world, sweep.ray, filter, hits) : shapeCastAll(world, sweep, filter, hits);
      })) {
    return;
  }
  REQUIRE(hits.empty() == !found);
  for (const Hit& hit : hits) checkHit(driver, hit, sweep.ray);
  REQUIRE(std::ranges::is_sorted(hits, {}, &Hit::distance));
}

void castBatch(Driver& driver, Values& values) {
  std::vector<Ray> rays(values.oneIn(20) ? 1200 : values.between(0, 20));
  for (Ray& ray : rays) ray = randomRay(values);
  std::vector<float> distances(rays.size());
  std::vector<Float3> normals(rays.size());
  std::vector<uint32_t> ids(rays.size());
  std::vector<PackedCell> cells(rays.size());
  const QueryFilter filter = randomFilter(driver, values);
  raycastBatch(driver.world(), rays.data(), rays.size(), filter,
               {distances.data(), normals.data(), ids.data(), cells.data()});
  for (size_t i = 0; i < rays.size(); i += 7) {
    Hit hit;
    REQUIRE(distances[i] == (raycast(driver.world(), rays[i], filter, hit) ? hit.distance : -1.0f));
  }
}

void findOverlaps(Driver& driver, Values& values) {
  const Geometry convex = values.convex();
  const Transform pose = values.pose();
  const QueryFilter filter = randomFilter(driver, values);
  Array<Hit> hits;
  if (driver.attempt([&] { return overlap(driver.world(), convex, pose, filter, hits); })) {
    REQUIRE(std::ranges::is_sorted(hits, {}, &Hit::id));
  }
}

void readState(Driver& driver, Values& values) {
  World& world = driver.world();
  const Vec3 point = values.position();
  Vec3 closest = kZero;
  if (!driver.shapes.empty() && closestPoint(world, pick(values, driver.shapes), point, closest)) {
    REQUIRE(isFinite(closest));
  }
  if (!driver.bodies.empty()) {
    const uint32_t body = pick(values, driver.bodies);
    const BodyMass& mass = currentMass(world, body);
    REQUIRE((isFinite(mass.inertia) && isFinite(mass.center) && std::isfinite(mass.mass)));
    REQUIRE(isFinite(pointVelocity(world, body, point)));
  }
  if (!driver.joints.empty()) {
    const uint32_t joint = pick(values, driver.joints);
    const JointCoordinates now = measureJoint(world, world.joints[joint]);
    for (int axis = 0; axis < kJointAxes; ++axis)
      REQUIRE((std::isfinite(now.positions[axis]) && std::isfinite(now.speeds[axis])));
  }
  REQUIRE(currentStats(*driver.scene).colliders == driver.bodies.size());
}

void render(Driver& driver, Values& values) {
  std::vector<float> out(16 * driver.bodies.size());
  const auto read = values.oneIn(2) ? readPoses : readMatrices;
  read(*driver.scene, driver.bodies.data(), driver.bodies.size(), values.among({0.0f, 0.4f, 1.0f}),
       out.data());
  REQUIRE(std::ranges::all_of(out, [](float value) { return std::isfinite(value); }));
  Array<DebugLine> lines;
  if (!values.oneIn(6) || !driver.attempt([&] { return debugLines(*driver.scene, lines); })) return;
  REQUIRE(std::ranges::all_of(
      lines, [](const DebugLine& line) { return isFinite(line.from) && isFinite(line.to); }));
}

void hashState(Driver& driver, Values& /*values*/) {
  const uint64_t first = stateHash(driver.scene->world);
  REQUIRE(stateHash(driver.scene->world) == first);
}

void changeThreads(Driver& /*driver*/, Values& values) { useThreads(values.among({1, 2, 2, 3, 4, 8})); }

constexpr Call kObservations[] = {
    {"cast", 10, cast},          {"castBatch", 2, castBatch},     {"overlap", 4, findOverlaps},
    {"readState", 6, readState}, {"render", 2, render},           {"stateHash", 1, hashState},
    {"rollBack", 1, rollBack},   {"loadDamaged", 1, loadDamaged}, {"useThreads", 1, changeThreads},
};

}  // namespace

std::span<const Call> observations() { return kObservations; }

}  // namespace scree::fuzz
