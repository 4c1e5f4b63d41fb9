#include "solver/joints/point_batch.hpp"

namespace scree {
namespace {

/// How often an iteration goes over the rows. They are nearly independent, so few rounds converge.
constexpr int kRounds = 2;

}  // namespace

Vec3x4 lineariseCones(PointBatch& batch, const Vec3x4& diagonal) {
  ConeRows& cone = batch.cone;
  ConeRows::AngleRow& twist = cone.rows[ConeRows::kTwist];
  const SwingTwist angles = splitRotation(batch.rotation, 0.5f * (twist.min + twist.max));
  const Vec3x4& impulses = batch.impulses[1];
  twist.position = angles.angles[0];
  twist.axis = angles.jacobians[0];
  twist.impulse = impulses.x;

  // The gradient of the ellipse's equation, times a² b² / 2.
  const Float4 gradientY = angles.angles[1] * cone.squaredSwingZ,
               gradientZ = angles.angles[2] * cone.squaredSwingY;
  const Float4 length = sqrtOf(gradientY * gradientY + gradientZ * gradientZ);
  const Mask4 hasNormal = length > 1e-15f;
  const Float4 scale = keep(hasNormal, 1.0f / length);
  Float4 y = cone.normalY = select(hasNormal, gradientY * scale, splat(1.0f)),
         z = cone.normalZ = gradientZ * scale;
  SCREE_KEEP_LOOP
  for (int i = ConeRows::kNormal; i <= ConeRows::kTangent; ++i) {
    ConeRows::AngleRow& row = cone.rows[i];
    row.position = y * angles.angles[1] + z * angles.angles[2];
    row.axis = angles.jacobians[1] * y + angles.jacobians[2] * z;
    row.impulse = y * impulses.y + z * impulses.z;
    row.max = sqrtOf(cone.squaredSwingY * y * y + cone.squaredSwingZ * z * z);
    row.min = -row.max;
    y = -cone.normalZ;
    z = cone.normalY;
  }

  Vec3x4 total = batch.impulses[2] + batch.impulses[3];
  SCREE_KEEP_LOOP
  for (ConeRows::AngleRow& row : cone.rows) {
    row.response = batch.schur * row.axis;
    const Float4 pivot = dot(row.axis, row.response);
    row.mass = keep(pivot > kLeastPivot * dot(row.axis, row.axis * diagonal) + 1e-30f, 1.0f / pivot);
    row.impulse = keep(row.mass > 0.0f, row.impulse);
    total += row.axis * row.impulse;
  }
  return total;
}

Vec3x4 solveCones(PointBatch& batch, Vec3x4 spin, const Softness& softness, const Step& step) {
  ConeRows& cone = batch.cone;
  Limits limits[ConeRows::kRowCount];
  SCREE_KEEP_LOOP
  for (int i = 0; i < ConeRows::kRowCount; ++i)
    limits[i] = hardLimits(cone.rows[i].position, cone.rows[i].min, cone.rows[i].max, softness, step);
  Vec3x4 total{};
  SCREE_KEEP_LOOP
  for (int round = 0; round < kRounds; ++round) {
    if (batch.hasMotor[ConeRows::kDrive] || batch.hasMotor[ConeRows::kFriction])
      solveSpinMotors(batch, limits, spin, total);
    SCREE_KEEP_LOOP
    for (int i = 0; i < ConeRows::kRowCount; ++i) {
      ConeRows::AngleRow& row = cone.rows[i];
      const Float4 impulse = limits[i].impulse(row.impulse - row.mass * dot(row.axis, spin), row.mass);
      const Float4 change = impulse - row.impulse;
      row.impulse = impulse;
      spin += row.response * change;
      total += row.axis * change;
    }
  }
  // The cone's two impulses are kept as one vector, which stays as it is while the normal turns.
  const Float4 normal = cone.rows[ConeRows::kNormal].impulse, tangent = cone.rows[ConeRows::kTangent].impulse;
  batch.impulses[1] = {cone.rows[ConeRows::kTwist].impulse, normal * cone.normalY - tangent * cone.normalZ,
                       normal * cone.normalZ + tangent * cone.normalY};
  return total;
}

}  // namespace scree
