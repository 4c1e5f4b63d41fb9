#include "solver/joints/basic_batch.hpp"

namespace scree {
namespace {

/// A symmetric matrix over the equality rows.
struct Symmetric {
  Float4 diagonal[kEqualityRows], belowDiagonal[kEntriesBelow];
};

/// Finds one side's angular Jacobians and their warm start correction, and their products with each other,
/// which are that side's angular part of K.
SCREE_INLINE void lineariseSide(BasicBatch& batch, int s, Symmetric& products) {
  const JointSide& side = batch.sides[s];
  const Mat3x4& root = side.invInertiaRoot;
  // For the world axis e, component k of the scaled r × e is e · (column k of the root × r).
  const Vec3x4 x = cross(root.x, side.arm), y = cross(root.y, side.arm), z = cross(root.z, side.arm);
  const Vec3x4 jacobians[kEqualityRows] = {{x.x, y.x, z.x},
                                           {x.y, y.y, z.y},
                                           {x.z, y.z, z.z},
                                           unrotate(root, batch.axes.y),
                                           unrotate(root, batch.axes.z)};
  Vec3x4 correction{};
  SCREE_UNROLL
  for (int i = 0; i < kEqualityRows; ++i) {
    correction += (jacobians[i] - batch.angularJacobians[s][i]) * batch.impulses[i];
    batch.angularJacobians[s][i] = jacobians[i];
    products.diagonal[i] = dot(jacobians[i], jacobians[i]);
    SCREE_UNROLL
    for (int j = 0; j < i; ++j) products.belowDiagonal[below(i, j)] = dot(jacobians[i], jacobians[j]);
  }
  batch.correction.angular[s] = correction;
}

// Finds the errors C, the Jacobians and the factors of K at the present frames. With p an anchor, r its arm,
// q the relative rotation, and y and z the axes of side 0:
//
//   point   C = p₁ − p₀                                       Ċ = v₁ + ω₁ × r₁ − v₀ − ω₀ × r₀
//   swing   C = 2 (q.y q.w − q.x q.z, q.z q.w + q.x q.y)      Ċ = (y, z) · (ω₁ − ω₀)
//
// The swing is what is left of q once the turn about x is taken out.
void linearise(BasicBatch& batch) {
  batch.axes = toMatrix(batch.sides[0].frame);
  const Vec4x4 q = batch.rotation = relativeRotation(batch);
  batch.errors[0] = batch.gap.x;
  batch.errors[1] = batch.gap.y;
  batch.errors[2] = batch.gap.z;
  batch.errors[3] = 2.0f * (q.y * q.w - q.x * q.z);
  batch.errors[4] = 2.0f * (q.z * q.w + q.x * q.y);

  Symmetric products[2];
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) lineariseSide(batch, s, products[s]);

  // Side 0's weights are negative, so subtracting them adds.
  const Vec3x4 inverseMass = batch.sides[1].inverseMass - batch.sides[0].inverseMass;
  const Float4 scale0 = batch.sides[0].inertiaScale, scale1 = batch.sides[1].inertiaScale;
  const Float4 linear[kEqualityRows] = {inverseMass.x, inverseMass.y, inverseMass.z, Float4{}, Float4{}};
  // L D Lᵀ, row by row: Lᵢⱼ Dⱼ = Kᵢⱼ − Σₖ Lᵢₖ Dₖ Lⱼₖ, and Dᵢ = Kᵢᵢ − Σⱼ Lᵢⱼ² Dⱼ.
  Float4 lower[kEntriesBelow], inversePivots[kEqualityRows];
  SCREE_UNROLL
  for (int i = 0; i < kEqualityRows; ++i) {
    const Float4 diagonal = products[1].diagonal[i] * scale1 - products[0].diagonal[i] * scale0 + linear[i];
    Float4 pivot = diagonal, lowerTimesPivot[kEqualityRows];
    SCREE_UNROLL
    for (int j = 0; j < i; ++j) {
      const int entry = below(i, j);
      lowerTimesPivot[j] =
          products[1].belowDiagonal[entry] * scale1 - products[0].belowDiagonal[entry] * scale0;
      SCREE_UNROLL
      for (int k = 0; k < j; ++k) lowerTimesPivot[j] -= lowerTimesPivot[k] * lower[below(j, k)];
      batch.lower[entry] = lower[entry] = lowerTimesPivot[j] * inversePivots[j];
      pivot -= lowerTimesPivot[j] * lower[entry];
    }
    const Mask4 hasRow = i < 3 ? batch.hasPoint : batch.hasSwing;
    batch.inversePivots[i] = inversePivots[i] = keep(hasRow & (pivot > kLeastPivot * diagonal), 1.0f / pivot);
  }
  if (batch.hasAxial) lineariseAxialRow(batch);
}

// One iteration. For the equality rows, with k their entries of K against the axial row:
//
//   Δλ = −K⁻¹ (massScale (Ċ + biasRate C) + k Δλ_axial) − impulseScale λ
//
// V8 puts arithmetic off until a store needs it, and spills all that was loaded meanwhile. So each row's
// result goes to memory as soon as it can.
void iterate(BasicBatch& batch, const Softness& softness, const Step& step) {
  Float4 speeds[2][kEqualityRows + 1];
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const Vec3x4* jacobians = batch.angularJacobians[s];
    const Vec3x4 angular = gather<&SolverBody::angularVelocity>(batch.bodies(s)).xyz();
    speeds[s][3] = dot(jacobians[3], angular);
    speeds[s][4] = dot(jacobians[4], angular);
    const Vec3x4 linear = gather<&SolverBody::linearVelocity>(batch.bodies(s)).xyz();
    speeds[s][0] = dot(jacobians[0], angular) + linear.x;
    speeds[s][1] = dot(jacobians[1], angular) + linear.y;
    speeds[s][2] = dot(jacobians[2], angular) + linear.z;
    if (batch.hasAxial)
      speeds[s][kAxialRow] = dot(jacobians[kAxialRow], angular) + dot(batch.axial.direction, linear);
  }

