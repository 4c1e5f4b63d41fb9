#pragma once

#include <array>
#include <set>
#include <vector>

#include "character/character.hpp"
#include "persist/validate.hpp"
#include "scene/scene.hpp"
#include "voxels/edits.hpp"

namespace scree::fuzz {

/// Owns a scene as the API does, and requires after its calls what must hold whatever they were.
/// Any of them may run out of memory: what makes something then returns kNone or null.
class Driver {
 public:
  explicit Driver(const SceneSettings& settings) : scene(createScene(settings)) {}
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  [[nodiscard]] World& world() const { return scene->world; }

  uint32_t addBody(const BodySettings& settings, const Transform& pose);
  uint32_t addShape(uint32_t body, const ShapeSettings& settings);
  uint32_t addJoint(uint32_t body0, uint32_t body1, const JointSettings& settings);
  uint32_t addCharacter(const Geometry& convex, const Transform& pose);
  void removeBody(uint32_t body);
  void removeShape(uint32_t shape);
  void removeJoint(uint32_t joint);
  void editGrid(uint32_t shape, bool wakes, Callback<bool(Grid&, Change&)> edit);
  /// Does nothing if a dynamic grid would grow too large.
  void paint(uint32_t shape, Brush brush);
  /// Makes a call that is all or nothing, and returns whether it was done.
  bool attempt(Callback<bool()> call);
  /// Steps, and follows the events.
  void step(float dt);

  /// The core's invariants hold, and its state is finite.
  void check() const;
  /// Removes every body and steps, after which every enter must have had its exit.
  void finish();

  [[nodiscard]] bool isCharacter(uint32_t body) const;

  /// Null if there was no memory for it.
  Scene* scene;
  std::vector<uint32_t> bodies, shapes, joints, characters, vehicles;

  /// Whether memory may run out. If so, a call that fails must leave the scene's hash as it was.
  bool starving = false;
  /// Whether memory comes back after the first failure.
  bool recovers = false;
  /// Turned off by a change of the layers that are heard, which can part an enter from its exit.
  bool pairsEvents = true;
  /// Whether steps are to go through `stepAndCompare`.
  bool comparesSteps = false;
  uint32_t failures = 0;
  /// By `EventType`.
  std::array<uint32_t, 7> eventCounts{};

 private:
  void noteFailure();
  void follow(const Event& event);

  /// The kind and the ids of each pair that has entered and not left.
  std::set<std::array<uint32_t, 3>> entered;
};

[[nodiscard]] bool isFinite(const Vec3& v);
/// Sets the threads that take work, starting workers as needed.
void useThreads(uint32_t count);

}  // namespace scree::fuzz
