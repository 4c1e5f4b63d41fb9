#include "character/character.hpp"

#include "character/escape.hpp"
#include "character/forces.hpp"
#include "dynamics/bodies.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"
#include "math/functions.hpp"

// A move is cut into strides no longer than the character is wide. Each rises, goes sideways, then falls, so
// that gravity never turns into sideways motion on ground that can be walked.
namespace scree {
namespace {

constexpr int kMaxSlides = 5;
constexpr float kMaxStrides = 64.0f;
/// Ground this far under the skin still counts as stood on, in m.
constexpr float kGroundReach = 0.005f;
/// Lets a ledge of just the step height be climbed whatever the rounding, in m.
constexpr float kStepAllowance = 0.001f;
/// A normal that points up by less than this is a wall's, whatever the slope limit.
constexpr float kWallCosine = 0.02f;
/// Lower than any ledge.
constexpr float kClear = -kHuge;

/// One way that a move might go. Trials are copies.
struct Walk {
  Vec3 position = kZero;
  float travelled = 0.0f;
  uint32_t flags = 0;
  /// Its hits are `Character::hits` up to here.
  uint32_t hitCount = 0;
  /// Unless its shape is kNone.
  Hit ground;
  /// The height at which it touches the ground, or else of its feet. Ledges are measured from it.
  float base = 0.0f;

  [[nodiscard]] bool grounded() const { return ground.shape != kNone; }
};

/// What a sweep ran into.
struct Touch {
  /// Its normal is the face's, where a round character rests on an edge.
  Hit hit;
  /// The direction in which the character is pushed.
  Vec3 normal;
  /// Of the point, and of the piece's top, along up.
  float height, top;
  bool onEdge;
};

/// `motion` without its part into `normal`, and then a little more, so that rounding cannot leave any.
Vec3 slide(const Vec3& motion, const Vec3& normal) {
  const Vec3 rest = motion + normal * (maxOf(0.0f, -dot(motion, normal)) * 1.000001f);
  return lengthSquared(rest) > 4e-12f * lengthSquared(motion) ? rest : kZero;
}

struct Mover {
  Character& character;
  const CharacterSettings& settings;
  Surroundings& around;
  const Vec3 up = around.up;
  /// The least upward part of a walkable normal. A slope of just the limit is walkable.
  const float minGroundCosine = maxOf(cosine(settings.maxSlope) - 1e-4f, kWallCosine);
  const float maxStep = settings.stepHeight + kStepAllowance + around.tolerance;
  const float groundReach = kGroundReach + around.tolerance;

  [[nodiscard]] Vec3 level(const Vec3& v) const { return v - up * dot(v, up); }
  [[nodiscard]] float feetOf(const Walk& walk) const {
    return dot(walk.position, up) - around.skinShape.half.y - around.skinShape.radius;
  }

  /// Moves as far along `motion` as it can. Returns the part of it that is left, which is negative without a
  /// touch.
  float advance(Walk& walk, const Vec3& motion, Touch& touch) const {
    const float distance = length(motion);
    if (distance < 1e-9f) return -1.0f;
    const SweepHit first = around.sweep(walk.position, motion);
    const float moved = first.found() ? first.impact.distance : distance;
    walk.position += motion * (moved / distance);
    walk.travelled += moved;
    if (!first.found()) return -1.0f;

    const Piece& piece = first.piece;
    touch.normal = first.impact.normal;
    Vec3 point = around.placed(walk.position).leadingPoint(touch.normal), face = touch.normal;
    if (!first.onFace) {
      Transform pose;
      const Geometry& convex = around.shapeFor(piece, walk.position, pose);
      const bool leans = isRounded(convex) && dot(touch.normal, up) > kWallCosine;
      // A round foot touches with its leading point, which on a triangle is dear to find in any other way.
      if (!leans || !piece.isTriangle() || first.impact.inside)
        point = touchPoint(convex, pose, piece, touch.normal);
      if (leans) face = mostLevelFace(piece, point, touch.normal, up);
    }
    touch.height = touch.top = dot(point, up);
    if (isBounded(piece.geometry) && !(first.onFace && dot(face, up) >= minGroundCosine)) {
      touch.top = dot(piece.pose.position, up) + reachAlong(piece, up);
    }
    touch.onEdge = dot(face, touch.normal) < 0.99999f;
    touch.hit.distance = walk.travelled;
    describeHit(around.world, piece, around.origin, point, face, touch.hit);
    return maxOf(0.0f, 1.0f - moved / distance);
  }