  // Forward substitution, through L and D.
  const Float4 massScale = splat(softness.massScale), biasRate = splat(softness.biasRate);
  Float4 eliminated[kEqualityRows], solution[kEqualityRows], axialChange{};
  SCREE_UNROLL
  for (int i = 0; i < kEqualityRows; ++i) {
    Float4 speed = massScale * (speeds[1][i] - speeds[0][i] + biasRate * batch.errors[i]);
    SCREE_UNROLL
    for (int j = 0; j < i; ++j) speed -= batch.lower[below(i, j)] * eliminated[j];
    eliminated[i] = speed;
    solution[i] = speed * batch.inversePivots[i];
  }
  if (batch.hasAxial) {
    axialChange =
        solveAxialRow(batch, speeds[1][kAxialRow] - speeds[0][kAxialRow], eliminated, softness, step);
    SCREE_UNROLL
    for (int i = 0; i < kEqualityRows; ++i) solution[i] += batch.axial.lower[i] * axialChange;
  }

  // Back substitution, through Lᵀ.
  const Float4 impulseScale = 1.0f - massScale;
  Float4 changes[kEqualityRows];
  SCREE_UNROLL
  for (int j = kEqualityRows - 1; j >= 0; --j) {
    SCREE_UNROLL
    for (int i = j + 1; i < kEqualityRows; ++i) solution[j] -= batch.lower[below(i, j)] * solution[i];
    changes[j] = -(solution[j] + impulseScale * batch.impulses[j]);
    batch.impulses[j] += changes[j];
  }

  Vec3x4 linear{changes[0], changes[1], changes[2]};
  if (batch.hasAxial) linear += batch.axial.direction * axialChange;
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const JointSide& side = batch.sides[s];
    addTo(side.targets, &SolverBody::linearVelocity, linear * side.inverseMass);
    const Vec3x4* jacobians = batch.angularJacobians[s];
    Vec3x4 angular = jacobians[0] * changes[0] + jacobians[1] * changes[1] + jacobians[2] * changes[2] +
                     jacobians[3] * changes[3] + jacobians[4] * changes[4];
    if (batch.hasAxial) angular += jacobians[kAxialRow] * axialChange;
    addTo(side.targets, &SolverBody::angularVelocity, angular * side.inertiaScale);
  }
}

}  // namespace

void prepare(BasicBatch& batch, const World& world, const Step& step) {
  load(batch, world, step);
  linearise(batch);
  // The linear Jacobians of the point rows are the world's axes, and never need a correction after this.
  batch.correction.linear += Vec3x4{batch.impulses[0], batch.impulses[1], batch.impulses[2]};
  applyToBodies(batch, batch.correction);
}

void solve(BasicBatch& batch, const Step& step) {
  if (batch.hasAxial) batch.axial.substepPosition = batch.axial.position;
  iterate(batch, step.joint, step);
}

void relax(BasicBatch& batch, const Step& step) {
  followBodies(batch);
  linearise(batch);
  if (!step.isLastSubstep()) correctWarmStart(batch, batch.correction, batch.hasAxial);
  iterate(batch, kRigid, step);
  SCREE_UNROLL
  for (int i = 0; i < kEqualityRows; ++i) batch.stepImpulses[i] += batch.impulses[i];
  if (batch.hasAxial) batch.stepImpulses[kAxialRow] += batch.axial.impulse();
  if (step.isLastSubstep()) store(batch, step);
}

}  // namespace scree
