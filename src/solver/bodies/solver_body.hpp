#pragma once

#include "math/gather.hpp"

namespace scree {

/// An awake body during one step, in three cache lines. Most passes over contacts touch only the first.
///
/// Every angular quantity here is scaled by the root of the inertia. With the world's inverse inertia written
/// as I⁻¹ = L Lᵀ, the solver holds u, where ω = L u. The angular Jacobian r × n of a constraint row then
/// becomes the one vector j = Lᵀ (r × n), which does three jobs:
///
///   the row's speed gains j · u      an impulse λ adds λ j to u      the row's inverse mass gains j · j
///
/// A kinematic body has L = 1, and no constraint writes to it.
struct SolverBody {
  Float4 linearVelocity, angularVelocity;
  /// By world axis. The fourth number is L, if that is a plain number.
  Float4 inverseMass;
  /// Since the step began.
  Float4 deltaPosition, deltaRotation;

  /// The velocities of this substep before any constraint acted. What the constraints have added by its end
  /// is their whole impulse, so adding that difference again warm starts the next substep with no pass over
  /// them.
  Float4 unconstrainedLinear, unconstrainedAngular;
  /// What gravity, forces and torques add to the velocities in one substep. The fourth number is the factor
  /// that damping applies in one substep.
  Float4 externalLinear;
  union {
    Float4 externalAngular;
    /// From the middle of the last substep on: sums over its contacts, for `BodyStrain`. With a contact's
    /// force F, the depth δ that F gives at the scene's own substep, and the radius ρ of a flat contact: Σ F,
    /// Σ F δ,  Σ F δ / ρ².
    Float4 strain;
  };

  /// The columns of L. The fourth number of each is the inverse mass along that world axis.
  Float4 invInertiaRoot[3];

  /// L u, from the scaled axes to the world's. The fourth number is meaningless.
  [[nodiscard]] SCREE_INLINE Float4 unscaled(Float4 u) const {
    return invInertiaRoot[0] * splatLane<0>(u) + invInertiaRoot[1] * splatLane<1>(u) +
           invInertiaRoot[2] * splatLane<2>(u);
  }
};

/// Stands for a side that does not move. Nothing writes to it.
inline SolverBody stillBody;

using SolverBodyField = Float4 SolverBody::*;

/// Adds to one vector of four bodies. Lanes that repeat a body hold the same change, which it gets once.
SCREE_INLINE void addToBodies(SolverBody* const (&bodies)[4], SolverBodyField field, const Vec3x4& change) {
  const Vec4x4 changes = transpose(change.x, change.y, change.z, change.z);
  Float4 &a = bodies[0]->*field, &b = bodies[1]->*field, &c = bodies[2]->*field, &d = bodies[3]->*field;
  const Vec4x4 sums{a + changes.x, b + changes.y, c + changes.z, d + changes.w};
  a = sums.x;
  b = sums.y;
  c = sums.z;
  d = sums.w;
}

/// Of four bodies.
struct InverseMasses {
  Mat3x4 invInertiaRoot;
  /// By world axis.
  Vec3x4 inverseMass;
};

SCREE_INLINE InverseMasses gatherInverseMasses(SolverBody* const (&bodies)[4]) {
  const Vec4x4 x = gatherFrom(bodies, [](const SolverBody& body) { return &body.invInertiaRoot[0]; });
  const Vec4x4 y = gatherFrom(bodies, [](const SolverBody& body) { return &body.invInertiaRoot[1]; });
  const Vec4x4 z = gatherFrom(bodies, [](const SolverBody& body) { return &body.invInertiaRoot[2]; });
  return {{x.xyz(), y.xyz(), z.xyz()}, {x.w, y.w, z.w}};
}

}  // namespace scree
