#pragma once

#include "character/character.hpp"
#include "character/sweep.hpp"

namespace scree {

/// An overlap under this share of the tolerance is left as it is.
inline constexpr float kRestingShare = 0.25f;

/// What a character can meet, and its tests against that. Positions are relative to `origin`, where the move
/// began. The tests use the character's shape grown by its skin, so a gap of zero is where it comes to rest.
class Surroundings {
 public:
  /// The character's body has a shape.
  Surroundings(World& world, const Character& character);

  /// Sets the gap that is kept, and the shape that keeps it.
  void setSkin(const Geometry& convex, float skin);
  /// Lists the pieces in a box with the character's axes. Tests within it then need no other search.
  void gather(const Vec3& center, const Vec3& half);

  /// Visits at least the pieces that `path` meets, in an order that depends on the scene alone.
  void forEach(const Path& path, const PieceVisitor& visit) const;
  /// The worst overlap at `position`, or a vast gap.
  [[nodiscard]] Separation deepest(const Vec3& position) const;
  /// The first piece that stops `motion`. One that is overlapped already stops only a motion deeper into it.
  [[nodiscard]] SweepHit sweep(const Vec3& position, const Vec3& motion) const;
  /// The shape with its skin, at `position`.
  [[nodiscard]] PlacedShape placed(const Vec3& position) const {
    return {skinShape, {position, rotation}, axes, skinExtents};
  }
  /// The shape and pose with which the character at `position` meets `piece`.
  [[nodiscard]] const Geometry& shapeFor(const Piece& piece, const Vec3& position, Transform& pose) const;

  [[nodiscard]] BodyType typeOf(uint32_t shape) const {
    return world.headers[world.placements[shape].body].type;
  }
  [[nodiscard]] bool isDynamic(uint32_t shape) const { return typeOf(shape) == BodyType::Dynamic; }

  const World& world;
  Vec3 origin;
  Quat rotation;
  Vec3 up;
  /// An overlap of up to this is a touch, in m. It covers the rounding of world positions, so that
  /// neighbouring shapes make one smooth surface.
  float tolerance;
  /// With the skin.
  Geometry skinShape;
  /// Whether to pass through dynamic bodies, which must give way when they pin the character.
  bool ignoresDynamic = false;

 private:
  /// More than this in one place are searched for anew by each test.
  static constexpr uint32_t kMaxPieces = 64;

  void search(const Path& path, const PieceVisitor& visit) const;
  /// Whether `pieces` has all that the path can meet.
  [[nodiscard]] bool covers(const Path& path) const;
  /// By the general cast, unless `entry` shows that to be needless.
  void sweepAgainst(const Piece& piece, float entry, SweepHit& hit) const;

  Mat3 axes;
  Float4 skinExtents;
  QueryFilter filter;
  bool pushes;
  /// For dynamic bodies: with the skin underfoot, and elsewhere smaller than the character, so that it
  /// pushes.
  Geometry pusher;
  Vec3 pusherOffset;
  /// What `pieces` covers, in the character's axes. Inside out if it covers nothing.
  Aabb covered;
  uint32_t pieceCount = 0;
  union {
    Piece pieces[kMaxPieces];
  };
  PieceBounds pieceBounds[kMaxPieces];
};

}  // namespace scree
