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
/// Lower than any ledge.
constexpr float kClear = -kHuge;

/// One way that a move might go. Trials are copies.
struct Walk {
  Float4 position{};
  float travelled = 0.0f;
  uint32_t flags = 0;
  /// Its hits are `Character::hits` up to here.
  uint32_t hitCount = 0;
  /// The height at which it touches the ground, or else of its feet. Ledges are measured from it.
  float base = 0.0f;
  /// A character pushes a body by leaning into it, and gains speed as that gives way. That is too weak where
  /// its force is limited, and does nothing to a low body that its rounded foot meets from above. Against
  /// those it strains.
  bool strains = false;
  /// Unless its shape is kNone.
  Hit ground{};

  [[nodiscard]] SCREE_INLINE bool grounded() const { return ground.shape != kNone; }
};

/// `motion` without its part into `normal`, and then a little more, so that rounding cannot leave any.
Float4 slide(Float4 motion, Float4 normal) {
  const Float4 rest = motion + normal * (maxOf(0.0f, -dot(motion, normal)) * 1.000001f);
  return length(rest) > 2e-6f * length(motion) ? rest : Float4{};
}

struct Mover {
  Character& character;
  const CharacterSettings& settings = character.settings;
  /// What the last `advance` that was stopped ran into.
  Touch touch;
  Surroundings around;
  /// The least upward part of a walkable normal. A slope of just the limit is walkable.
  const float minGroundCosine = maxOf(cosine(settings.maxSlope) - 1e-4f, kWallCosine);
  const float maxStep = settings.stepHeight + kStepAllowance + around.tolerance;
  /// How far under the skin this stride feels for the ground.
  float groundReach = 0.0f;

  Mover(World& world, Character& character, const Geometry& shape)
      : character(character), around(world, character, shape) {}

  [[nodiscard]] float feetOf(const Walk& walk) const {
    return upwardOf(walk.position) - around.withSkin.half.y - around.withSkin.radius;
  }

  /// Moves as far along `motion` as it can. Returns the part of it that is left, which is negative without a
  /// touch.
  float advance(Walk& walk, Float4 motion) {
    const float distance = length(motion);
    if (distance < 1e-9f) return -1.0f;
    const float reached = around.sweep(walk.position, motion / distance, distance, touch);
    const float share = reached < 0.0f ? 1.0f : reached / distance;
    walk.position += motion * share;
    walk.travelled += distance * share;
    if (reached < 0.0f) return -1.0f;
    touch.hit.distance = walk.travelled;
    return maxOf(0.0f, 1.0f - share);
  }

  void record(Walk& walk, uint32_t flag) {
    const Hit& hit = touch.hit;
    const float cosine = upwardOf(touch.face);
    walk.flags |= flag;
    if (cosine < minGroundCosine && (cosine > kWallCosine || settings.maxPushForce < kHuge) &&
        around.pushes(hit.shape))
      walk.strains = true;
    // Strides along one surface meet it again and again.
    for (uint32_t i = 0; i < walk.hitCount; ++i) {
      if (character.hits[i].id == hit.id && dot(character.hits[i].normal, hit.normal) > 0.999f) return;
    }
    if (walk.hitCount < kMaxMoveHits) character.hits[walk.hitCount++] = hit;
  }

  /// A round character stands on the edge of a ledge that it could step onto, however steep the contact.
  [[nodiscard]] bool canStand(const Walk& walk) const {
    return upwardOf(touch.normal) >= minGroundCosine ||
           (upwardOf(touch.face) >= minGroundCosine && touch.height - feetOf(walk) <= maxStep);
  }

  void land(Walk& walk) {
    walk.ground = touch.hit;
    walk.base = touch.height;
    record(walk, kHitBelow);
  }

