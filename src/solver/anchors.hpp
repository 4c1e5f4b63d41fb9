#pragma once

#include "solver/wrench.hpp"

// For kernels that need no wrench for each row. Side 0 is left out where it is `stillBody` in every lane, as
// the ground under a wheel mostly is.
namespace scree {

SCREE_INLINE void addTo(const Side& side, SolverBodyField field, const Vec3x4& change) {
  const Vec4x4 changes = transpose(change.x, change.y, change.z, change.z);
  side.targets[0]->*field += changes.x;
  side.targets[1]->*field += changes.y;
  side.targets[2]->*field += changes.z;
  side.targets[3]->*field += changes.w;
}

/// How side 1 moves against side 0 at the anchors, by one vector of the bodies and the angular one that
/// follows it.
SCREE_INLINE AnchorVectors motionAtAnchors(const SidedBatch& batch, SolverBodyField linear) {
  AnchorVectors motion{};
  SCREE_UNROLL
  for (int s = 0; s < 2; ++s) {
    if (s == 0 && !batch.bothMove) continue;
    const Side& side = batch.sides[s];
    const auto vectorsAt = [&](int offset) {
      return gatherFrom(batch.bodies(s), [&](const SolverBody& body) { return &(body.*linear) + offset; })
          .xyz();
    };
    const Vec3x4 spin = rotate(side.invInertiaRoot, vectorsAt(1));
    motion.angular = spin - motion.angular;
    motion.linear = vectorsAt(0) + cross(spin, side.arm) - motion.linear;
  }
  return motion;
}

/// Gives the bodies a linear impulse at the anchors, and an angular one.
SCREE_INLINE void pushAtAnchors(const SidedBatch& batch, const AnchorVectors& impulse) {
  SCREE_UNROLL
  for (int s = 0; s < 2; ++s) {
    if (s == 0 && !batch.bothMove) continue;
    const Side& side = batch.sides[s];
    addTo(side, &SolverBody::linearVelocity, impulse.linear * side.inverseMass);
    addTo(
        side, &SolverBody::angularVelocity,
        unrotate(side.invInertiaRoot, cross(side.arm, impulse.linear) + impulse.angular) * side.inertiaScale);
  }
}

/// Gives the bodies of one side an angular impulse, in one of their angular vectors.
SCREE_INLINE void turnSide(const Side& side, const Vec3x4& impulse, SolverBodyField angular) {
  addTo(side, angular, unrotate(side.invInertiaRoot, impulse) * side.inertiaScale);
}

}  // namespace scree
