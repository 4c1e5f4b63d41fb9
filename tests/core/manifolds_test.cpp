// Short and full manifolds.
#include "dynamics/manifolds.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <string>

#include "persist/save.hpp"
#include "stage.hpp"

namespace scree {
namespace {

constexpr Vec3 kGravity{0.0f, -9.81f, 0.0f};

void addFloor(const Stage& stage) {
  stage.add(BodyType::Static, makeBox({10.0f, 1.0f, 10.0f}), {{0.0f, -1.0f, 0.0f}, kIdentity});
}

uint32_t addBall(const Stage& stage, float x, float y, float z) {
  return stage.add(BodyType::Dynamic, makeSphere(0.5f), {{x, y, z}, kIdentity});
}

TEST_CASE("a box that lands on a corner trades its short manifold for a full one, and lies flat") {
  const Stage stage(kGravity);
  const World& world = stage.scene->world;
  addFloor(stage);
  const uint32_t box =
      stage.add(BodyType::Dynamic, makeBox(Vec3(0.5f)), {kUp, normalized(Quat(0.2f, 0.0f, 0.1f, 1.0f))});
  while (world.contactCount == 0) stage.run(1);
  CHECK(world.shortManifoldSlots.liveCount() == 1);
  CHECK(world.manifoldSlots.liveCount() == 0);
  stage.run(180);
  CHECK(world.shortManifoldSlots.liveCount() == 0);
  CHECK(world.manifoldSlots.liveCount() == 1);
  CHECK(std::abs(world.poses[box].position.y - 0.5f) < 1e-3f);
}

TEST_CASE("a column of balls stays still when its contacts get full manifolds for rolling resistance") {
  const Stage stage(kGravity);
  World& world = stage.scene->world;
  addFloor(stage);
  uint32_t top = kNone;
  for (int i = 0; i < 4; ++i) top = addBall(stage, 0.0f, 0.5f + static_cast<float>(i), 0.0f);
  stage.run(300);
  REQUIRE(world.shortManifoldSlots.liveCount() == 4);
  const float height = world.poses[top].position.y;
  for (uint32_t shape = 0; shape < world.shapes.size(); ++shape) {
    ShapeSettings settings = world.shapes[shape].settings;
    settings.rollingResistance = 0.1f;
    configureShape(world, shape, settings);
  }
  for (int i = 0; i < 10; ++i) {
    stage.run(1);
    CHECK(std::abs(world.poses[top].position.y - height) < 2e-5f);
  }
  CHECK(world.manifoldSlots.liveCount() == 4);
}

TEST_CASE("indices that are claimed from the free list leave it, and the others keep their order") {
  Slots slots;
  REQUIRE(slots.reserve(6));
  slots.keepFree(6);
  CHECK(slots.liveCount() == 0);
  CHECK(slots.claim(5) == 0);
  CHECK(slots.claim(3) == 2);
  slots.dropClaimed(4);
  CHECK(slots.liveCount() == 2);
  for (const uint32_t index : {1, 3, 4, 5}) CHECK(slots.take() == index);
  CHECK(slots.bound() == 6);
}

TEST_CASE("indices that are kept free are taken after those given back, from the lowest up") {
  Slots slots;
  REQUIRE(slots.reserve(6));
  for (int i = 0; i < 3; ++i) slots.take();
  slots.give(0);
  slots.give(1);
  slots.keepFree(5);
  for (const uint32_t index : {1, 0, 3, 4, 5}) CHECK(slots.take() == index);
}

TEST_CASE("partitions that take manifolds at once never take the same, and lose none") {
  const Stage stage(kGravity);
  World& world = stage.scene->world;
  addFloor(stage);
  // Several partitions, which land over half a second.
  constexpr int kSide = 18, kCount = kSide * kSide;
  for (int i = 0; i < kCount; ++i) {
    const int row = i / kSide;
    const Vec3 place{static_cast<float>(i % kSide) - 8.5f, 0.5f + 0.05f * static_cast<float>(i * 7 % 31),
                     static_cast<float>(row) - 8.5f};
    stage.add(BodyType::Dynamic, i % 2 == 0 ? makeSphere(0.3f) : makeBox(Vec3(0.3f)), {place, kIdentity});
  }
  uint32_t mostStocked = 0;
  for (int i = 0; i < 60; ++i) {
    stage.run(1);
    std::set<const Manifold*> held;
    for (const Pair& pair : world.pairs) {
      if (pair.kind == PairKind::Contact && pair.data != kNone)
        REQUIRE(held.insert(&firstManifold(world, pair)).second);
    }
    REQUIRE(held.size() == world.manifoldSlots.liveCount() + world.shortManifoldSlots.liveCount());
    const ManifoldStock::Run last = stockOf(world, world.awakePartitionCount() - 1).runs[0];
    mostStocked = std::max(mostStocked, last.end - last.next);
  }
  CHECK(world.awakePartitionCount() > 1);
  CHECK(mostStocked > 0);
  CHECK(world.contactCount == kCount);
}

TEST_CASE("a few contacts among many awake bodies get no stock that the next step would give back") {
  const Stage stage(kZero);
  const World& world = stage.scene->world;
  for (uint32_t i = 0; i < 50 * kPartitionSize; ++i) {
    const uint32_t row = i / 100;
    addBall(stage, 3.0f * static_cast<float>(i % 100), 0.0f, 3.0f * static_cast<float>(row));
  }
  addBall(stage, 0.0f, 1.0f, 0.0f);
  stage.run(1);
  REQUIRE(world.shortManifoldSlots.liveCount() == 1);
  CHECK(world.shortManifoldSlots.bound() < 4);
}

TEST_CASE("a save is refused if a short manifold is shared, or would be read past its end") {
  const auto faultOf = [](const std::function<void(World&, Pair&)>& damage) -> std::string {
    const Stage stage(kGravity);
    World& world = stage.scene->world;
    addFloor(stage);
    for (const float x : {-2.0f, 2.0f}) addBall(stage, x, 0.5f, 0.0f);
    stage.add(BodyType::Dynamic, makeBox(Vec3(0.5f)), {0.5f * kUp, kIdentity});
    stage.run(2);
    REQUIRE((world.pairs[0].isShort != 0 && world.pairs[1].isShort != 0 && world.manifoldSlots.isLive(0)));
    damage(world, world.pairs[0]);
    ByteWriter out;
    REQUIRE(saveWorld(world, {}, out));
    ByteReader in{out.bytes.begin(), out.bytes.end()};
    UserBytes user;
    const auto empty = std::make_unique<World>();
    return loadWorld(*empty, in, user) ? "" : in.fault;
  };
  const std::string refusal = "its contacts contradict each other";
  CHECK(faultOf([](World&, Pair&) {}).empty());
  CHECK(faultOf([](World& world, Pair& pair) { firstManifold(world, pair).count = pair.kernel = 2; }) ==
        refusal);
  CHECK(faultOf([](World& world, Pair& pair) { firstManifold(world, pair).next = 0; }) == refusal);
  CHECK(faultOf([](World&, Pair& pair) { pair.hasSurface = 1; }) == refusal);
  CHECK(faultOf([](World& world, Pair& pair) { pair.data = world.pairs[1].data; }) == refusal);
  CHECK(faultOf([](World&, Pair& pair) { pair.data = 2; }) == refusal);
}

}  // namespace
}  // namespace scree