  /// Moves straight up or down, sliding along what is steep. A fall finds the ground.
  void moveUpright(Walk& walk, float rise) {
    const float start = upwardOf(walk.position);
    const bool falls = rise < 0.0f;
    const uint32_t stopped = falls ? kHitBelow : kHitAbove;
    walk.ground.shape = kNone;
    Float4 motion = kUpward * rise, previous{};
    bool wedged = false;
    int touches = 0;
    for (; touches < kMaxSlides && !wedged; ++touches) {
      const float left = advance(walk, motion);
      if (left < 0.0f) break;
      if (falls && canStand(walk)) return land(walk);
      const float facing = falls ? upwardOf(touch.normal) : -upwardOf(touch.normal);
      const bool slides =
          facing < (falls && settings.slideOnSteepSlopes == 0 ? kWallCosine : minGroundCosine);
      record(walk, slides ? kHitSides : stopped);
      if (!slides) {
        touches = 0;
        break;
      }
      const Float4 rest = motion * left;
      motion = slide(rest, touch.normal);
      if (dot(motion, previous) < -kParallel * length(motion)) {
        const Float4 crease = unitOr(cross(touch.normal, previous), Float4{});
        motion = crease * dot(crease, rest);
        wedged = falls && length(levelOf(crease)) >= minGroundCosine;
      }
      if (upwardOf(motion) * rise < 0.0f) motion = Float4{};
      previous = touch.normal;
    }
    // Held between steep sides. That counts as standing, or it could never jump out.
    if (wedged || (touches > 1 && (upwardOf(walk.position) - start) / rise < 0.02f)) {
      walk.flags |= stopped;
      if (falls) land(walk);
    }
    walk.base = feetOf(walk);
  }

  /// Where it would be after a fall of `drop`.
  [[nodiscard]] Walk fallen(const Walk& walk, float drop) {
    Walk trial = walk;
    moveUpright(trial, -drop);
    return trial;
  }

  /// Finds what it stands on, without moving.
  void feelGround(Walk& walk) {
    const Walk trial = fallen(walk, groundReach);
    walk.ground = trial.ground;
    walk.base = trial.grounded() ? trial.base : feetOf(walk);
  }

  /// Moves by the level `wish`, up walkable slopes and along walls. Steep slopes count as upright walls, so
  /// they cannot be climbed. Returns kClear without a wall, else the top of the highest that it could step
  /// onto, if any.
  float moveLevel(Walk& walk, Float4 wish) {
    float ledge = kClear;
    Float4 wall{}, slope = kUpward;
    for (int round = 0; round < kMaxSlides; ++round) {
      const Float4 flat = slide(wish, wall);
      const float climb = maxOf(0.0f, -dot(flat, slope) / upwardOf(slope)) * 1.000001f, run = length(flat);
      // It keeps its pace up to 45 degrees, and beyond that rises no faster than it walks.
      const float left = advance(walk, (flat + kUpward * climb) * (climb > run ? run / climb : 1.0f));
      if (left < 0.0f) break;
      wish *= left;
      const float cosine = upwardOf(touch.normal);
      if (cosine >= minGroundCosine &&
          (dot(touch.face, touch.normal) >= 0.99999f || touch.height - walk.base <= maxStep)) {
        slope = touch.normal;
        record(walk, kHitBelow);
        continue;
      }
      touch.face = touch.normal;
      touch.hit.normal = toVec3(around.toWorldAxes(touch.normal) + 0.0f);
      record(walk, cosine <= -minGroundCosine ? kHitAbove : kHitSides);
      const float top = around.topOfTouched();
      ledge = maxOf(ledge, top - walk.base <= maxStep ? top : feetOf(walk) - 1.0f);
      const float steepness = length(levelOf(touch.normal));
      if (steepness < 1e-3f) break;
      const Float4 next = levelOf(touch.normal) / steepness;
      // A corner, which it would only rattle in.
      if (dot(slide(wish, next), wall) < -1e-4f * length(wish)) break;
      wall = next;
    }
    return ledge;
  }

  /// Tries the way up to `height`, along and down again from `start`. It replaces `walk` if it gets further.
  /// Returns whether nothing stood in that way.
  bool stepUp(Walk& walk, const Walk& start, Float4 wish, float height) {
    Walk trial = start;
    trial.hitCount = walk.hitCount;
    advance(trial, kUpward * maxOf(0.0f, height - feetOf(start)));
    const Float4 lift = trial.position - start.position;
    const bool clear = moveLevel(trial, wish) == kClear;
    if (dot(trial.position - walk.position, wish) <= 1e-3f * dot(wish, wish)) return false;
    if (advance(trial, -lift) >= 0.0f) {
      if (!canStand(trial) || touch.height - start.base > maxStep) return false;
      // A ledge that it climbed did not stop it.
      if (clear) trial.hitCount = start.hitCount;
      land(trial);
    }
    walk = trial;
    return clear;
  }

