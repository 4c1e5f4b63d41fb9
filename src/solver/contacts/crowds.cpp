#include "solver/contacts/contacts.hpp"
#include "solver/kernels.hpp"

// Bodies that are placed inside each other are a crowd. The usual push adds up along a row of them, and one
// relax pass cannot take all its speed back, so the outermost would be shot away. A crowd is therefore parted
// by split impulses: the contacts are solved once more from rest, and the velocities that gives only move the
// bodies.
namespace scree {
namespace {

constexpr int kIterations = 6;
/// The share of an overlap that one step takes away, and the overlap that is left to the contacts, in m.
constexpr float kCorrection = 0.5f;
constexpr float kAllowedDepth = kSlop;

/// Readies the batches to be solved from rest, and returns the least separation of two dynamic bodies.
float restart(Batches batches, float biasRate) {
  Float4 deepest{};
  for (BatchHeader& header : batches) {
    auto& batch = static_cast<ContactBatch&>(header);
    batch.biasRate = biasRate;
    batch.massScale = splat(1.0f);
    batch.leastBias = -gather<&Manifold::maxPushSpeed>(batch.manifolds);
    for (int i = 0; i < batch.pointCount(); ++i) {
      NormalRow& point = batch.points()[i];
      if (batch.bothDynamic) deepest = minOf(deepest, keep(point.mass > 0.0f, point.separation));
      point.separation += kAllowedDepth;
      point.impulse = Float4{};
    }
  }
  return smallest(deepest);
}

}  // namespace

bool separateCrowd(BodyRange range, Batches batches, const Step& step) {
  for (const BatchHeader& batch : batches) {
    if (!isContactKernel(batch.kernel)) return false;
  }
  Step whole{};
  whole.inverseH = 1.0f / step.dt;
  if (!(restart(batches, kCorrection * minOf(whole.inverseH, 60.0f)) < -0.5f * kCrowdDepth)) return false;
  SolverBody* const end = range.bodies + range.count;
  // The substeps are over, so two of their fields are free to hold the real velocities meanwhile.
  for (SolverBody* body = range.bodies; body != end; ++body) {
    body->externalLinear = body->linearVelocity;
    body->unconstrainedAngular = body->angularVelocity;
    body->linearVelocity = body->angularVelocity = Float4{};
  }
  for (int i = 0; i < kIterations; ++i) iterateBatches(batches, whole, Pass::Solve);
  for (SolverBody* body = range.bodies; body != end; ++body) {
    const float time = step.dt * kMaxPushSpeed / maxOf(kMaxPushSpeed, length(toVec3(body->linearVelocity)));
    body->deltaPosition += body->linearVelocity * time;
    body->deltaRotation += body->angularVelocity * time;
    body->linearVelocity = body->externalLinear;
    body->angularVelocity = body->unconstrainedAngular;
  }
  return true;
}

}  // namespace scree
