#include "solver/joints/joint_kernel.hpp"

#include "solver/joints/joint_row.hpp"

namespace scree {
namespace {

/// Adds to the vector at `offset` in four bodies.
SCREE_INLINE void addTo(SolverBody* const (&bodies)[4], size_t offset, const Vec3x4& change) {
  const Vec4x4 rows = transpose(change.x, change.y, change.z, change.z);
  const auto add = [&](int lane, Float4 row) {
    *reinterpret_cast<Float4*>(reinterpret_cast<char*>(bodies[lane]) + offset) += row;
  };
  add(0, rows.x);
  add(1, rows.y);
  add(2, rows.z);
  add(3, rows.w);
}

/// The quaternion of a rotation vector, by power series. They hold to 3 rad, so a longer one is cut: a
/// quaternion that is not of unit length would stretch the arms, and the next pass would feed on that.
SCREE_INLINE Vec4x4 rotationOf(const Vec3x4& whole) {
  const Float4 most = splat(1.75f);
  const Vec3x4 angle{clampOf(whole.x, -most, most), clampOf(whole.y, -most, most),
                     clampOf(whole.z, -most, most)};
  const Float4 squared = dot(angle, angle);
  const Vec3x4 axis =
      angle * (0.5f - squared * (1.0f / 48.0f - squared * (1.0f / 3840.0f - squared * (1.0f / 645120.0f))));
  return {axis.x, axis.y, axis.z,
          1.0f - squared * (0.125f - squared * (1.0f / 384.0f - squared * (1.0f / 46080.0f)))};
}

/// Moves the frames and arms along with the bodies.
SCREE_INLINE void follow(JointRow& row) {
  Vec3x4 gap = row.startGap;
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    JointSide& side = row.sides[s];
    const Vec4x4 turn =
        rotationOf(rotate(side.factor, gather<&SolverBody::deltaRotation>(row.bodies(s)).xyz()));
    side.frame = compose(turn, side.startFrame);
    const Vec3x4 twice = cross(turn.xyz(), side.startArm + side.startArm);
    const Vec3x4 swing = twice * turn.w + cross(turn.xyz(), twice);
    side.arm = side.startArm + swing;
    const Vec3x4 moved = gather<&SolverBody::deltaPosition>(row.bodies(s)).xyz() + swing;
    gap = s == 0 ? gap - moved : gap + moved;
  }
  row.gap = gap;
}

/// Finds the errors, the levers and the factorisation at the present frames.
void linearise(JointRow& row) {
  const Vec4x4& first = row.sides[0].frame;
  row.axes = toMatrix(first);
  const Vec4x4 q = row.turn = compose({-first.x, -first.y, -first.z, first.w}, row.sides[1].frame);
  row.errors[0] = row.gap.x;
  row.errors[1] = row.gap.y;
  row.errors[2] = row.gap.z;
  // The swing that is left once the turn about x is taken out.
  row.errors[3] = 2.0f * (q.y * q.w - q.x * q.z);
  row.errors[4] = 2.0f * (q.z * q.w + q.x * q.y);

  const Vec3x4 inverseMass = row.sides[1].inverseMass - row.sides[0].inverseMass;
  // Each side's levers squared: the diagonal, then the entries below it.
  Float4 squares[2][kRigidLines + below(kRigidLines, 0)];
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    JointSide& side = row.sides[s];
    // Column k of L meets r × e as e · (L_k × r).
    const Vec3x4 x = cross(side.factor.x, side.arm), y = cross(side.factor.y, side.arm),
                 z = cross(side.factor.z, side.arm);
    const Vec3x4 levers[kRigidLines] = {{x.x, y.x, z.x},
                                        {x.y, y.y, z.y},
                                        {x.z, y.z, z.z},
                                        unrotate(side.factor, row.axes.y),
                                        unrotate(side.factor, row.axes.z)};
    Vec3x4 owed{};
    SCREE_UNROLL
    for (int i = 0; i < kRigidLines; ++i) {
      owed += (levers[i] - side.levers[i]) * row.impulses[i];
      side.levers[i] = levers[i];
      squares[s][i] = dot(levers[i], levers[i]);
      SCREE_UNROLL
      for (int j = 0; j < i; ++j) squares[s][kRigidLines + below(i, j)] = dot(levers[i], levers[j]);
    }
    side.owed = owed;
  }

  const Float4 scaleA = row.sides[0].inertiaScale, scaleB = row.sides[1].inertiaScale;
  const Float4 linear[kRigidLines] = {inverseMass.x, inverseMass.y, inverseMass.z, Float4{}, Float4{}};
  Float4 lower[below(kRigidLines, 0)], inversePivots[kRigidLines];
  SCREE_UNROLL
  for (int i = 0; i < kRigidLines; ++i) {
    const Float4 own = squares[1][i] * scaleB - squares[0][i] * scaleA + linear[i];
    Float4 pivot = own, scaled[kRigidLines];
    SCREE_UNROLL
    for (int j = 0; j < i; ++j) {
      scaled[j] =
          squares[1][kRigidLines + below(i, j)] * scaleB - squares[0][kRigidLines + below(i, j)] * scaleA;
      SCREE_UNROLL
      for (int k = 0; k < j; ++k) scaled[j] -= scaled[k] * lower[below(j, k)];
      row.lower[below(i, j)] = lower[below(i, j)] = scaled[j] * inversePivots[j];
      pivot -= scaled[j] * lower[below(i, j)];
    }
    row.inversePivots[i] = inversePivots[i] =
        keep(row.holds[i / 3] & (pivot > kLeastPivot * own), 1.0f / pivot);
  }
  if (row.isOpen) updateOpenLine(row);
}

