// Short and full manifolds.
#include <functional>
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