  void walkLevel(Walk& walk, Float4 wish) {
    // The ground matters only if something is in the way.
    const Float4 position = walk.position;
    const float travelled = walk.travelled;
    if (advance(walk, wish) < 0.0f) return;
    walk.position = position;
    walk.travelled = travelled;
    feelGround(walk);
    const Walk start = walk;
    const float ledge = moveLevel(walk, wish);
    if (ledge == kClear || !start.grounded() || settings.stepHeight == 0.0f) return;
    // The ledge's own height first, since under a low lintel a whole step is too much.
    if (ledge > feetOf(start) && stepUp(walk, start, wish, ledge + around.tolerance)) return;
    stepUp(walk, start, wish, start.base + maxStep);
  }

  /// How far the middle of its soles is beyond all ground within a step below `base`, and in which direction.
  [[nodiscard]] Separation overhang(Float4 position, float base, float reach) const {
    const Geometry& shape = around.withSkin;
    // Narrower than the character, so that it stops with room to spare.
    Float4 half = shape.half.lanes() - minOf(0.05f, 0.5f * smallest(shape.half)) + 0.35f * shape.radius;
    half[1] = maxStep;
    position[1] = base;
    const Probe soles{makeBox(toVec3(half)), {toVec3(position), kIdentity}};
    Separation nearest{kZero, reach};
    around.search(position, half + levelOf(splat(reach)), Float4{}, 0.0f, [&](const Piece& piece) {
      const Separation separation = separationOf(soles.geometry, soles.pose, piece);
      const bool beside = separation.gap <= 0.0f || absOf(separation.normal.y) < 0.01f;
      if (beside && separation.gap < nearest.gap) nearest = separation;
      return 0.0f;
    });
    return nearest;
  }

  /// As `walkLevel`, but along the edge of any drop deeper than a step.
  void walkOnLedge(Walk& walk, Float4 wish) {
    const Walk start = walk, below = fallen(walk, maxStep);
    if (!below.grounded()) return walkLevel(walk, wish);
    const float reach = length(wish) + outerRadius(around.withSkin);
    // One that landed on the very edge may still move, but no further out.
    const float allowed = maxOf(0.0f, overhang(start.position, below.base, reach).gap);
    for (int round = 0; round < 3; ++round) {
      walkLevel(walk, wish);
      const Separation out = overhang(walk.position, below.base, reach);
      if (out.gap <= allowed && fallen(walk, maxStep).grounded()) return;
      wish = levelOf(walk.position - start.position -
                     out.normal.lanes() * (out.gap - allowed + around.tolerance));
      walk = start;
      if (out.gap <= allowed || out.gap == reach) return;
    }
  }

  void stride(Walk& walk, Float4 wish, float rise) {
    // What rises has left the ground, unless it is still right on it.
    groundReach = around.tolerance + (rise > 0.0f ? 0.0f : kGroundReach);
    if (rise > 0.0f) moveUpright(walk, rise);
    const Float4 start = walk.position;
    float snap = 0.0f;
    if (length(wish) > 0.0f) {
      if (settings.keepOnLedge != 0 && rise <= 0.0f) {
        walkOnLedge(walk, wish);
        // A round character dips as it leans over the edge.
        snap = 0.15f * around.withSkin.radius;
      } else {
        walkLevel(walk, wish);
      }
      // The top of a slope must not throw it into the air.
      snap += settings.snapDistance + maxOf(0.0f, upwardOf(walk.position - start));
    }
    walk.ground.shape = kNone;
    if (rise < 0.0f) moveUpright(walk, rise);
    if (!walk.grounded() && rise <= 0.0f && snap > 0.0f &&
        fallen({start, 0.0f, 0, walk.hitCount}, groundReach).grounded()) {
      const Walk snapped = fallen(walk, snap + kStepAllowance + around.tolerance);
      if (snapped.grounded()) walk = snapped;
    }
    if (!walk.grounded()) feelGround(walk);
  }
};

[[gnu::noinline]] void clear(Character& character) { new (&character) Character; }

