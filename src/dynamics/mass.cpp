#include "dynamics/mass.hpp"

#include "dynamics/pair_ends.hpp"
#include "dynamics/shapes.hpp"
#include "shapes/grid_cover.hpp"

namespace scree {
namespace {

/// The smallest principal moment, as a share of the largest: a needle still has a finite spin.
constexpr float kMinMomentShare = 1e-6f;
/// Twice what a tensor needs as a rule.
constexpr int kMaxJacobiTurns = 30;

/// The cosine and sine of the turn, of at most 45°, that makes [[a, b], [b, c]] diagonal.
void diagonalTurn(float a, float b, float c, float& cosine, float& sine) {
  const float half = 0.5f * (a - c);
  const float tangent =
      b == 0.0f ? 0.0f : signOf(half) * b / (absOf(half) + sqrtOf(half * half + b * b) + 1e-30f);
  cosine = 1.0f / sqrtOf(1.0f + tangent * tangent);
  sine = tangent * cosine;
}

/// The cyclic Jacobi method: returns the axes along which `tensor` is diagonal, and its moments about them.
Quat principalAxesOf(const Mat3& tensor, Vec3& moments) {
  Quat axes = kIdentity;
  for (int turn = 0, idle = 0; turn < kMaxJacobiTurns && idle < 3; ++turn) {
    const Mat3 frame = toMatrix(axes);
    const int first = (turn + 1) % 3;
    const Vec3 u = frame[first], v = frame[(turn + 2) % 3], image = rotate(tensor, v);
    const float a = at(moments, first) = dot(u, rotate(tensor, u)), b = dot(u, image), c = dot(v, image);
    ++idle;
    if (absOf(b) <= 1e-6f * (a + c)) continue;
    idle = 0;
    float cosine = 1.0f, sine = 0.0f;
    diagonalTurn(a, b, c, cosine, sine);
    axes = normalized(axes * Quat::of(toFloat4(alongAxis(turn % 3, sine), 1.0f + cosine)));
  }
  return axes;
}

/// A shape too small or light to weigh anything still counts, so that shares of the total are defined.
float weightOf(const World& world, uint32_t shape, MassProperties& solid) {
  const ShapeSettings& settings = world.shapes[shape].settings;
  if (settings.isTrigger != 0) return 0.0f;
  if (isDynamicGrid(settings.geometry)) return weighGrid(settings.geometry, settings.density, solid);
  if (!isConvex(settings.geometry)) return 0.0f;
  solid = massPropertiesOf(viewOf(world, shape));
  return clampOf(settings.density * solid.volume, 1e-20f, 1e30f);
}

/// A body's solid shapes as one.
struct Whole {
  /// In kg.
  float weight = 0.0f;
  Vec3 centroid = kZero;
  /// The inertia tensor of one kilogram, about the centroid.
  Mat3 tensor{0.0f};
};

/// The parallel axis theorem: adds share * (|arm|² 1 - arm armᵀ).
void addPointMass(Mat3& tensor, Vec3 arm, float share) {
  for (int i = 0; i < 3; ++i) tensor[i] += cross(arm, cross(alongAxis(i, share), arm));
}

void sumShapes(const World& world, uint32_t body, Whole& whole) {
  MassProperties solid;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const ShapeSettings& part = world.shapes[shape].settings;
    const float weight = weightOf(world, shape, solid), before = whole.weight;
    if (weight == 0.0f) continue;
    whole.weight += weight;
    const float share = weight / whole.weight, rest = before / whole.weight;
    const Vec3 arm = toWorld(part.local, solid.centroid) - whole.centroid;
    whole.centroid += arm * share;
    // rest * I + share * R I' Rᵀ, and the two centroids' reduced mass at their distance.
    const Mat3 frame = toMatrix(isIsotropic(part.geometry) ? kIdentity : part.local.rotation);
    for (int i = 0; i < 3; ++i) {
      whole.tensor[i] =
          rest * whole.tensor[i] + rotate(frame, rotate(solid.inertia, unrotate(frame, alongAxis(i, share))));
    }
    addPointMass(whole.tensor, arm, share * rest);
  }
}

/// Sets the mass, the centre and the principal moments.
void weigh(const World& world, uint32_t body, BodyMass& mass) {
  const BodySettings& settings = world.bodySettings[body];
  Whole whole;
  sumShapes(world, body, whole);
  const float given = settings.mass > 0.0f ? settings.mass : 1.0f;
  mass.mass =
      clampOf(settings.mass == 0.0f && whole.weight > 1e-15f ? whole.weight : given, kMinMass, kMaxMass);
  mass.center = whole.centroid;
  if (settings.hasCenterOfMass != 0) mass.center = settings.centerOfMass;
  mass.inertia = settings.inertia;
  if (settings.hasInertia != 0) return;

  if (whole.weight > 0.0f) addPointMass(whole.tensor, whole.centroid - mass.center, 1.0f);
  Vec3 moments = kZero;
  mass.principalAxes = principalAxesOf(whole.tensor, moments);
  const float most = largest(moments);
  mass.inertia =
      most > 1e-12f ? mass.mass * maxOf(moments, Vec3(kMinMomentShare * most)) : Vec3(maxOf(given, kMinMass));
}

/// Sets the reach, the thickness and `isPlain`, and tells whether every shape is a sphere around the centre
/// of mass. `axis` becomes that of the last solid cylinder or cone.
bool measure(World& world, uint32_t body, BodyMass& mass, Vec3& axis) {
  bool round = true;
  float thickness = kHuge, arm = kHuge;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const ShapeSettings& settings = world.shapes[shape].settings;
    const Geometry& geometry = settings.geometry;
    const ShapeView view = viewOf(world, shape);
    const Vec3 center = toLocal(centerInBody(settings), mass.center);
    arm = length(center);
    float reach = arm + outerRadius(view);
    const bool isGrid = isDynamicGrid(geometry);
    if (isGrid) {
      const Aabb bounds = localBoundsOf(view);
      reach = length(maxOf(center - bounds.min, bounds.max - center));
    }
    if (isGrid || isConvex(geometry)) thickness = minOf(thickness, thicknessOf(geometry));
    mass.reach = maxOf(mass.reach, reach);
    round = round && isIsotropic(geometry) && arm == 0.0f;
    if (settings.isTrigger == 0 && !isRoundedBox(geometry)) axis = rotate(settings.local.rotation, kUp);
  }
  world.bodies[body].thickness = thickness;
  // A hull's centroid and its body's differ by rounding.
  world.headers[body].isPlain = !isCompound(world.bodies[body]) && arm <= 1e-6f;
  return round;
}

