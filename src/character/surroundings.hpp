#pragma once

#include "character/character.hpp"
#include "character/obstacle.hpp"
#include "query/pieces.hpp"

namespace scree {

/// A normal that points up by less than this is a wall's, whatever the slope limit.
inline constexpr float kWallCosine = 0.02f;

/// The shape with which a character meets some piece.
struct Probe {
  Geometry geometry;
  Transform pose;
};

struct Overlap {
  /// The way out of the piece that is overlapped most, and how far that is. Zero without one.
  Float4 normal;
  float depth;
  /// Of all pieces that are overlapped by more than a touch: the least of the composites' escape limits,
  /// which is vast without any, and whether one is kinematic.
  float escapeLimit;
  bool withKinematic;
};

/// What a sweep ran into.
struct Touch {
  /// The direction in which the character is pushed, and the normal of the most level face at the point. They
  /// differ where a round character leans on an edge.
  Float4 normal, face;
  /// Of the point.
  float height;
  /// In world space, with `face` as its normal.
  Hit hit;
};

/// What a character can meet, and its tests against that. They use the character's shape grown by its skin,
/// so a gap of zero is where it comes to rest.
class Surroundings {
 public:
  /// The character's body has a shape, but it is `bare` that is tested. Call `setSkin` next.
  Surroundings(World& world, const Character& character, const Geometry& bare);

  void setSkin(float width);

  /// Visits at least the pieces that a box meets on its way, in an order that depends on the scene alone.
  void search(Float4 center, Float4 half, Float4 direction, float distance, const PieceVisitor& visit) const;
  /// The same for the character, which searches only when it leaves the room that it last searched. `visit`
  /// returns the distance that is still of interest.
  void forEach(Float4 position, Float4 direction, float distance, const Callback<float(Obstacle&)>& visit);

  [[nodiscard]] Overlap overlapAt(Float4 position, bool ignoresDynamic);
  /// How far it can go along the unit `direction`. Negative if nothing stops it, and else `touch` is set. A
  /// piece that is overlapped already stops only a motion deeper into it.
  [[nodiscard]] float sweep(Float4 position, Float4 direction, float distance, Touch& touch);
  /// The height of the highest point of the piece that the last sweep met.
  [[nodiscard]] float topOfTouched() const;

  [[nodiscard]] Probe probeFor(const Piece& piece, Float4 position) const;
  [[nodiscard]] BodyType typeOf(uint32_t shape) const {
    return world.headers[world.placements[shape].body].type;
  }
  /// Whether the character leans into a shape to push it.
  [[nodiscard]] bool pushes(uint32_t shape) const {
    return pushesBodies && typeOf(shape) == BodyType::Dynamic;
  }
  [[nodiscard]] Float4 toWorldAxes(Float4 v) const {
    return isTurned ? xyz::rotate(frame.rotation.lanes(), v) : v;
  }

  const World& world;
  const Transform frame;
  const bool isTurned = !isUnrotated(frame.rotation);
  /// An overlap of up to this is a touch, in m. It covers the rounding of world positions, so that
  /// neighbouring shapes make one smooth surface.
  const float tolerance = 1e-4f + touchTolerance(frame.position, kZero);
  /// An overlap of up to this is left as it is, in m.
  const float slack = 0.25f * tolerance;
  const Geometry& bare;
  const float innerRadius = scree::innerRadius(bare);
  Geometry withSkin = bare;
  /// How much further than needed a search looks, to serve the next tests too. In m.
  float foresight = 0.0f;
  /// Serves the first mesh that is searched, and is then null. A move's first search is much like the last
  /// move's.
  mutable TriangleMemo* memo = nullptr;

 private:
  /// With more than this in one place, each test searches anew.
  static constexpr uint32_t kMaxObstacles = 64;

  const bool pushesBodies;
  float skin = 0.0f;
  QueryFilter filter;
  FirstImpact first;
  /// `obstacles` has all that the character can meet with its centre in this box. A negative size is none.
  Float4 roomCenter{}, roomHalf{};
  uint32_t obstacleCount = 0;
  union {
    Obstacle obstacles[kMaxObstacles];
  };
};

}  // namespace scree
