#pragma once

#include "solver/bodies/body_range.hpp"
#include "solver/contacts/contact_batch.hpp"

// What a batch of contacts needs beside the two passes of a substep, whichever its kernel.
namespace scree {

/// Bodies that close faster than this strike each other, in m/s.
inline constexpr float kImpactSpeed = 1.0f;

/// Fills the batch from its manifolds, and warm starts it. Returns whether a lane may bounce in this step.
bool prepareContacts(ContactBatch& batch, const World& world, const Step& step);
/// Writes the forces and separations back to the manifolds, and adds to the bodies' strain.
void storeContacts(ContactBatch& batch, const Step& step);

/// Before a substep: makes the points that would strike within it rebound. Returns whether any did. In a
/// later round, bounces have displaced bodies: every contact's separation is brought up to date, and strikes
/// get fewer passes. Strikes at one moment are solved together, and with the static contacts that hold up a
/// struck body. With `inTurn`, a batch of strikes between dynamic bodies is solved by itself.
bool bounceBatches(Batches batches, const Step& step, bool isLaterRound, bool inTurn);

/// After the last substep: moves overlapping bodies apart, and gives them no speed. It leaves the batches
/// spent. Returns whether any two are still deep inside each other.
/// `range` includes the kinematic copies.
bool separateCrowd(BodyRange range, Batches batches, const Step& step);

// For a batch that `hasExtras`.

void prepareExtras(ContactBatch& batch, const World& world, const Step& step);
/// Of static contacts, once their friction is chosen.
void limitPushes(ContactBatch& batch, const World& world, const Step& step);
/// At the end of its relax pass.
void resistRolling(ContactBatch& batch);

/// What a motion of the bodies does at the contacts, for code that runs too seldom to have a form for each
/// kernel.
struct ContactMotion {
  /// Along the normal, at each point.
  Float4 normal[kMaxPoints];
  /// Across it, at the centre of friction.
  Vec3x4 slip;
};

/// For the bodies' field `linear`, and the angular one that follows it.
ContactMotion motionOf(ContactBatch& batch, SolverBodyField linear);
/// With the velocities of this substep before its constraints.
inline ContactMotion unconstrainedMotionOf(ContactBatch& batch) {
  return motionOf(batch, &SolverBody::unconstrainedLinear);
}
/// What gravity and forces add to that in one substep.
inline ContactMotion externalMotionOf(ContactBatch& batch) {
  return motionOf(batch, &SolverBody::externalLinear);
}
/// The fastest that a point of each lane closes.
Float4 approachSpeedOf(ContactBatch& batch);

/// Static friction holds until the surfaces slip, as they did or did not when the step began.
void chooseFriction(ContactBatch& batch);
/// The warm start makes a light body under a heavy one a spring, which would throw back a load that lands on
/// it. So the contact that is struck forgets a share of its impulse in each substep, which makes it the
/// damper that just stops the rebound: about 4 √(m / M).
void dampImpacts(ContactBatch& batch);

}  // namespace scree
