#pragma once

#include "solver/bodies/solver_body.hpp"
#include "world/world.hpp"

namespace scree {

/// Neighbours among the solver's bodies, with their indices in the world.
struct BodyRange {
  const uint32_t* indices;
  SolverBody* bodies;
  uint32_t count;

  /// Past its end the last body repeats.
  [[nodiscard]] SCREE_INLINE uint32_t indexAt(uint32_t at) const {
    return indices[at < count ? at : count - 1];
  }
};

/// Four bodies of a range, one to a lane. Lanes past its end repeat its last body.
struct FourBodies {
  uint32_t indices[4];
  SolverBody* solver[4];
  const BodyPose* poses[4];
  BodyMotion* motions[4];
  const BodyMass* masses[4];
  Mask4 flags;

  SCREE_INLINE FourBodies(World& world, BodyRange range, uint32_t first) {
    SCREE_UNROLL
    for (uint32_t lane = 0; lane < 4; ++lane) {
      const uint32_t at = first + lane < range.count ? first + lane : range.count - 1;
      const uint32_t body = indices[lane] = range.indices[at];
      solver[lane] = range.bodies + at;
      poses[lane] = &world.poses[body];
      motions[lane] = &world.motions[body];
      masses[lane] = &world.masses[body];
    }
    flags = Mask4{world.headers[indices[0]].flags, world.headers[indices[1]].flags,
                  world.headers[indices[2]].flags, world.headers[indices[3]].flags};
  }

  /// A bit for each lane whose body has the flag.
  [[nodiscard]] SCREE_INLINE uint32_t lanesWith(BodyFlag flag) const {
    return laneBits((flags & int32_t{flag}) != 0);
  }
};

}  // namespace scree
