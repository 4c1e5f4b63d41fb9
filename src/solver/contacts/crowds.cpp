#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"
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

/// Readies the batches to be solved from rest, and returns the least separation.
float restart(Batches batches) {
  Float4 deepest{};
  for (BatchHeader& header : batches) {
    auto& batch = static_cast<ContactBatch&>(header);
    batch.massScale = splat(1.0f);
    batch.maxPushSpeed = gather<&Manifold::maxPushSpeed>(batch.manifolds);
    for (int i = 0; i < batch.pointCount(); ++i) {
      NormalRow& point = batch.points()[i];
      deepest = minOf(deepest, keep(point.mass > 0.0f, point.separation));
      point.separation += kAllowedDepth;
      point.impulse = Float4{};
    }
    if (batch.bothDynamic) continue;
    if (batch.kernel == kCentralKernel) {
      static_cast<CentralBatch&>(batch).surfaceVelocity = Vec3x4{};
    } else {
      std::memset(GeneralBatch::Parts(batch).surfaceSpeeds, 0,
                  GeneralBatch::rowsFor(batch.kernel) * sizeof(Float4));
    }
  }
  return smallest(deepest);
}

}  // namespace

bool separateCrowd(BodyRange range, Batches coloured, Batches staticContacts, const Step& step) {
  if (!(restart(coloured) < -0.5f * kCrowdDepth)) return false;
  restart(staticContacts);
  SolverBody* const end = range.bodies + range.count;
  // The substeps are over, so the unconstrained velocities are free to hold the real ones meanwhile.
  for (SolverBody* body = range.bodies; body != end; ++body) {
    body->unconstrainedLinear = body->linearVelocity;
    body->unconstrainedAngular = body->angularVelocity;
    body->linearVelocity = body->angularVelocity = Float4{};
  }
  Step whole = step;
  whole.inverseH = 1.0f / step.dt;
  whole.general = whole.central = whole.staticContact = {kCorrection * minOf(whole.inverseH, 60.0f), 1.0f};
  for (int i = 0; i < kIterations; ++i) {
    solveBatches<true>(coloured, whole);
    solveBatches<false>(staticContacts, whole);
  }
  for (SolverBody* body = range.bodies; body != end; ++body) {
    const float time = step.dt * kMaxPushSpeed / maxOf(kMaxPushSpeed, length(toVec3(body->linearVelocity)));
    body->deltaPosition += body->linearVelocity * time;
    body->deltaRotation += body->angularVelocity * time;
    body->linearVelocity = body->unconstrainedLinear;
    body->angularVelocity = body->unconstrainedAngular;
  }
  return true;
}

}  // namespace scree