  void record(Walk& walk, const Hit& hit, uint32_t flag) const {
    walk.flags |= flag;
    // Strides along one surface meet it again and again.
    for (uint32_t i = 0; i < walk.hitCount; ++i) {
      if (character.hits[i].id == hit.id && dot(character.hits[i].normal, hit.normal) > 0.999f) return;
    }
    if (walk.hitCount < kMaxMoveHits) character.hits[walk.hitCount++] = hit;
  }

  /// A round character stands on the edge of a ledge that it could step onto, however steep the contact.
  [[nodiscard]] bool canStand(const Walk& walk, const Touch& touch) const {
    return dot(touch.normal, up) >= minGroundCosine ||
           (dot(touch.hit.normal, up) >= minGroundCosine && touch.height - feetOf(walk) <= maxStep);
  }

  void land(Walk& walk, const Touch& touch) const {
    walk.ground = touch.hit;
    walk.base = touch.height;
    record(walk, touch.hit, kHitBelow);
  }

  /// Moves straight up or down, sliding along what is steep. A fall finds the ground.
  void moveUpright(Walk& walk, float rise) const {
    const Vec3 start = walk.position;
    const bool falls = rise < 0.0f;
    const uint32_t stopped = falls ? kHitBelow : kHitAbove;
    walk.ground.shape = kNone;
    Vec3 motion = up * rise, previous = kZero;
    Touch touch{};
    bool wedged = false;
    int touches = 0;
    for (; touches < kMaxSlides && !wedged; ++touches) {
      const float left = advance(walk, motion, touch);
      if (left < 0.0f) break;
      if (falls && canStand(walk, touch)) return land(walk, touch);
      const float facing = -signOf(rise) * dot(touch.normal, up);
      const bool slides =
          facing < (falls && settings.slideOnSteepSlopes == 0 ? kWallCosine : minGroundCosine);
      record(walk, touch.hit, slides ? kHitSides : stopped);
      if (!slides) {
        touches = 0;
        break;
      }
      const Vec3 rest = motion * left;
      motion = slide(rest, touch.normal);
      if (dot(motion, previous) < -kParallel * length(motion)) {
        const Vec3 crease = unitOr(cross(touch.normal, previous), kZero);
        motion = crease * dot(crease, rest);
        wedged = falls && length(level(crease)) >= minGroundCosine;
      }
      if (dot(motion, up) * rise < 0.0f) motion = kZero;
      previous = touch.normal;
    }
    // Held between steep sides. That counts as standing, or it could never jump out.
    if (wedged || (touches > 1 && dot(walk.position - start, up) / rise < 0.02f)) {
      walk.flags |= stopped;
      if (falls) land(walk, touch);
    }
    walk.base = feetOf(walk);
  }

  /// Where it would be after a fall of `drop`.
  [[nodiscard]] Walk fallen(Walk walk, float drop) const {
    moveUpright(walk, -drop);
    return walk;
  }

  /// Finds what it stands on, without moving.
  void feelGround(Walk& walk, float reach) const {
    const Walk trial = fallen(walk, reach);
    walk.ground = trial.ground;
    walk.base = trial.grounded() ? trial.base : feetOf(walk);
  }

  [[nodiscard]] bool standsAt(Walk walk, const Vec3& position, float reach) const {
    walk.position = position;
    return fallen(walk, reach).grounded();
  }

  /// Moves by the level `wish`, up walkable slopes and along walls. Steep slopes count as upright walls, so
  /// they cannot be climbed. Returns kClear without a wall, else the top of the highest that it could step
  /// onto, if any.
  float moveLevel(Walk& walk, Vec3 wish) const {
    float ledge = kClear;
    Vec3 wall = kZero, slope = up;
    Touch touch{};
    for (int round = 0; round < kMaxSlides; ++round) {
      const Vec3 flat = slide(wish, wall);
      const float climb = maxOf(0.0f, -dot(flat, slope) / dot(up, slope)) * 1.000001f;
      // It keeps its pace up to 45 degrees, and beyond that rises no faster than it walks.
      const float pace = climb > length(flat) ? length(flat) / climb : 1.0f;
      const float left = advance(walk, (flat + up * climb) * pace, touch);
      if (left < 0.0f) break;
      wish *= left;
      if (dot(touch.normal, up) >= minGroundCosine &&
          (!touch.onEdge || touch.height - walk.base <= maxStep)) {
        slope = touch.normal;
        record(walk, touch.hit, kHitBelow);
        continue;
      }
      touch.hit.normal = touch.normal + 0.0f;
      record(walk, touch.hit, dot(touch.normal, up) <= -minGroundCosine ? kHitAbove : kHitSides);
      ledge = maxOf(ledge, touch.top - walk.base <= maxStep ? touch.top : feetOf(walk) - 1.0f);
      const Vec3 side = level(touch.normal);
      if (lengthSquared(side) < 1e-6f) break;
      const Vec3 next = side / length(side);
      // A corner, which it would only rattle in.
      if (dot(slide(wish, next), wall) < -1e-4f * length(wish)) break;
      wall = next;
    }
    return ledge;
  }

