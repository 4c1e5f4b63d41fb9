#pragma once

#include "dynamics/world.hpp"

// What the solver works on during one step.
//
// Spins are scaled. With the inverse inertia written as L Lᵀ, the solver holds u where ω = L u. A lever r × n
// then becomes the one vector Lᵀ (r × n), which both measures a contact's speed and takes its impulse, and
// whose square is its share of the inverse mass. A kinematic body has L = 1 and is never written to.
namespace scree {

// For the loop that follows. Unrolling most would only add to the download; the joints' small matrices need
// it.
#ifdef __clang__
#define SCREE_KEEP_LOOP _Pragma("nounroll")
#define SCREE_UNROLL _Pragma("unroll")
#else
#define SCREE_KEEP_LOOP
#define SCREE_UNROLL
#endif

/// An awake body, in three cache lines. The passes over contacts touch only the first.
struct SolverBody {
  Float4 velocity, spin;
  /// Since the step began. Until positions first advance they hold the velocity and spin that the step began
  /// with.
  Float4 shift, turn;

  /// The velocity and spin of this substep before any constraint acted. What the constraints have added by
  /// its end is their whole impulse, so adding that again warm starts the next substep with no pass over
  /// them.
  Float4 freeVelocity, freeSpin;
  /// What a substep adds, with the factor of its damping in the last lane.
  Float4 push, twist;

  /// The columns of L, with the inverse mass along one world axis in each one's last lane.
  Float4 factor[3];
  Float4 unused;
};

/// A spring and damper, as the share of a rigid row's impulse that it gives.
struct Softness {
  /// The share of an error that is corrected, per second.
  float rate;
  float share;
};

struct Step {
  float dt, h, inverseH;
  /// Scales the last step's impulses to this step's substeps.
  float warmth;
  uint32_t substeps;
  /// Which substep is under way.
  uint32_t substep;
  /// For general and central contacts between two dynamic bodies, for those with one, and for joints.
  Softness general, central, support, joint;

  [[nodiscard]] bool isLastSubstep() const { return substep + 1 == substeps; }
};

/// Four constraints that share no dynamic body, one to a lane. The kernel's data follows. Where there are
/// fewer than four the first is repeated: its lanes compute the same numbers and write them to the same
/// place.
struct alignas(16) RowHeader {
  union {
    SolverBody* bodiesA[4];
    /// In a row whose first sides cannot be pushed: their motion, or null if they stand still.
    const BodyMotion* carriers[4];
  };
  SolverBody* bodiesB[4];
  union {
    Manifold* manifolds[4];
    Joint* joints[4];
  };
  /// To the next row, in units of 16 bytes.
  uint16_t size;
  uint8_t kernel;
  bool twoSided;
  /// How often a pass goes over the points. Only the general kernel asks.
  uint8_t rounds;
  bool bouncy;
  /// Some lane's bodies can turn. Only the central kernel asks.
  bool spins;

  [[nodiscard]] SCREE_INLINE SolverBody* const (&bodies(int side) const)[4] {
    return side == 0 ? bodiesA : bodiesB;
  }
};

/// A run of rows.
struct Rows {
  Float4 *first, *last;

  struct Cursor {
    Float4* at;

    SCREE_INLINE RowHeader& operator*() const { return *reinterpret_cast<RowHeader*>(at); }
    SCREE_INLINE void operator++() { at += (**this).size; }
    SCREE_INLINE bool operator!=(const Cursor& other) const { return at != other.at; }
  };
  [[nodiscard]] SCREE_INLINE Cursor begin() const { return {first}; }
  [[nodiscard]] SCREE_INLINE Cursor end() const { return {last}; }
};

using Field = Float4 SolverBody::*;

template <Field Member>
SCREE_INLINE Vec4x4 gather(SolverBody* const (&bodies)[4]) {
  return transpose(bodies[0]->*Member, bodies[1]->*Member, bodies[2]->*Member, bodies[3]->*Member);
}

/// The last lane of each is left meaningless.
template <Field Member>
SCREE_INLINE void scatter(SolverBody* const (&bodies)[4], const Vec3x4& v) {
  const Float4 low = shuffle<0, 4, 1, 5>(v.x, v.y), high = shuffle<2, 6, 3, 7>(v.x, v.y);
  bodies[0]->*Member = shuffle<0, 1, 4, 5>(low, v.z);
  bodies[1]->*Member = shuffle<2, 3, 6, 7>(low, shuffle<0, 0, 1, 1>(v.z, v.z));
  bodies[2]->*Member = shuffle<0, 1, 6, 7>(high, v.z);
  bodies[3]->*Member = shuffle<2, 3, 6, 7>(high, shuffle<2, 2, 3, 3>(v.z, v.z));
}

struct Masses {
  Mat3x4 factor;
  Vec3x4 inverseMass;
};

SCREE_INLINE Masses gatherMasses(SolverBody* const (&b)[4]) {
  const Vec4x4 x = transpose(b[0]->factor[0], b[1]->factor[0], b[2]->factor[0], b[3]->factor[0]);
  const Vec4x4 y = transpose(b[0]->factor[1], b[1]->factor[1], b[2]->factor[1], b[3]->factor[1]);
  const Vec4x4 z = transpose(b[0]->factor[2], b[1]->factor[2], b[2]->factor[2], b[3]->factor[2]);
  return {{x.xyz(), y.xyz(), z.xyz()}, {x.w, y.w, z.w}};
}

/// The same 16 bytes, `offset` in, of four items.
template <class Item>
SCREE_INLINE Vec4x4 gatherAt(Item* const (&items)[4], size_t offset) {
  const auto row = [&](int lane) { return load4(reinterpret_cast<const char*>(items[lane]) + offset); };
  return transpose(row(0), row(1), row(2), row(3));
}

template <class Item>
SCREE_INLINE void scatterAt(Item* const (&items)[4], size_t offset, const Vec4x4& lanes) {
  const Vec4x4 rows = transpose(lanes.x, lanes.y, lanes.z, lanes.w);
  store4(reinterpret_cast<char*>(items[0]) + offset, rows.x);
  store4(reinterpret_cast<char*>(items[1]) + offset, rows.y);
  store4(reinterpret_cast<char*>(items[2]) + offset, rows.z);
  store4(reinterpret_cast<char*>(items[3]) + offset, rows.w);
}

/// The same two out of line, for where code size matters more.
void gatherRows(const void* const* items, size_t offset, Vec4x4& lanes);
void scatterRows(void* const* items, size_t offset, const Float4* lanes);

/// Wasm cannot flush denormals, which are very slow, so what decays is cut off first.
SCREE_INLINE Float4 snapped(Float4 x, float least) { return keep(absOf(x) > least, x); }
SCREE_INLINE Vec3x4 snapped(const Vec3x4& v, float least) {
  return {snapped(v.x, least), snapped(v.y, least), snapped(v.z, least)};
}

}  // namespace scree
