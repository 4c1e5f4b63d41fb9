#include "dynamics/mass.hpp"

#include "dynamics/shapes.hpp"
#include "shapes/grid_cover.hpp"

namespace scree {
namespace {

/// The smallest principal moment, as a share of the largest: a needle still has a finite spin.
constexpr float kMinMomentShare = 1e-6f;

/// The cosine and sine of the turn, of at most 45°, that makes [[a, b], [b, c]] diagonal.
void diagonalTurn(float a, float b, float c, float& cosine, float& sine) {
  const float half = 0.5f * (a - c);
  const float tangent =
      b == 0.0f ? 0.0f : signOf(half) * b / (absOf(half) + sqrtOf(half * half + b * b) + 1e-30f);
  cosine = 1.0f / sqrtOf(1.0f + tangent * tangent);
  sine = tangent * cosine;
}

/// Jacobi's method: returns the axes along which `tensor` is diagonal, and its moments about them.
Quat principalAxesOf(const Mat3& tensor, Vec3& moments) {
  Quat axes = kIdentity;
  for (int round = 0;; ++round) {
    const Mat3 frame = toMatrix(axes);
    const auto entry = [&](int i, int j) { return dot(frame[i], rotate(tensor, frame[j])); };
    moments = {entry(0, 0), entry(1, 1), entry(2, 2)};
    const Vec3 products(entry(1, 2), entry(2, 0), entry(0, 1));
    const float most = largest(absOf(products));
    if (round == 24 || most <= 1e-6f * largest(moments)) return axes;
    const int axis = absOf(products.x) == most ? 0 : (absOf(products.y) == most ? 1 : 2);
    float cosine = 1.0f, sine = 0.0f;
    diagonalTurn(at(moments, (axis + 1) % 3), at(products, axis), at(moments, (axis + 2) % 3), cosine, sine);
    const Vec3 turn = alongAxis(axis, sine);
    axes = normalized(axes * Quat(1.0f + cosine, turn.x, turn.y, turn.z));
  }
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

/// Sets the mass, the centre and the principal moments.
void weigh(const World& world, uint32_t body, BodyMass& mass) {
  const BodySettings& settings = world.bodySettings[body];
  const uint32_t first = world.bodies[body].firstShape;
  float total = 0.0f;
  Vec3 centroid = kZero;
  for (uint32_t shape = first; shape != kNone; shape = world.placements[shape].next) {
    const ShapeSettings& part = world.shapes[shape].settings;
    MassProperties solid;
    const float weight = weightOf(world, shape, solid);
    total += weight;
    if (weight > 0.0f) centroid += (toWorld(part.local, solid.centroid) - centroid) * (weight / total);
  }
  mass.mass =
      clampOf(settings.mass > 0.0f ? settings.mass : (total > 1e-15f ? total : 1.0f), kMinMass, kMaxMass);
  mass.center = settings.hasCenterOfMass != 0 ? settings.centerOfMass : centroid;
  mass.inertia = settings.inertia;
  if (settings.hasInertia != 0) return;

  // Of one kilogram, about the centre of mass: the sum of share * (R I Rᵀ + |arm|² 1 - arm armᵀ).
  Mat3 tensor(0.0f);
  for (uint32_t shape = first; shape != kNone && total > 0.0f; shape = world.placements[shape].next) {
    const ShapeSettings& part = world.shapes[shape].settings;
    MassProperties solid;
    const float share = weightOf(world, shape, solid) / total;
    if (share == 0.0f) continue;
    const Vec3 arm = toWorld(part.local, solid.centroid) - mass.center;
    const Mat3 frame = toMatrix(isIsotropic(part.geometry) ? kIdentity : part.local.rotation);
    for (int i = 0; i < 3; ++i) {
      const Vec3 axis = alongAxis(i, 1.0f);
      tensor[i] += share * (rotate(frame, rotate(solid.inertia, unrotate(frame, axis))) +
                            cross(arm, cross(axis, arm)));
    }
  }
  Vec3 moments = kZero;
  mass.principalAxes = principalAxesOf(tensor, moments);
  const float most = largest(moments);
  mass.inertia = most > 1e-12f ? mass.mass * maxOf(moments, Vec3(kMinMomentShare * most))
                               : Vec3(settings.mass > 0.0f ? mass.mass : 1.0f);
}

/// Sets the reach and the thickness, and tells whether every shape is a sphere around the centre of mass.
bool measure(World& world, uint32_t body, BodyMass& mass) {
  bool round = true;
  float thickness = kHuge;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const ShapeSettings& settings = world.shapes[shape].settings;
    const Geometry& geometry = settings.geometry;
    const float arm = length(centerInBody(settings).position - mass.center);
    float reach = arm + outerRadius(viewOf(world, shape));
    if (isDynamicGrid(geometry)) {
      const Aabb bounds = localBoundsOf(viewOf(world, shape));
      reach = length(absOf(toLocal(settings.local, mass.center) - centerOf(bounds)) + halfOf(bounds));
    }
    if (isConvex(geometry) || isDynamicGrid(geometry)) thickness = minOf(thickness, thicknessOf(geometry));
    mass.reach = maxOf(mass.reach, reach);
    round = round && isIsotropic(geometry) && arm == 0.0f;
  }
  world.bodies[body].thickness = thickness;
  return round;
}

/// The axis through the centre of mass about which all its solid shapes are round, if one is a cylinder or a
/// cone. Else zero.
Vec3 spinAxisOf(const World& world, uint32_t body, const Vec3& center) {
  Vec3 axis = kZero;
  for (int pass = 0; pass < 2; ++pass) {
    for (uint32_t shape = world.bodies[body].firstShape; shape != kNone;
         shape = world.placements[shape].next) {
      const ShapeSettings& settings = world.shapes[shape].settings;
      const Geometry& geometry = settings.geometry;
      if (settings.isTrigger != 0) continue;
      if (!isAxisymmetric(geometry)) return kZero;
      const Vec3 own = rotate(settings.local.rotation, kUp), arm = settings.local.position - center;
      if (pass == 0 && !isRoundedBox(geometry)) axis = own;
      const bool leans = !isIsotropic(geometry) && length(cross(own, axis)) > 0.01f;
      if (pass == 1 && (leans || length(cross(arm, axis)) > 0.01f * outerRadius(geometry))) return kZero;
    }
  }
  return axis;
}

}  // namespace

float weightOfShapes(const World& world, uint32_t body) {
  float total = 0.0f;
  MassProperties solid;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next)
    total += weightOf(world, shape, solid);
  return total;
}