  /// Tries the way up to `height`, along and down again from `start`. It replaces `walk` if it gets further.
  /// Returns whether nothing stood in that way.
  bool stepUp(Walk& walk, const Walk& start, const Vec3& wish, float height) const {
    Walk trial = start;
    trial.hitCount = walk.hitCount;
    Touch touch{};
    advance(trial, up * maxOf(0.0f, height - feetOf(start)), touch);
    const float lift = dot(trial.position - start.position, up);
    const bool clear = moveLevel(trial, wish) == kClear;
    if (dot(trial.position - walk.position, wish) <= 1e-3f * lengthSquared(wish)) return false;
    if (advance(trial, up * -lift, touch) >= 0.0f) {
      if (!canStand(trial, touch) || touch.height - start.base > maxStep) return false;
      // A ledge that it climbed did not stop it.
      if (clear) trial.hitCount = start.hitCount;
      land(trial, touch);
    }
    walk = trial;
    return clear;
  }

  void walkLevel(Walk& walk, const Vec3& wish) const {
    const Walk start = walk;
    const float ledge = moveLevel(walk, wish);
    if (ledge == kClear || !start.grounded() || settings.stepHeight == 0.0f) return;
    // The ledge's own height first, since under a low lintel a whole step is too much.
    if (ledge > feetOf(start) && stepUp(walk, start, wish, ledge + around.tolerance)) return;
    stepUp(walk, start, wish, start.base + maxStep);
  }

  /// How far the middle of its soles is beyond all ground within a step below `base`, and in which direction.
  [[nodiscard]] Separation overhang(const Vec3& position, float base, float reach) const {
    const Geometry& skinShape = around.skinShape;
    // Narrower than the character, so that it stops with room to spare.
    const Vec3 half =
        skinShape.half - minOf(0.05f, 0.5f * smallest(skinShape.half)) + 0.35f * skinShape.radius;
    const Geometry soles = makeBox({half.x, maxStep, half.z});
    const Transform pose{level(position) + up * base, around.rotation};
    Separation nearest{kZero, kHuge};
    around.forEach({makeBox(soles.half + Vec3(reach, 0.0f, reach)), pose}, [&](const Piece& piece) {
      const Separation separation = separationOf(soles, pose, piece);
      const bool beside = separation.gap <= 0.0f || absOf(dot(separation.normal, up)) < 0.01f;
      if (beside && separation.gap < minOf(nearest.gap, reach)) nearest = separation;
      return 0.0f;
    });
    return nearest;
  }

  /// As `walkLevel`, but along the edge of any drop deeper than a step.
  void walkOnLedge(Walk& walk, Vec3 wish) const {
    const Walk start = walk, below = fallen(walk, maxStep);
    if (!below.grounded()) return walkLevel(walk, wish);
    const float reach = length(wish) + outerRadius(around.skinShape);
    // One that landed on the very edge may still move, but no further out.
    const float allowed = maxOf(0.0f, overhang(start.position, below.base, reach).gap);
    for (int round = 0; round < 3; ++round) {
      walkLevel(walk, wish);
      const Separation out = overhang(walk.position, below.base, reach);
      if (out.gap <= allowed && fallen(walk, maxStep).grounded()) return;
      wish = level(walk.position - start.position);
      walk = start;
      if (out.gap <= allowed || out.gap == kHuge) return;
      wish -= level(out.normal) * (out.gap - allowed + around.tolerance);
    }
  }