/// V8 puts arithmetic off until a store needs it, and spills all that was loaded meanwhile. So each line's
/// result goes to memory as soon as it can.
void solve(JointRow& row, const Softness& softness, const Step& step) {
  Float4 own[2][kRigidLines + 1];
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const Vec3x4* levers = row.sides[s].levers;
    const Vec3x4 spin = gather<&SolverBody::angularVelocity>(row.bodies(s)).xyz();
    own[s][3] = dot(levers[3], spin);
    own[s][4] = dot(levers[4], spin);
    const Vec3x4 velocity = gather<&SolverBody::linearVelocity>(row.bodies(s)).xyz();
    own[s][0] = dot(levers[0], spin) + velocity.x;
    own[s][1] = dot(levers[1], spin) + velocity.y;
    own[s][2] = dot(levers[2], spin) + velocity.z;
    if (row.isOpen) own[s][kOpenLine] = dot(levers[kOpenLine], spin) + dot(row.open.direction, velocity);
  }
  const Float4 share = splat(softness.massScale), rate = splat(softness.biasRate);
  Float4 eliminated[kRigidLines], changes[kRigidLines], openChange{};
  SCREE_UNROLL
  for (int i = 0; i < kRigidLines; ++i) {
    Float4 speed = share * (own[1][i] - own[0][i] + rate * row.errors[i]);
    SCREE_UNROLL
    for (int j = 0; j < i; ++j) speed -= row.lower[below(i, j)] * eliminated[j];
    eliminated[i] = speed;
    changes[i] = speed * row.inversePivots[i];
  }
  if (row.isOpen) {
    openChange = solveOpenLine(row, own[1][kOpenLine] - own[0][kOpenLine], eliminated, softness, step);
    SCREE_UNROLL
    for (int i = 0; i < kRigidLines; ++i) changes[i] += row.open.lower[i] * openChange;
  }
  const Float4 slack = 1.0f - share;
  // `changes` has the opposite sign.
  Float4 added[kRigidLines];
  SCREE_UNROLL
  for (int j = kRigidLines - 1; j >= 0; --j) {
    SCREE_UNROLL
    for (int i = j + 1; i < kRigidLines; ++i) changes[j] -= row.lower[below(i, j)] * changes[i];
    added[j] = -(changes[j] + slack * row.impulses[j]);
    row.impulses[j] += added[j];
  }
  Vec3x4 linear{added[0], added[1], added[2]};
  if (row.isOpen) linear += row.open.direction * openChange;
  SCREE_KEEP_LOOP
  for (const JointSide& side : row.sides) {
    addTo(side.targets, offsetof(SolverBody, linearVelocity), linear * side.inverseMass);
    const Vec3x4* levers = side.levers;
    Vec3x4 angular = levers[0] * added[0] + levers[1] * added[1] + levers[2] * added[2] +
                     levers[3] * added[3] + levers[4] * added[4];
    if (row.isOpen) angular += levers[kOpenLine] * openChange;
    addTo(side.targets, offsetof(SolverBody, angularVelocity), angular * side.inertiaScale);
  }
}

/// Adds `scale` times what the warm start lacks to the pair of vectors at `offset`: a velocity, then a spin.
[[gnu::noinline]] void payOwed(const JointRow& row, const Vec3x4* linear, size_t offset, float scale) {
  SCREE_KEEP_LOOP
  for (const JointSide& side : row.sides) {
    if (linear != nullptr) addTo(side.targets, offset, *linear * side.inverseMass * splat(scale));
    addTo(side.targets, offset + sizeof(Float4), side.owed * (side.inertiaScale * scale));
  }
}

}  // namespace

uint32_t jointRowBytes() { return sizeof(JointRow); }

void prepareJoints(BatchHeader& header, const World& world, const Step& step) {
  auto& row = static_cast<JointRow&>(header);
  // The levers start at zero, so the whole of the last step's impulse is owed.
  loadJoints(row, world, step);
  linearise(row);
  const Vec3x4 linear = row.open.owed + Vec3x4{row.impulses[0], row.impulses[1], row.impulses[2]};
  payOwed(row, &linear, offsetof(SolverBody, linearVelocity), 1.0f);
}

void solveJoints(BatchHeader& header, const Step& step) {
  auto& row = static_cast<JointRow&>(header);
  if (row.isOpen) row.open.solvedPosition = row.open.position;
  solve(row, step.joint, step);
}

void relaxJoints(BatchHeader& header, const Step& step) {
  auto& row = static_cast<JointRow&>(header);
  follow(row);
  linearise(row);
  // The next substep repeats this one's impulse, which must act through the levers as they are now.
  if (!step.isLastSubstep())
    payOwed(row, row.isOpen ? &row.open.owed : nullptr, offsetof(SolverBody, unconstrainedLinear), -1.0f);
  solve(row, {0.0f, 1.0f}, step);
  SCREE_UNROLL
  for (int i = 0; i < kRigidLines; ++i) row.stepImpulses[i] += row.impulses[i];
  if (row.isOpen) row.stepImpulses[kOpenLine] += row.open.boundImpulse + row.open.motorImpulse;
  if (step.isLastSubstep()) storeJoints(row, step);
}

}  // namespace scree