const BodyMass& currentMass(World& world, uint32_t body) {
  BodyMass& mass = world.masses[body];
  uint16_t& flags = world.headers[body].flags;
  if ((flags & kMassStale) == 0) return mass;
  flags &= ~(kMassStale | kBodyRound | kBodyUpright | kPartlyLocked | kBodyDamped | kContinuous);
  const BodySettings& settings = world.bodySettings[body];
  mass = {};
  weigh(world, body, mass);
  const bool round = measure(world, body, mass);
  mass.maxAngularSpeed = kHuge;
  mass.freeTurn = kMaxTurn;
  mass.inertiaScale = Vec3(1.0f);
  if (settings.type != BodyType::Dynamic) return mass;

  const uint32_t turnLocks = settings.locks >> 3;
  for (int axis = 0; axis < 3; ++axis) {
    const float moment = at(mass.inertia, axis);
    at(mass.inverseMass, axis) = ((settings.locks >> axis) & 1) != 0 ? 0.0f : 1.0f / mass.mass;
    at(mass.inertiaScale, axis) =
        moment > 0.0f && turnLocks != 7 ? 1.0f / sqrtOf(maxOf(moment, 1e-24f)) : 0.0f;
  }
  mass.gravityScale = settings.gravityScale;
  mass.freeTurn = world.bodies[body].jointCount > 0 ? kMaxTurn : (round ? kMaxBallTurn : 0.0f);
  mass.spinAxis = spinAxisOf(world, body, mass.center);
  mass.maxAngularSpeed = minOf(settings.maxAngularSpeed, kHuge);
  mass.sleepSpeed = settings.sleepSpeed;
  const Vec3 &scale = mass.inertiaScale, &inertia = mass.inertia;
  if (turnLocks == 0 && smallest(scale) > 0.0f) {
    // Real bodies obey the triangle inequality, which bounds the coefficients; moments by hand need not.
    const Vec3 squares = scale * scale;
    const Vec3 differences(inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y);
    mass.gyroscopic = clampOf(differences * squares, Vec3(-2.0f), Vec3(2.0f)) *
                      (Vec3(scale.y, scale.z, scale.x) / scale * Vec3(scale.z, scale.x, scale.y));
  }
  if (round && settings.locks == 0 && smallest(scale) == largest(scale)) flags |= kBodyRound;
  if ((settings.locks & 7) == 0 && largest(scale) == 0.0f) flags |= kBodyUpright;
  if (settings.continuous != 0) flags |= kContinuous;
  if (turnLocks != 0 && turnLocks != 7) flags |= kPartlyLocked;
  if (settings.linearDamping > 0.0f || settings.angularDamping > 0.0f) flags |= kBodyDamped;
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
  const auto entry = [&](const Vec3& u, const Vec3& v) {
    return dot(unrotate(frame, u), moments * unrotate(frame, v));
  };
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
