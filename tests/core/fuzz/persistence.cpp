#include <doctest/doctest.h>

#include <cmath>
#include <cstring>
#include <memory>

#include "fuzz/calls.hpp"
#include "persist/format.hpp"
#include "persist/save.hpp"
#include "persist/snapshot.hpp"

namespace scree::fuzz {
namespace {

constexpr float kDt = 1.0f / 60.0f;
using Bytes = std::vector<uint8_t>;
using OwnedScene = std::unique_ptr<Scene, void (*)(Scene*)>;

/// Empty if memory ran out.
Bytes save(Driver& driver) {
  ByteWriter out;
  if (!driver.attempt([&] { return saveWorld(driver.world(), {}, out); })) return {};
  return {out.bytes.begin(), out.bytes.end()};
}

/// Null if the bytes were refused, or memory ran out.
OwnedScene load(const Bytes& bytes, ByteReader& in) {
  in = {bytes.data(), bytes.data() + bytes.size()};
  OwnedScene scene(create<Scene>(), destroy<Scene>);
  UserBytes user;
  if (scene == nullptr) in.runOutOfMemory();
  if (scene != nullptr && !loadWorld(scene->world, in, user)) scene.reset();
  REQUIRE((scene == nullptr) == (in.fault != nullptr));
  return scene;
}

OwnedScene loadIntact(const Driver& driver, const Bytes& bytes) {
  ByteReader in;
  OwnedScene scene = load(bytes, in);
  if (scene == nullptr && !(in.outOfMemory && driver.starving))
    FAIL("an intact save was refused: ", doctest::String(in.fault), ", in ",
         doctest::String(in.place != nullptr ? in.place : "no section"));
  return scene;
}

void mendChecksum(Bytes& bytes) {
  const uint32_t sum = checksumOf(bytes.data() + sizeof(SaveHeader), bytes.size() - sizeof(SaveHeader));
  std::memcpy(bytes.data() + offsetof(SaveHeader, checksum), &sum, sizeof sum);
}

/// Where the contents of the section of caches start.
size_t findCaches(const Bytes& bytes) {
  size_t start = sizeof(SaveHeader);
  while (std::memcmp(&bytes[start], kCacheSection, 4) != 0) {
    uint32_t length = 0;
    std::memcpy(&length, &bytes[start + 4], sizeof length);
    start += 8 + length;
  }
  return start + 8;
}

/// The bits of every pose, velocity and event of the next steps, which equal hashes would not prove equal.
Bytes future(Scene& scene, int steps) {
  Bytes bits;
  const auto add = [&](const auto& value) {
    const auto* first = reinterpret_cast<const uint8_t*>(&value);
    bits.insert(bits.end(), first, first + sizeof value);
  };
  const World& world = scene.world;
  for (int i = 0; i < steps; ++i) {
    REQUIRE(step(scene, kDt));
    for (uint32_t body = 0; body < world.bodySlots.bound(); ++body) {
      if (!world.bodySlots.isLive(body)) continue;
      add(world.poses[body].transform());
      add(world.motions[body].linearVelocity);
      add(world.motions[body].angularVelocity);
    }
    for (const Event& event : world.events)
      add(std::array{static_cast<uint32_t>(event.type), event.ids[0], event.ids[1], event.pointCount});
    for (const EventPoint& point : world.eventPoints) add(point);
  }
  add(stateHash(scene.world));
  return bits;
}

/// As a later release opens it: the same objects in the same places, and no caches.
void checkWithoutCaches(Driver& driver, Bytes bytes) {
  bytes[findCaches(bytes)] ^= 1;
  mendChecksum(bytes);
  const OwnedScene opened = loadIntact(driver, bytes);
  World &a = driver.world(), &b = opened->world;
  REQUIRE(b.contactCount == 0);
  REQUIRE(std::array{a.bodySlots.liveCount(), a.shapeSlots.liveCount(), a.jointSlots.liveCount(),
                     a.awake.size()} == std::array{b.bodySlots.liveCount(), b.shapeSlots.liveCount(),
                                                   b.jointSlots.liveCount(), b.awake.size()});
  for (const uint32_t body : driver.bodies) {
    REQUIRE((a.poses[body].position == b.poses[body].position &&
             a.motions[body].linearVelocity == b.motions[body].linearVelocity));
    REQUIRE(currentMass(a, body).mass == currentMass(b, body).mass);
  }
  REQUIRE(step(*opened, kDt));
  REQUIRE(validate(b) == nullptr);
}

void damage(Bytes& bytes, Values& values) {
  const auto place =
      static_cast<size_t>(values.between(sizeof(SaveHeader), static_cast<int>(bytes.size()) - 4));
  if (values.oneIn(2)) {
    bytes[place] ^= 1 << values.between(0, 8);
    return;
  }
  const uint32_t word = values.among(
      {0u, 1u, 2u, 5u, 1000u, kNone, kNone - 1, 0x7F7FFFFFu, 0x7FC00000u, 0x5D000000u, 0xDD000000u});
  std::memcpy(&bytes[place], &word, sizeof word);
}

}  // namespace

void rollBack(Driver& driver, Values& values) {
  World& world = driver.world();
  const uint64_t before = stateHash(world);
  Snapshot snapshot;
  if (!driver.attempt([&] { return takeSnapshot(world, snapshot); })) return;
  const Bytes bytes = save(driver);
  if (bytes.empty()) return;
  const OwnedScene loaded = loadIntact(driver, bytes);
  if (driver.starving) return;
  REQUIRE(stateHash(loaded->world) == before);
  checkWithoutCaches(driver, bytes);

  const int steps = values.between(1, 6);
  const Bytes expected = future(*driver.scene, steps);
  REQUIRE_MESSAGE(future(*loaded, steps) == expected, "a loaded scene went on differently");
  while (values.oneIn(2) && world.bodySlots.liveCount() > 1) {
    const auto body = static_cast<uint32_t>(values.between(1, static_cast<int>(world.bodySlots.bound())));
    if (world.bodySlots.isLive(body)) removeBody(world, body);
  }
  REQUIRE(restoreSnapshot(world, snapshot));
  driver.check();
  REQUIRE_MESSAGE(future(*driver.scene, steps) == expected, "a restored scene went on differently");
  REQUIRE(restoreSnapshot(world, snapshot));
  REQUIRE(stateHash(world) == before);
}

void loadDamaged(Driver& driver, Values& values) {
  if (driver.starving) return;
  const Bytes intact = save(driver);
  for (int attempt = 0; attempt < 4; ++attempt) {
    Bytes bytes = intact;
    for (int count = values.among({1, 1, 1, 2, 6}); count > 0; --count) damage(bytes, values);
    mendChecksum(bytes);
    const size_t held = allocatedBytes();
    ByteReader in;
    const OwnedScene scene = load(bytes, in);
    REQUIRE(!in.outOfMemory);
    REQUIRE(allocatedBytes() - held < (scene != nullptr ? 1'000'000 + 200 * bytes.size() : 1000));
    for (int i = 0; i < 2 && scene != nullptr; ++i) {
      REQUIRE(step(*scene, kDt));
      if (const char* broken = validate(scene->world))
        FAIL("a damaged save loaded, and then: ", doctest::String(broken));
    }
  }
}

}  // namespace scree::fuzz
