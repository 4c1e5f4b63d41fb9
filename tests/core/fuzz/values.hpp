#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

#include "character/character.hpp"
#include "dice.hpp"

namespace scree::fuzz {

/// Arguments that the API would let through: mostly a game's, and now and then anything up to a limit.
class Values : public Dice {
 public:
  /// One value in `rarity` is extreme; with 0, none is.
  Values(uint32_t seed, int rarity);

  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[between(0, static_cast<int>(choices.size()))];
  }
  bool isExtreme() { return rarity > 0 && oneIn(rarity); }

  /// From `low` to `high`, or if extreme from `least` to `most`, which are not negative.
  float amount(float low, float high, float least, float most);
  float signedAmount(float usual, float most);
  Vec3 signedVector(float usual, float most);
  /// Often on whole or half metres, so that faces and centres coincide.
  Vec3 position();
  Vec3 direction();
  Quat rotation();
  Transform pose() { return {position(), rotation()}; }
  Geometry convex();
  /// A sphere, a capsule or a box.
  Geometry roundedBox();
  Fluid fluid();
  float timeStep();

  /// Each changes a few fields.
  void vary(BodySettings& settings);
  void vary(ShapeSettings& settings);
  void vary(JointSettings& settings);
  void vary(JointDrive& drive);
  /// A joint's drives, and the limits of the types that have hard ones only.
  void varyMotion(JointSettings& settings);
  void varyRange(float& lower, float& upper, float most);
  void vary(CharacterSettings& settings);
  void vary(SceneSettings& settings);
  QueryFilter filter();

 private:
  int rarity;
  /// Each holds a count of the hull whose index it points at.
  std::vector<std::shared_ptr<const uint32_t>> hulls;
};

}  // namespace scree::fuzz
