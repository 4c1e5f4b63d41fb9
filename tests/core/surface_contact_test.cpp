#include "collision/surface_contact.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "dice.hpp"
#include "mesh/mesh.hpp"

using namespace scree;

namespace {

/// Four closed cubes around the origin, with their tops at y = 0.
Geometry makeCubes() {
  std::vector<Float3> positions;
  for (int cube = 0; cube < 4; ++cube) {
    for (const char* face : {"046062", "137175", "015054", "267273", "023031", "457476"}) {
      for (int k = 0; k < 6; ++k) {
        const int bits = face[k] - '0';
        positions.emplace_back(
            Vec3(Cell((bits & 1) - cube % 2, (bits >> 1 & 1) - 1, (bits >> 2) - cube / 2)));
      }
    }
  }
  bool hasArea = true;
  return {ShapeKind::Mesh, Vec3(1.0f), 0.0f, createMesh({positions.data(), nullptr, 48}, hasArea)};
}

/// Within 2⁻ⁿ of zero, for some n in a range.
Vec3 nearZero(Dice& dice, int low, int high) {
  const float size = std::ldexp(1.0f, -dice.between(low, high));
  return dice.vector(-size, size);
}

}  // namespace

TEST_CASE("a shape that rests anywhere over buried walls is pushed as by a plane") {
  const Geometry cubes = makeCubes();
  const Geometry shapes[] = {makeSphere(0.25f), makeCapsule(0.2f, 0.2f), makeBox({0.3f, 0.25f, 0.2f}),
                             makeCylinder(0.2f, 0.3f), makeCone(0.3f, 0.25f)};
  Dice dice(1);
  for (int trial = 0; trial < 40000; ++trial) {
    const Geometry& shape = shapes[trial % 5];
    // Upright or lying, with a trace of tilt, and with its middle or its rim very near a seam.
    const float yaw = dice.oneIn(2) ? 0.0f : dice.real(-1.0f, 1.0f);
    const Vec3 tilt = nearZero(dice, 10, 24);
    const Quat rotation =
        normalized(Quat(1.0f, tilt.x, yaw, tilt.z) * Quat(1.0f, dice.oneIn(2) ? 1.0f : 0.0f, 0.0f, 0.0f));
    const float height = -std::ldexp(1.0f, -dice.between(10, 18));
    Vec3 position = 0.4f * nearZero(dice, 0, 20);
    if (dice.oneIn(2)) position.z = dice.real(-0.5f, 0.5f);
    if (dice.oneIn(2)) position.x = 0.1f * position.x - reachAlong(shape, rotation, {1.0f, 0.0f, 0.0f});
    position.y = reachAlong(shape, rotation, -kUp) + height;

    PatchSet contact;
    collideSurface({cubes, {}, nullptr}, shape, {position, rotation}, kContactMargin, 0.0f, contact);
    const Patch& patch = contact.patches[0];
    CAPTURE(trial);
    CHECK(contact.count == 1);
    CHECK(length(patch.normal - kUp) < 2e-3f);
    CHECK(std::abs(deepestOf(patch) - height) < kSeamWidth);
  }
  releaseResource(cubes.resource);
}
