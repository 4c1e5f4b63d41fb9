#include "solver/wrench.hpp"

namespace scree {
namespace {

/// In bytes, from the start of a `SolverBody`.
SCREE_INLINE size_t offsetOf(SolverBodyField field, const SolverBody& body) {
  return reinterpret_cast<const char*>(&(body.*field)) - reinterpret_cast<const char*>(&body);
}

SCREE_INLINE const void* const* recordsOf(SolverBody* const (&bodies)[4]) {
  return reinterpret_cast<const void* const*>(bodies);
}

/// Adds to the vector `offset` bytes into four bodies. The call takes its parts in registers.
[[gnu::noinline]] void addTo(SolverBody* const (&bodies)[4], size_t offset, Float4 x, Float4 y, Float4 z) {
  const Vec4x4 changes = transpose(x, y, z, z);
  const auto vectorOf = [&](int lane) -> Float4& {
    return *reinterpret_cast<Float4*>(reinterpret_cast<char*>(bodies[lane]) + offset);
  };
  vectorOf(0) += changes.x;
  vectorOf(1) += changes.y;
  vectorOf(2) += changes.z;
  vectorOf(3) += changes.w;
}

}  // namespace

[[gnu::noinline]] Vec4x4 gatherAt(const void* const* records, size_t offset) {
  const auto load = [&](int lane) { return load4(static_cast<const char*>(records[lane]) + offset); };
  return transpose(load(0), load(1), load(2), load(3));
}

[[gnu::noinline]] void addScaled(Wrench& sum, const Wrench& wrench, Float4 scale) {
  for (int i = 0; i < Wrench::kParts; ++i) sum.part(i) += wrench.part(i) * scale;
}

void SidedBatch::loadSides(const Float4 (&massScales)[2]) {
  sink.linearVelocity = sink.angularVelocity = sink.unconstrainedLinear = sink.unconstrainedAngular =
      Float4{};
  inverseMasses[0] = Vec3x4{};
  for (int s = 0; s < 2; ++s) {
    Side& side = sides[s];
    const float sign = s == 0 ? -1.0f : 1.0f;
    const uint32_t moved = laneBits(massScales[s] + side.inertiaScale > 0.0f);
    SCREE_UNROLL
    for (int lane = 0; lane < 4; ++lane) {
      const bool repeats = lane > 0 && joints[lane] == joints[0];
      side.targets[lane] = ((moved >> lane) & 1) != 0 && !repeats ? bodies(s)[lane] : &sink;
    }
    SCREE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Vec4x4 column =
          gatherAt(recordsOf(bodies(s)), offsetof(SolverBody, invInertiaRoot) + axis * sizeof(Float4));
      (&side.invInertiaRoot.x)[axis] = column.xyz();
      at(side.inverseMass, axis) = column.w * massScales[s] * sign;
      at(inverseMasses[0], axis) += column.w * massScales[s];
      at(inverseMasses[1 + s], axis) = side.inertiaScale;
    }
    side.inertiaScale *= sign;
  }
}

void SidedBatch::findMoments(Wrench& wrench) const {
  for (int s = 0; s < 2; ++s)
    wrench.moments[s] = unrotate(sides[s].invInertiaRoot, cross(sides[s].arm, wrench.force) + wrench.torque);
}

Float4 SidedBatch::coupling(const Wrench& a, const Wrench& b) const {
  Float4 sum{};
  for (int i = 0; i < Wrench::kJacobianParts; ++i) sum += dot(a.part(i) * inverseMasses[i], b.part(i));
  return sum;
}

void SidedBatch::apply(const Wrench& impulse, SolverBodyField linear) const {
  const size_t offset = offsetOf(linear, sink);
  for (int s = 0; s < 2; ++s) {
    const Side& side = sides[s];
    const Vec3x4 velocity = impulse.force * side.inverseMass;
    addTo(side.targets, offset, velocity.x, velocity.y, velocity.z);
    const Vec3x4 spin = impulse.moments[s] * side.inertiaScale;
    addTo(side.targets, offset + sizeof(Float4), spin.x, spin.y, spin.z);
  }
}

RowPass::RowPass(const SidedBatch& batch) : batch(batch) {
  Vec3x4 linears[2];
  for (int s = 0; s < 2; ++s) {
    linears[s] = gatherAt(recordsOf(batch.bodies(s)), offsetof(SolverBody, linearVelocity)).xyz();
    motion.moments[s] = gatherAt(recordsOf(batch.bodies(s)), offsetof(SolverBody, angularVelocity)).xyz() *
                        splat(s == 0 ? -1.0f : 1.0f);
  }
  motion.force = linears[1] - linears[0];
}

Float4 RowPass::along(const Wrench& row) const {
  Float4 sum{};
  for (int i = 0; i < Wrench::kJacobianParts; ++i) sum += dot(row.part(i), motion.part(i));
  return sum;
}

void RowPass::add(const Wrench& row, Float4 amount) {
  addScaled(impulse, row, amount);
  for (int i = 0; i < Wrench::kJacobianParts; ++i)
    motion.part(i) += row.part(i) * batch.inverseMasses[i] * amount;
}

}  // namespace scree
