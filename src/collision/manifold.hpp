#pragma once

#include "core/memory.hpp"
#include "math/float4.hpp"

namespace scree {

inline constexpr uint32_t kMaxPoints = 4;

struct ContactPoint {
  /// On the second shape's surface.
  Float3 position;
  /// Along the normal, in m; negative where they overlap.
  float separation;
};

/// Where two shapes meet along one normal, which points from the first to the second.
struct Patch {
  Float3 normal;
  uint32_t count;
  ContactPoint points[kMaxPoints];
};

/// A patch with what the solver needs and remembers. In groups of 16 bytes, so that four load as lanes, and
/// with all that a contact of one point needs side by side.
struct alignas(16) Manifold {
  /// The same as `frictionImpulse`, of rolling resistance.
  Float3 rollingTorque;
  /// The solver notes it here for a contact with extras, and it means nothing between steps.
  uint32_t pair;
  /// From A's centre of mass to B's, when the points were found.
  Float3 offset;
  /// The pair's next manifold. Only pairs with a composite have more than one.
  uint32_t next;
  float friction, staticFriction, restitution, maxPushSpeed;
  /// Over the whole of the last step.
  float stepImpulses[kMaxPoints];
  /// For warm starting: the impulses on B of the last substep, over its length.
  float impulses[kMaxPoints];
  Float3 frictionImpulse;
  float twistImpulse;
  /// In world axes, from body B's centre of mass. The solver keeps the separations up to date.
  Patch patch;
};

/// Brings in the cache lines that a contact of one point lies in.
SCREE_INLINE void prefetchFirstPoint(const Manifold& manifold) {
  prefetch(&manifold.offset);
  prefetch(&manifold.impulses);
  prefetch(&manifold.patch.points);
}

}  // namespace scree
