#pragma once

#include <doctest/doctest.h>

#include <memory>

#include "persist/validate.hpp"
#include "scene/scene.hpp"

namespace scree {

inline constexpr float kStep = 1.0f / 60.0f;

/// A scene whose bodies never sleep, and whose invariants are checked after each run.
struct Stage {
  explicit Stage(const Vec3& gravity)
      : scene(createScene({.gravity = gravity, .sleep = 0}), destroy<Scene>) {}

  uint32_t add(BodyType type, const Geometry& geometry, const Transform& pose) const {
    const uint32_t body = addBody(scene->world, {.type = type}, pose);
    REQUIRE(addShape(scene->world, body, {.geometry = geometry, .local = {}, .material = {}}) != kNone);
    return body;
  }
  void run(int steps) const {
    for (int i = 0; i < steps; ++i) REQUIRE(step(*scene, kStep));
    REQUIRE(validate(scene->world) == nullptr);
    REQUIRE(validateDerived(scene->world) == nullptr);
  }
  /// The inertia in world axes times a vector.
  [[nodiscard]] Vec3 moment(uint32_t body, const Vec3& spin) const {
    const BodyMass& mass = currentMass(scene->world, body);
    const Quat axes = scene->world.poses[body].rotation * mass.principalAxes;
    return rotate(axes, mass.inertia * unrotate(axes, spin));
  }

  std::unique_ptr<Scene, void (*)(Scene*)> scene;
};

}  // namespace scree
