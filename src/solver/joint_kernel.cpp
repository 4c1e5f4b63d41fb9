#include "solver/joint_kernel.hpp"

#include "dynamics/mass.hpp"
#include "math/functions.hpp"

// A joint is a few rows, solved together and exactly by an L D Lᵀ factorisation:
//
//   rows     0-2               3-4            5                 6
//   ball     anchors, x y z
//   fixed    anchors           turn, y and z  turn, x
//   hinge    anchors           turn, y and z  limits, about x   motor
//   spring   0: its bounds
//
// The rigid rows come first. Eliminating them leaves the bounds and the motor with the mass that they really
// have to move, so those need no more passes to converge than the rest.
namespace scree {
namespace {

/// A row whose pivot falls below this share of its own inverse mass repeats others, or is locked, and is left out.
constexpr float kLeastPivot = 1e-6f;
constexpr float kFarBound = 1e9f;

struct Side {
  /// In world axes, when the step began.
  Vec4x4 frame;
  Vec3x4 arm;
  Mat3x4 factor;
  /// With the joint's scales, and zero unless the side is dynamic.
  Vec3x4 inverseMass;
  Float4 inertiaScale;
  /// Lanes that are dynamic, a bit each.
  uint32_t writable;
};

struct Line {
  Vec3x4 levers[2];
  Float4 error, inversePivot, impulse, stepImpulse;
};

struct JointRow : RowHeader {
  Side sides[2];
  /// From the first anchor to the second, when the step began.
  Vec3x4 gap;
  /// Of the first frame now. A spring has its direction in `x`.
  Mat3x4 axes;
  int rigidCount, lineCount;
  Line lines[kJointRows];
  /// Below the diagonal L, and on it what elimination left. Above it, the entries as they were.
  Float4 matrix[kJointRows][kJointRows];
  /// A hinge's angle or a spring's length, now and at the last pass with bias.
  Float4 position, solvedPosition;
  Float4 lower, upper;
  /// Of soft bounds: the share of an error corrected per second, and what the spring adds to the inverse mass.
  Float4 springRate, springGive;
  Float4 motorSpeed, gearRatio, motorMin, motorMax;