/// Takes its body to the end of a move, which is `offset` away.
void arrive(World& world, Character& character, Vec3 offset, Vec3 blockedMove) {
  const uint32_t body = character.body;
  uint16_t& flags = world.headers[body].flags;
  const Vec3 earlier = (flags & kBodyWalks) != 0 ? Vec3(character.blockedMove) : kZero;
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
  clear(world.characters[index]);
  world.characters[index].body = body;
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
  clear(world.characters[character]);
  world.characterSlots.give(character);
}

Quat uprightRotation(Vec3 up) {
  // Near straight down, 1 + y has no digits left; (x^2 + z^2) / (1 - y) is the same number.
  const float level = up.x * up.x + up.z * up.z;
  if (level < 1e-16f) return up.y > 0.0f ? kIdentity : Quat(0.0f, 1.0f, 0.0f, 0.0f);
  return normalized({up.y > 0.0f ? 1.0f + up.y : level / (1.0f - up.y), up.z, 0.0f, -up.x});
}

uint32_t moveCharacter(World& world, Character& character, Vec3 displacement) {
  character.ground.shape = kNone;
  character.hitCount = character.crushed = 0;
  const uint32_t shape = world.bodies[character.body].firstShape;
  if (shape == kNone || !isRoundedBox(world.placements[shape].geometry)) return 0;
  Mover mover(world, character, world.placements[shape].geometry);
  Surroundings& around = mover.around;

  const Float4 limit = splat(2.0f * kMaxCoordinate);
  Float4 whole = xyz::unrotate(around.frame.rotation.lanes(), clampOf(toFloat4(displacement), -limit, limit));
  const float distance = length(whole);
  // In a turned frame, rounding leaves a trace of each part in the others.
  if (around.isTurned) whole = keep(absOf(whole) > 1e-6f * distance, whole);
  const Float4 sideways = levelOf(whole);
  const bool goesSideways = length(sideways) > 0.0f;
  const float strides =
      goesSideways ? minOf(1.0f + floorOf(distance / maxOf(around.innerRadius, 0.1f)), kMaxStrides) : 1.0f;
  float rise = upwardOf(whole) / strides;
  around.foresight = minOf(distance / strides, 0.5f) + 2.0f * kGroundReach;
  const auto index = static_cast<uint32_t>(&character - world.characters.data());
  if (world.triangleMemos.extend(index + 1)) around.memo = &world.triangleMemos[index];

  Walk walk;
  const float skin = maxOf(character.settings.skinWidth, 2.0f * around.tolerance);
  if (!escapeOverlaps(around, skin, mover.minGroundCosine, walk.position)) {
    character.crushed = 1;
    return (goesSideways ? kHitSides : 0u) | (rise > 0.0f ? kHitAbove : 0u) | (rise < 0.0f ? kHitBelow : 0u);
  }
  // A rider adds its platform's velocity to the move, and the platform has lifted it by as much already.
  if (rise > 0.0f) rise = maxOf(0.0f, rise - 1.001f * maxOf(0.0f, upwardOf(walk.position)) / strides);
  for (int stride = 0; stride < static_cast<int>(strides); ++stride)
    mover.stride(walk, sideways / strides, rise);
  character.ground = walk.ground;
  character.hitCount = walk.hitCount;
  arrive(world, character, toVec3(around.toWorldAxes(walk.position)),
         toVec3(walk.strains ? around.toWorldAxes(sideways - levelOf(walk.position)) : Float4{}));
  return walk.flags;
}

bool resizeCharacter(World& world, Character& character, const Geometry& convex) {
  const uint32_t shape = world.bodies[character.body].firstShape;
  if (shape == kNone) return false;
  ShapeSettings settings = world.shapes[shape].settings;
  const Geometry& old = settings.geometry;
  Surroundings around(world, character, convex);
  around.setSkin(0.0f);
  const Float4 shift = kUpward * ((convex.half.y + convex.radius) - (old.half.y + old.radius));
  // What fits within its old shape needs no room, so that it can duck under something that already presses on
  // it.
  if (!fitsWithin(convex, old) && around.overlapAt(shift, false).depth > around.tolerance) return false;
  settings.geometry = convex;
  configureShape(world, shape, settings);
  const BodyPose& pose = world.poses[character.body];
  teleport(world, character.body, {pose.position + toVec3(around.toWorldAxes(shift)), pose.rotation});
  return true;
}

}  // namespace scree
