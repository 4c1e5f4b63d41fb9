#pragma once

#include "solver/bodies/solver_body.hpp"
#include "solver/step.hpp"
#include "world/world.hpp"

namespace scree {

/// A batch is four constraints that share no dynamic body, one to a SIMD lane. Its kernel's data follows this
/// header. Where there are fewer than four, the first is repeated: its lanes compute the same numbers and
/// write them to the same place.
struct alignas(16) BatchHeader {
  /// A side that is not dynamic is `stillBody`, or a copy of a kinematic body.
  SolverBody* bodiesA[4];
  SolverBody* bodiesB[4];
  union {
    Manifold* manifolds[4];
    Joint* joints[4];
    Wheel* wheels[4];
  };
  /// To the next batch, in units of 16 bytes.
  uint16_t size;
  uint8_t kernel;
  /// False for static contacts.
  bool bothDynamic;
  /// Of contacts: the batch ends with `ContactExtras`.
  bool hasExtras;
  /// Of contacts: some lane has restitution.
  bool hasRestitution;
  /// Of contacts: how often one pass goes over the points.
  uint8_t iterations;
  /// Some lane's first side moves, and for the central kernel, some lane has a body that can turn.
  bool bothMove, canRotate;
  /// Of contacts: that of their `Softness`.
  float biasRate;

  [[nodiscard]] SCREE_INLINE SolverBody* const (&bodies(int side) const)[4] {
    return side == 0 ? bodiesA : bodiesB;
  }
};

/// Batches that follow each other in memory.
struct Batches {
  Float4 *first, *last;

  struct Cursor {
    Float4* at;

    SCREE_INLINE BatchHeader& operator*() const { return *reinterpret_cast<BatchHeader*>(at); }
    SCREE_INLINE void operator++() { at += (**this).size; }
    SCREE_INLINE bool operator!=(const Cursor& other) const { return at != other.at; }
  };
  [[nodiscard]] SCREE_INLINE Cursor begin() const { return {first}; }
  [[nodiscard]] SCREE_INLINE Cursor end() const { return {last}; }
};

}  // namespace scree