  [[nodiscard]] bool is(JointType type) const { return kernel == kJointKernel + static_cast<int>(type); }
  [[nodiscard]] SolverBody* const (&bodies(int side) const)[4] { return side == 0 ? bodiesA : bodiesB; }
};

struct Velocities {
  Vec3x4 linear[2], angular[2];
};

[[gnu::noinline]] void gatherInto(SolverBody* const (&bodies)[4], size_t offset, Vec3x4& lanes) {
  lanes = gatherAt(bodies, offset).xyz();
}

[[gnu::noinline]] void scatterFrom(SolverBody* const (&bodies)[4], uint32_t writable, size_t offset, const Vec3x4& lanes) {
  const Vec4x4 rows = transpose(lanes.x, lanes.y, lanes.z, lanes.z);
  if ((writable & 1) != 0) store4(reinterpret_cast<char*>(bodies[0]) + offset, rows.x);
  if ((writable & 2) != 0) store4(reinterpret_cast<char*>(bodies[1]) + offset, rows.y);
  if ((writable & 4) != 0) store4(reinterpret_cast<char*>(bodies[2]) + offset, rows.z);
  if ((writable & 8) != 0) store4(reinterpret_cast<char*>(bodies[3]) + offset, rows.w);
}

SCREE_INLINE Vec3x4 linearPart(const JointRow& row, const Float4* impulses) {
  return row.is(JointType::Spring) ? row.axes.x * impulses[0] : Vec3x4{impulses[0], impulses[1], impulses[2]};
}

/// An impulse on the second side: the linear one, and each side's scaled angular one.
struct Impulse {
  Vec3x4 linear, angular[2];
};

SCREE_INLINE Impulse sumOf(const JointRow& row, const Float4* impulses) {
  Impulse sum{linearPart(row, impulses), {}};
#pragma GCC unroll 1
  for (int i = 0; i < row.lineCount; ++i) {
    sum.angular[0] += row.lines[i].levers[0] * impulses[i];
    sum.angular[1] += row.lines[i].levers[1] * impulses[i];
  }
  return sum;
}

[[gnu::noinline]] void heldImpulse(const JointRow& row, Impulse& sum) {
  Float4 impulses[kJointRows];
  for (uint32_t i = 0; i < kJointRows; ++i) impulses[i] = row.lines[i].impulse;
  sum = sumOf(row, impulses);
}

/// Adds an impulse to the pair of vectors at `offset` in the bodies: their velocity and spin, or the free ones.
[[gnu::noinline]] void apply(const JointRow& row, const Impulse& impulse, size_t offset) {
#pragma GCC unroll 1
  for (int s = 0; s < 2; ++s) {
    const Side& side = row.sides[s];
    const Float4 sign = splat(s == 0 ? -1.0f : 1.0f);
    scatterFrom(row.bodies(s), side.writable, offset,
                gatherAt(row.bodies(s), offset).xyz() + impulse.linear * side.inverseMass * sign);
    scatterFrom(row.bodies(s), side.writable, offset + 16,
                gatherAt(row.bodies(s), offset + 16).xyz() + impulse.angular[s] * (side.inertiaScale * sign));
  }
}

SCREE_INLINE Vec3x4 rotate(const Vec4x4& q, const Vec3x4& v) {
  const Vec3x4 twice = cross(q.xyz(), v + v);
  return v + twice * q.w + cross(q.xyz(), twice);
}

void factorise(JointRow& row) {
  const int count = row.lineCount;
  for (int i = 0; i < count; ++i) {
    const Vec3x4 a = row.lines[i].levers[0] * row.sides[0].inertiaScale, b = row.lines[i].levers[1] * row.sides[1].inertiaScale;
#pragma GCC unroll 1
    for (int j = 0; j <= i; ++j) {
      row.matrix[i][j] = row.matrix[j][i] = dot(a, row.lines[j].levers[0]) + dot(b, row.lines[j].levers[1]);
    }
  }
  const Vec3x4 inverseMass = row.sides[0].inverseMass + row.sides[1].inverseMass;
  if (row.is(JointType::Spring)) {
    row.matrix[0][0] += dot(row.axes.x, row.axes.x * inverseMass);
  } else {
    row.matrix[0][0] += inverseMass.x;
    row.matrix[1][1] += inverseMass.y;
    row.matrix[2][2] += inverseMass.z;
  }
  Float4 least[kJointRows];
#pragma GCC unroll 1
  for (int j = 0; j < count; ++j) least[j] = kLeastPivot * row.matrix[j][j] + 1e-30f;
  for (int j = 0; j < count; ++j) {
    Line& line = row.lines[j];
    const Mask4 free = row.matrix[j][j] > least[j];
    line.inversePivot = keep(free, 1.0f / row.matrix[j][j]);
    line.impulse = keep(free, line.impulse);
    for (int i = count - 1; i > j && j < row.rigidCount; --i) {
      const Float4 scale = row.matrix[i][j] * line.inversePivot;
#pragma GCC unroll 1
      for (int k = j + 1; k <= i; ++k) row.matrix[i][k] -= scale * row.matrix[k][j];
      row.matrix[i][j] = scale;
    }
  }
}

/// Finds the levers, errors and matrix at the bodies' poses: those that the step began with, unless `moved`.
void update(JointRow& row, bool moved, bool wantsAngle) {
  Vec4x4 frames[2];
  Vec3x4 arms[2], gap = row.gap;
#pragma GCC unroll 1
  for (int s = 0; s < 2; ++s) {
    const Side& side = row.sides[s];
    frames[s] = side.frame;
    arms[s] = side.arm;
    if (!moved) continue;
    const Vec3x4 angle = rotate(side.factor, gather<&SolverBody::turn>(row.bodies(s)).xyz());
    const Vec4x4 turn = turned({Float4{}, Float4{}, Float4{}, splat(1.0f)}, angle);
    frames[s] = compose(turn, side.frame);
    arms[s] = rotate(turn, side.arm);
    gap += (gather<&SolverBody::shift>(row.bodies(s)).xyz() + (arms[s] - side.arm)) * splat(s == 0 ? -1.0f : 1.0f);
  }
  Line* lines = row.lines;
  if (row.is(JointType::Spring)) {
    row.position = sqrtOf(dot(gap, gap));
    row.axes.x = gap * keep(row.position > 1e-9f, 1.0f / row.position);
    for (int s = 0; s < 2; ++s) lines[0].levers[s] = unrotate(row.sides[s].factor, cross(arms[s], row.axes.x));
    factorise(row);
    return;
  }
  row.axes = toMatrix(frames[0]);
  lines[0].error = gap.x;
  lines[1].error = gap.y;
  lines[2].error = gap.z;
#pragma GCC unroll 1
  for (int s = 0; s < 2; ++s) {
    const Mat3x4& factor = row.sides[s].factor;
    // Column k of L meets r × e as e · (L_k × r).
    const Vec3x4 x = cross(factor.x, arms[s]), y = cross(factor.y, arms[s]), z = cross(factor.z, arms[s]);
    lines[0].levers[s] = {x.x, y.x, z.x};
    lines[1].levers[s] = {x.y, y.y, z.y};
    lines[2].levers[s] = {x.z, y.z, z.z};
    if (row.lineCount > 3) {
      lines[3].levers[s] = unrotate(factor, row.axes.y);
      lines[4].levers[s] = unrotate(factor, row.axes.z);
    }
    if (row.lineCount > 5) lines[5].levers[s] = lines[6].levers[s] = unrotate(factor, row.axes.x);
  }
  if (row.lineCount > 3) {
    const Vec4x4 q = compose({-frames[0].x, -frames[0].y, -frames[0].z, frames[0].w}, frames[1]);
    if (row.is(JointType::Fixed)) {
      const Float4 scale = select(q.w < 0.0f, splat(-2.0f), splat(2.0f));
      lines[3].error = q.y * scale;
      lines[4].error = q.z * scale;
      lines[5].error = q.x * scale;
    } else {
      // The swing that is left once the turn about x is taken out.
      lines[3].error = 2.0f * (q.y * q.w - q.x * q.z);
      lines[4].error = 2.0f * (q.z * q.w + q.x * q.y);
      lines[6].levers[1] = lines[6].levers[1] * row.gearRatio;
      if (wantsAngle || row.lineCount > 5) {
        const Float4 angle = 2.0f * arcTangent(q.x, q.w);
        // Adding and taking away 1.5 x 2^23 rounds to a whole number.
        const Float4 turns = ((row.position - angle) * (0.5f / kPi) + 12582912.0f) - 12582912.0f;
        row.position = angle + 2.0f * kPi * turns;
      }
    }
  }
  factorise(row);
}

/// The impulse that one bound wants in all. `error` is positive above it.
SCREE_INLINE Float4 boundImpulse(const JointRow& row, const Line& line, Float4 speed, Float4 error, Mask4 beyond,
                                 const Softness& softness, const Step& step) {
  const Mask4 soft = row.springGive > 0.0f;
  const Float4 rate = select(soft, row.springRate, select(beyond, splat(softness.rate), splat(step.inverseH)));
  const Float4 share = select(soft, keep(beyond, 1.0f / (1.0f + row.springGive * line.inversePivot)),
                              select(beyond, splat(softness.share), splat(1.0f)));
  return share * (line.impulse - line.inversePivot * (speed + rate * error));
}

/// Solves the motor, then the bounds, given their speeds once the rigid rows hold.
void solveOpenLines(JointRow& row, Float4* speeds, Float4* changes, const Softness& softness, const Step& step) {
  const int bounds = row.rigidCount;
  if (row.lineCount > bounds + 1) {
    const Line& motor = row.lines[6];
    // It asks for no speed that would pass a hard limit, since a strong one would win against the limit's softness.
    const auto speedTo = [&](Float4 room, Mask4 beyond) {
      return speeds[6] - speeds[5] + room * select(beyond, splat(softness.rate), splat(step.inverseH));
    };
    const Float4 allowed = clampOf(row.motorSpeed, speedTo(row.lower - row.position, row.position < row.lower),
                                   speedTo(row.upper - row.position, row.position > row.upper));
    const Float4 target = select(row.springGive > 0.0f, row.motorSpeed, allowed);
    changes[6] = clampOf(motor.impulse - motor.inversePivot * (speeds[6] - target), row.motorMin, row.motorMax) -
                 motor.impulse;
    speeds[5] += row.matrix[6][5] * changes[6];
  }
  // A spring looks one substep ahead from where the substep began, in both passes, or it would be damped twice.
  const Line& line = row.lines[bounds];
  const Float4 position = select(row.springGive > 0.0f, row.solvedPosition, row.position);
  const Mask4 pinned = row.lower == row.upper;
  const Float4 up = boundImpulse(row, line, speeds[bounds], position - row.lower, pinned | (position < row.lower), softness, step);
  const Float4 down = boundImpulse(row, line, speeds[bounds], position - row.upper, pinned | (position > row.upper), softness, step);
  changes[bounds] = maxOf(Float4{}, up) + minOf(Float4{}, down) - line.impulse;
}

void solve(JointRow& row, const Softness& softness, const Step& step) {
  const int rigid = row.rigidCount, count = row.lineCount;
  Velocities now;
  for (int s = 0; s < 2; ++s) {
    gatherInto(row.bodies(s), offsetof(SolverBody, velocity), now.linear[s]);
    gatherInto(row.bodies(s), offsetof(SolverBody, spin), now.angular[s]);
  }
  Float4 speeds[kJointRows], changes[kJointRows];
#pragma GCC unroll 1
  for (int i = 0; i < count; ++i) {
    speeds[i] = dot(row.lines[i].levers[1], now.angular[1]) - dot(row.lines[i].levers[0], now.angular[0]);
  }
  const Vec3x4 relative = now.linear[1] - now.linear[0];
  if (row.is(JointType::Spring)) {
    speeds[0] += dot(row.axes.x, relative);
  } else {
    speeds[0] += relative.x;
    speeds[1] += relative.y;
    speeds[2] += relative.z;
  }
  const Float4 slack = splat(1.0f - softness.share), share = splat(softness.share), rate = splat(softness.rate);
  for (int i = 0; i < count; ++i) {
    Float4 speed = speeds[i];
    if (i < rigid) {
      speed = share * (speed + rate * row.lines[i].error);
    } else {
#pragma GCC unroll 1
      for (int j = 0; j < rigid; ++j) speed -= row.matrix[j][i] * slack * row.lines[j].impulse;
    }
#pragma GCC unroll 1
    for (int j = 0; j < i && j < rigid; ++j) speed -= row.matrix[i][j] * speeds[j];
    speeds[i] = speed;
  }
  if (count > rigid) solveOpenLines(row, speeds, changes, softness, step);
  for (int j = rigid - 1; j >= 0; --j) {
    Float4 change = -speeds[j] * row.lines[j].inversePivot;
#pragma GCC unroll 1
    for (int i = j + 1; i < count; ++i) change -= row.matrix[i][j] * changes[i];
    changes[j] = change;
  }
#pragma GCC unroll 1
  for (int i = 0; i < count; ++i) {
    if (i < rigid) changes[i] -= slack * row.lines[i].impulse;
    row.lines[i].impulse += changes[i];
  }
  const Impulse impulse = sumOf(row, changes);
#pragma GCC unroll 1
  for (int s = 0; s < 2; ++s) {
    const Side& side = row.sides[s];
    const Float4 sign = splat(s == 0 ? -1.0f : 1.0f);
    scatterFrom(row.bodies(s), side.writable, offsetof(SolverBody, velocity), now.linear[s] + impulse.linear * side.inverseMass * sign);
    scatterFrom(row.bodies(s), side.writable, offsetof(SolverBody, spin), now.angular[s] + impulse.angular[s] * (side.inertiaScale * sign));
  }
}

/// Fills one side of a row, and returns where its bodies' origins are and how far from those the anchors.
void prepareSide(JointRow& row, int s, const World& world, Vec3x4& origin, Vec3x4& reach) {
  Side& side = row.sides[s];
  const BodyPose* poses[4];
  const BodyMass* masses[4];
  Float4 massScale{};
  side.writable = 0;
  for (int lane = 0; lane < 4; ++lane) {
    const Joint& joint = *row.joints[lane];
    const uint32_t body = world.pairs[joint.pair].bodies[s];
    const bool dynamic = world.states[body].type == BodyType::Dynamic;
    poses[lane] = &world.poses[body];
    masses[lane] = &world.masses[body];
    side.writable |= (dynamic ? 1u : 0u) << lane;
    massScale[lane] = dynamic ? joint.settings.inverseMassScales[s] : 0.0f;
    side.inertiaScale[lane] = dynamic ? joint.settings.inverseInertiaScales[s] : 0.0f;
  }
  const size_t frame = offsetof(Joint, settings) + offsetof(JointSettings, frames) + s * sizeof(Transform);
  const Vec4x4 rotation = gatherAt(poses, offsetof(BodyPose, rotation));
  const Mat3x4 axes = toMatrix(rotation);
  const Vec3x4 anchor = gatherAt(row.joints, frame).xyz();
  origin = gatherAt(poses, 0).xyz();
  reach = rotate(axes, anchor);
  side.arm = rotate(axes, anchor - gatherAt(masses, offsetof(BodyMass, center)).xyz());
  side.frame = compose(rotation, gatherAt(row.joints, frame + offsetof(Transform, rotation)));
  const Masses solver = gatherMasses(row.bodies(s));
  side.factor = solver.factor;
  side.inverseMass = solver.inverseMass * massScale;
}

/// Returns whether the lane has bounds or a motor.
bool prepareLane(JointRow& row, int lane, const Step& step) {
  const Joint& joint = *row.joints[lane];
  const JointSettings& settings = joint.settings;
  row.position[lane] = joint.angle;
  row.lower[lane] = maxOf(settings.lower, -kFarBound);
  row.upper[lane] = minOf(settings.upper, kFarBound);
  const float resistance = settings.damping + step.h * settings.stiffness;
  row.springRate[lane] = resistance > 1e-20f ? settings.stiffness / resistance : 0.0f;
  row.springGive[lane] = resistance > 0.0f ? step.inverseH / maxOf(resistance, 1e-20f) : 0.0f;
  const float most = minOf(settings.maxMotorTorque, kHuge) * step.h;
  row.motorSpeed[lane] = clampOf(settings.motorSpeed, -1e4f, 1e4f);
  row.gearRatio[lane] = settings.gearRatio;
  row.motorMin[lane] = settings.freeSpin != 0 && settings.motorSpeed >= 0.0f ? 0.0f : -most;
  row.motorMax[lane] = settings.freeSpin != 0 && settings.motorSpeed <= 0.0f ? 0.0f : most;
  return most > 0.0f || settings.lower > -kFarBound || settings.upper < kFarBound;
}

void store(const JointRow& row, const Step& step) {
  const Line* lines = row.lines;
  const Float4 rate = splat(1.0f / step.dt);
  const Float4 totals[3] = {lines[0].stepImpulse, lines[1].stepImpulse, lines[2].stepImpulse};
  const Vec3x4 force = linearPart(row, totals) * rate;
  Vec3x4 torque{};
  if (row.lineCount > 3) {
    torque = rotate(row.axes, {lines[5].stepImpulse + lines[6].stepImpulse, lines[3].stepImpulse, lines[4].stepImpulse}) * rate;
  }
  // An overflow is forgotten, so that it does not come back with the warm start.
  const auto kept = [&](int i) { return keep(absOf(lines[i].impulse) < kHuge, snapped(lines[i].impulse, 1e-15f)); };
  const auto finite = [](Float4 x) { return keep(absOf(x) < kHuge, x); };
  static_assert(offsetof(Joint, force) == offsetof(Joint, angle) + 4 && offsetof(Joint, impulses) == offsetof(Joint, angle) + 28);
  const size_t first = offsetof(Joint, angle);
  scatterAt(row.joints, first, {finite(row.position), finite(force.x), finite(force.y), finite(force.z)});
  scatterAt(row.joints, first + 16, {finite(torque.x), finite(torque.y), finite(torque.z), kept(0)});
  scatterAt(row.joints, first + 32, {kept(1), kept(2), kept(3), kept(4)});
  scatterAt(row.joints, first + 40, {kept(3), kept(4), kept(5), kept(6)});
}

}  // namespace

uint32_t jointRowBytes() { return sizeof(JointRow); }

void prepareJoints(RowHeader& header, const World& world, const Step& step) {
  auto& row = static_cast<JointRow&>(header);
  Vec3x4 origins[2], reaches[2];
#pragma GCC unroll 1
  for (int s = 0; s < 2; ++s) prepareSide(row, s, world, origins[s], reaches[s]);
  row.gap = (origins[1] - origins[0]) + (reaches[1] - reaches[0]);
  bool open = false;
#pragma GCC unroll 1
  for (int lane = 0; lane < 4; ++lane) open = prepareLane(row, lane, step) || open;
  constexpr int kRigidCounts[] = {6, 3, 5, 0};
  row.rigidCount = kRigidCounts[row.kernel - kJointKernel];
  row.lineCount = row.is(JointType::Spring) ? 1 : row.rigidCount + (open && row.is(JointType::Hinge) ? 2 : 0);
#pragma GCC unroll 1
  for (int i = 0; i < static_cast<int>(kJointRows); ++i) {
    const Float4 held{row.joints[0]->impulses[i], row.joints[1]->impulses[i], row.joints[2]->impulses[i], row.joints[3]->impulses[i]};
    row.lines[i].impulse = i < row.lineCount ? held : Float4{};
    row.lines[i].stepImpulse = Float4{};
  }
  row.lines[6].levers[1] = Vec3x4{};
  update(row, false, false);
  Impulse impulse;
  heldImpulse(row, impulse);
  apply(row, impulse, offsetof(SolverBody, velocity));
}

void solveJoints(RowHeader& header, const Step& step) {
  auto& row = static_cast<JointRow&>(header);
  row.solvedPosition = row.position;
  solve(row, step.joint, step);
}

void relaxJoints(RowHeader& header, const Step& step) {
  auto& row = static_cast<JointRow&>(header);
  const bool last = step.isLastSubstep();
  Impulse before, after;
  if (!last) heldImpulse(row, before);
  update(row, true, last);
  if (!last) {
    // The next substep repeats this one's impulse, which must act through the levers as they are now.
    heldImpulse(row, after);
    apply(row, {before.linear - after.linear, {before.angular[0] - after.angular[0], before.angular[1] - after.angular[1]}},
          offsetof(SolverBody, freeVelocity));
  }
  solve(row, {0.0f, 1.0f}, step);
  for (Line& line : row.lines) line.stepImpulse += line.impulse;
  if (last) store(row, step);
}

}  // namespace scree