/// Whether all of a body's solid shapes are round about `axis` through `center`.
bool isRoundAbout(const World& world, uint32_t body, Vec3 center, Vec3 axis) {
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const ShapeSettings& settings = world.shapes[shape].settings;
    const Geometry& geometry = settings.geometry;
    if (settings.isTrigger != 0) continue;
    if (!isAxisymmetric(geometry) ||
        (!isIsotropic(geometry) && length(cross(rotate(settings.local.rotation, kUp), axis)) > 0.01f) ||
        length(cross(settings.local.position - center, axis)) > 0.01f * outerRadius(geometry))
      return false;
  }
  return true;
}

/// Takes the inverses of a dynamic body's mass and moments, with its locks. Returns the `BodyFlag`s that
/// follow.
uint32_t invert(const BodySettings& settings, bool round, BodyMass& mass) {
  const uint32_t turnLocks = settings.locks >> 3;
  const Float4 inertia = toFloat4(mass.inertia);
  const Float4 scale =
      turnLocks == 7 ? Float4{} : keep(inertia > 0.0f, 1.0f / sqrtOf(maxOf(inertia, splat(1e-24f))));
  const float least = smallest(toVec3(scale)), most = largest(toVec3(scale));
  mass.inverseMass =
      toVec3(keep((Mask4{1, 2, 4, 0} & static_cast<int32_t>(settings.locks)) == 0, splat(1.0f / mass.mass)));
  mass.inertiaScale = toVec3(scale);
  if (turnLocks == 0 && least > 0.0f) {
    // Real bodies obey the triangle inequality, which bounds the coefficients; moments by hand need not.
    const Float4 differences = shuffle<1, 2, 0, 3>(inertia, inertia) - shuffle<2, 0, 1, 3>(inertia, inertia);
    mass.gyroscopic = toVec3(clampOf(differences * (scale * scale), splat(-2.0f), splat(2.0f)) *
                             (shuffle<1, 2, 0, 3>(scale, scale) / scale * shuffle<2, 0, 1, 3>(scale, scale)));
  }
  uint32_t flags = 0;
  if (round && settings.locks == 0 && least == most) flags |= kBodyRound;
  if ((settings.locks & 7) == 0 && most == 0.0f) flags |= kBodyUpright;
  if (settings.continuous != 0) flags |= kContinuous;
  if (turnLocks != 0 && turnLocks != 7) flags |= kPartlyLocked;
  if (settings.linearDamping + settings.angularDamping > 0.0f) flags |= kBodyDamped;
  return flags;
}

}  // namespace