  void stride(Walk& walk, const Vec3& wish, float rise) const {
    if (rise > 0.0f) moveUpright(walk, rise);
    // What rises has left the ground, unless it is still right on it.
    const float reach = rise > 0.0f ? around.tolerance : groundReach;
    float snap = 0.0f;
    // On a clear way it matters only to the snap whether it stood at the start, so that is asked last.
    const Vec3 start = walk.position;
    const bool keepsOnLedge = settings.keepOnLedge != 0 && rise <= 0.0f;
    const bool goesSideways = lengthSquared(wish) > 0.0f;
    const bool isClear = goesSideways && !keepsOnLedge && !around.sweep(start, wish).found();
    if (isClear) {
      walk.position += wish;
      walk.travelled += length(wish);
      if (rise <= 0.0f) snap = settings.snapDistance;
    } else if (goesSideways) {
      feelGround(walk, reach);
      const bool follows = walk.grounded() && rise <= 0.0f;
      const float before = dot(walk.position, up);
      if (keepsOnLedge) {
        walkOnLedge(walk, wish);
        // A round character dips as it leans over the edge.
        snap = 0.15f * around.skinShape.radius;
      } else {
        walkLevel(walk, wish);
      }
      // The top of a slope must not throw it into the air.
      snap = follows ? snap + settings.snapDistance + maxOf(0.0f, dot(walk.position, up) - before) : 0.0f;
    }
    walk.ground.shape = kNone;
    if (rise < 0.0f) moveUpright(walk, rise);
    if (walk.grounded()) return;
    if (snap > 0.0f && (!isClear || standsAt(walk, start, reach))) {
      const Walk snapped = fallen(walk, snap + kStepAllowance + around.tolerance);
      if (snapped.grounded()) {
        walk = snapped;
        return;
      }
    }
    feelGround(walk, reach);
  }
};

/// A character pushes a body by leaning into it, and gains speed as that gives way. That is too weak where
/// its force is limited, and does nothing to a low body that its rounded foot meets from above. Against those
/// it strains.
bool isStraining(const Surroundings& around, const Character& character, float minGroundCosine) {
  if (character.settings.pushesBodies == 0) return false;
  for (uint32_t i = 0; i < character.hitCount; ++i) {
    const Hit& hit = character.hits[i];
    const float cosine = dot(hit.normal, around.up);
    if (around.isDynamic(hit.shape) && cosine < minGroundCosine &&
        (cosine > kWallCosine || character.settings.maxPushForce < kHuge))
      return true;
  }
  return false;
}

/// Takes its body to the end of a move, which is `offset` away.
void arrive(World& world, Character& character, const Vec3& offset, const Vec3& blockedMove) {
  const uint32_t body = character.body;
  uint16_t& flags = world.headers[body].flags;
  const Vec3 earlier = (flags & kBodyWalks) != 0 ? character.blockedMove : kZero;
  character.blockedMove = clampOf(earlier + blockedMove, Vec3(-kMaxSize), Vec3(kMaxSize));
  const Hit& ground = character.ground;
  const uint32_t ignoredShapeId =
      ground.shape != kNone && isDynamic(world, world.placements[ground.shape].body) ? ground.id : 0;
  const Vec3 position =
      clampOf(world.poses[body].position + offset, Vec3(-kMaxCoordinate), Vec3(kMaxCoordinate));
  if (position != world.poses[body].position || ignoredShapeId != world.bodies[body].ignoredShapeId ||
      blockedMove != kZero) {
    walkTo(world, body, position, ignoredShapeId);
  }
  if (character.settings.pushesBodies == 0 && (flags & kBodyWalks) != 0) {
    // As if it had been here all along, so that it has no speed to push with.
    flags |= kBodyPlaced;
    world.bodies[body].target = world.poses[body].transform();
  }
}

}  // namespace

uint32_t addCharacter(World& world, uint32_t body, const CharacterSettings& settings) {
  if (!world.characterSlots.reserve(1, world.characters)) return kNone;
  const uint32_t index = world.characterSlots.take(world.characters);
  Character& character = world.characters[index] = {};
  character.body = body;
  configureCharacter(world, index, settings);
  return index;
}

void configureCharacter(World& world, uint32_t index, const CharacterSettings& settings) {
  Character& character = world.characters[index];
  if (settings.maxPushForce > character.settings.maxPushForce) wakeNeighbours(world, character.body);
  character.settings = settings;
  world.bodies[character.body].maxPushForce = settings.maxPushForce;
}

void removeCharacter(World& world, uint32_t character) {
  liftWeight(world, world.characters[character]);
  world.characters[character] = {};
  world.characterSlots.give(character);
}

Quat uprightRotation(const Vec3& up) {
  // Near straight down, 1 + y has no digits left; (x^2 + z^2) / (1 - y) is the same number.
  const float level = up.x * up.x + up.z * up.z;
  if (level < 1e-16f) return up.y > 0.0f ? kIdentity : Quat(0.0f, 1.0f, 0.0f, 0.0f);
  return normalized({up.y > 0.0f ? 1.0f + up.y : level / (1.0f - up.y), up.z, 0.0f, -up.x});
}

uint32_t moveCharacter(World& world, Character& character, const Vec3& displacement) {
  character.ground.shape = kNone;
  character.hitCount = character.crushed = 0;
  const uint32_t shape = world.bodies[character.body].firstShape;
  if (shape == kNone || !isRoundedBox(world.placements[shape].geometry)) return 0;
  const Geometry convex = world.placements[shape].geometry;
  const CharacterSettings& settings = character.settings;
  Surroundings around(world, character);
  const Mover mover{character, settings, around};
  const float skin = maxOf(settings.skinWidth, 2.0f * around.tolerance);

  const Vec3 limit(2.0f * kMaxCoordinate);
  const Vec3 whole = clampOf(displacement, -limit, limit);
  const Vec3 sideways = mover.level(whole);
  // With a tilted up, rounding leaves a trace of each part in the other.
  const float trace = isUnrotated(around.rotation) ? 0.0f : 1e-6f * length(whole);
  const bool goesSideways = length(sideways) > trace;
  const float strides =
      goesSideways ? minOf(1.0f + floorOf(length(whole) / maxOf(innerRadius(convex), 0.1f)), kMaxStrides)
                   : 1.0f;
  const Vec3 wish = goesSideways ? sideways / strides : kZero;
  float rise = absOf(dot(whole, around.up)) > trace ? dot(whole, around.up) / strides : 0.0f;

  // All that a stride is likely to reach. A test that reaches further makes its own search.
  const float margin = 2.0f * skin + mover.groundReach;
  const float side = margin + minOf(length(wish), 1.0f);
  const float above = side + minOf(settings.stepHeight + maxOf(rise, 0.0f), 2.0f);
  const float below = margin + minOf(settings.snapDistance - minOf(rise, 0.0f), 2.0f);
  Walk walk;
  for (int stride = 0; stride < static_cast<int>(strides); ++stride) {
    around.gather(walk.position + around.up * (0.5f * (above - below)),
                  convex.half + convex.radius + Vec3(side, 0.5f * (above + below), side));
    if (stride == 0 && !escapeOverlaps(around, convex, skin, mover.minGroundCosine, walk.position)) {
      character.crushed = 1;
      return (goesSideways ? kHitSides : 0u) | (rise > 0.0f ? kHitAbove : 0u) |
             (rise < 0.0f ? kHitBelow : 0u);
    }
    // A rider adds its platform's velocity to the move, and the platform has lifted it by as much already.
    if (stride == 0 && rise > 0.0f)
      rise = maxOf(0.0f, rise - 1.001f * maxOf(0.0f, dot(walk.position, around.up)) / strides);
    mover.stride(walk, wish, rise);
  }
  character.ground = walk.ground;
  character.hitCount = walk.hitCount;
  arrive(
      world, character, walk.position,
      isStraining(around, character, mover.minGroundCosine) ? sideways - mover.level(walk.position) : kZero);
  return walk.flags;
}

bool resizeCharacter(World& world, Character& character, const Geometry& convex) {
  const uint32_t shape = world.bodies[character.body].firstShape;
  if (shape == kNone) return false;
  ShapeSettings settings = world.shapes[shape].settings;
  const Geometry& old = settings.geometry;
  Surroundings around(world, character);
  const Vec3 shift = around.up * ((convex.half.y + convex.radius) - (old.half.y + old.radius));
  // What fits within its old shape needs no room, so that it can duck under something that already presses on
  // it.
  const bool shrinks = fitsWithin(convex, old);
  around.setSkin(convex, 0.0f);
  if (!shrinks && around.deepest(shift).gap < -around.tolerance) return false;
  settings.geometry = convex;
  configureShape(world, shape, settings);
  teleport(world, character.body,
           {world.poses[character.body].position + shift, world.poses[character.body].rotation});
  return true;
}

}  // namespace scree
