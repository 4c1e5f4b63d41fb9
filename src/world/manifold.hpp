#pragma once

#include "collision/patch.hpp"
#include "core/constants.hpp"
#include "core/memory.hpp"

namespace scree {

struct ManifoldPoint {
  /// As in `ContactPoint`. The solver keeps the separation up to date.
  Float3 position;
  float separation;
  /// For warm starting: the impulse on B of the last substep, over its length.
  float impulse;
  /// Over the whole of the last step.
  float stepImpulse;
};

/// A patch with what the solver needs and remembers. Fields that load as four lanes are side by side.
struct alignas(16) Manifold {
  /// From A's centre of mass to B's, when the points were found.
  Float3 offset;
  /// The pair's next manifold, in `World::manifolds`. Only pairs with a composite have more than one.
  uint32_t next = kNone;
  float friction, staticFriction, restitution, maxPushSpeed;
  /// For warm starting, as `ManifoldPoint::impulse`.
  Float3 frictionImpulse;
  float twistImpulse;
  Float3 normal;
  uint32_t count;
  /// The solver notes it here for a contact with extras, and it means nothing between steps.
  uint32_t pair;
  /// In world axes, from body B's centre of mass.
  ManifoldPoint points[kMaxPoints];
  /// The same as `frictionImpulse`, of rolling resistance.
  Float3 rollingTorque;
};

/// The start of a `Manifold`, as far as its first point. Most contacts in a heap never need more.
struct alignas(16) ShortManifold {
  uint8_t bytes[sizeof(Manifold) - sizeof(Float3) - (kMaxPoints - 1) * sizeof(ManifoldPoint)];
};

/// Brings in the cache lines that a contact of one point lies in.
SCREE_INLINE void prefetchFirstPoint(const Manifold& manifold) {
  prefetch(&manifold.offset);
  prefetch(&manifold.count);
  prefetch(&manifold.points[0].stepImpulse);
}

}  // namespace scree