float weightOfShapes(const World& world, uint32_t body) {
  Whole whole;
  sumShapes(world, body, whole);
  return whole.weight;
}

const BodyMass& currentMass(World& world, uint32_t body) {
  BodyMass& mass = world.masses[body];
  uint16_t& flags = world.headers[body].flags;
  if ((flags & kMassStale) == 0) return mass;
  flags &= ~(kMassStale | kBodyRound | kBodyUpright | kPartlyLocked | kBodyDamped | kContinuous);
  const BodySettings& settings = world.bodySettings[body];
  mass = kBlank<BodyMass>;
  weigh(world, body, mass);
  Vec3 axis = kZero;
  const bool round = measure(world, body, mass, axis);
  mass.maxAngularSpeed = kHuge;
  mass.freeTurn = kMaxTurn;
  mass.inertiaScale = Vec3(1.0f);
  if (settings.type != BodyType::Dynamic) return mass;

  flags |= invert(settings, round, mass);
  mass.gravityScale = settings.gravityScale;
  if (world.bodies[body].jointCount == 0) mass.freeTurn = round ? kMaxBallTurn : 0.0f;
  if (isRoundAbout(world, body, mass.center, axis)) mass.spinAxis = axis;
  mass.maxAngularSpeed = minOf(settings.maxAngularSpeed, kHuge);
  mass.sleepSpeed = settings.sleepSpeed;
  return mass;
}

Mat3 inertiaFactor(const World& world, uint32_t body) {
  const BodyMass& mass = world.masses[body];
  Mat3 factor = toMatrix(world.poses[body].rotation * mass.principalAxes);
  if ((world.headers[body].flags & kPartlyLocked) == 0) {
    for (int axis = 0; axis < 3; ++axis) factor[axis] *= at(mass.inertiaScale, axis);
    return factor;
  }
  // The inverse of the inertia within the free axes, by its own principal directions.
  // A zero moment stands for one too large to turn.
  const Mat3 frame = factor;
  const float most = maxOf(largest(mass.inertia), 1e-24f);
  Vec3 moments = mass.inertia / most;
  for (int axis = 0; axis < 3; ++axis)
    at(moments, axis) = at(moments, axis) > 0.0f ? at(moments, axis) : 1e10f;
  const auto entry = [&](Vec3 u, Vec3 v) { return dot(unrotate(frame, u), moments * unrotate(frame, v)); };
  const uint32_t free = ~world.bodySettings[body].locks >> 3 & 7;
  const Vec3 u = alongAxis(__builtin_ctz(free), 1.0f),
             v = alongAxis(__builtin_ctz((free & (free - 1)) | 8), 1.0f);
  float cosine = 1.0f, sine = 0.0f;
  diagonalTurn(entry(u, u), entry(u, v), entry(v, v), cosine, sine);
  factor = {cosine * u + sine * v, cosine * v - sine * u, kZero};
  for (int axis = 0; axis < 2; ++axis) {
    const float moment = entry(factor[axis], factor[axis]);
    factor[axis] *= moment > 0.0f && moment < 1e6f ? 1.0f / sqrtOf(maxOf(moment * most, 1e-24f)) : 0.0f;
  }
  return factor;
}

}  // namespace scree
