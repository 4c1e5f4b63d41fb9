#include "solver/wrench.hpp"

// Side 0 is left out where it is `stillBody` in every lane, as the ground under a wheel mostly is.
namespace scree {
namespace {

SCREE_INLINE void addTo(const Side& side, SolverBodyField field, const Vec3x4& change) {
  const Vec4x4 changes = transpose(change.x, change.y, change.z, change.z);
  side.targets[0]->*field += changes.x;
  side.targets[1]->*field += changes.y;
  side.targets[2]->*field += changes.z;
  side.targets[3]->*field += changes.w;
}

}  // namespace

AnchorVectors SidedBatch::motionOf(SolverBodyField linear) const {
  AnchorVectors motion{};
  SCREE_KEEP_LOOP
  for (int s = bothMove ? 0 : 1; s < 2; ++s) {
    const Side& side = sides[s];
    const auto vectorsAt = [&](int offset) {
      return gatherFrom(bodies(s), [&](const SolverBody& body) { return &(body.*linear) + offset; }).xyz();
    };
    const Vec3x4 spin = rotate(side.invInertiaRoot, vectorsAt(1));
    motion.angular = spin - motion.angular;
    motion.linear = vectorsAt(0) + cross(spin, side.arm) - motion.linear;
  }
  return motion;
}

void SidedBatch::push(const AnchorVectors& impulse) const {
  SCREE_KEEP_LOOP
  for (int s = bothMove ? 0 : 1; s < 2; ++s) {
    const Side& side = sides[s];
    addTo(side, &SolverBody::linearVelocity, impulse.linear * side.inverseMass);
    addTo(
        side, &SolverBody::angularVelocity,
        unrotate(side.invInertiaRoot, cross(side.arm, impulse.linear) + impulse.angular) * side.inertiaScale);
  }
}

void SidedBatch::turn(int side, const Vec3x4& impulse, SolverBodyField angular) const {
  addTo(sides[side], angular, unrotate(sides[side].invInertiaRoot, impulse) * sides[side].inertiaScale);
}

}  // namespace scree
