#include "world/fields/layouts.hpp"

namespace scree {
namespace {

namespace pose {
using Record = BodyPose;
constexpr Field kFields[] = {
    SCREE_FIELD(1, position, Described, kPosition),
    SCREE_FIELD(2, rotation, Described, kUnitLength),
    SCREE_DERIVED(step),
};
}  // namespace pose

namespace previous_pose {
using Record = BodyPose;
constexpr Field kFields[] = {
    SCREE_FIELD(1, position, Described, kPosition),
    SCREE_FIELD(2, rotation, Described, kUnitLength),
    SCREE_FIELD(3, step, Reported, kAnyWhole),
};
}  // namespace previous_pose

namespace motion {
using Record = BodyMotion;
constexpr Field kFields[] = {
    SCREE_FIELD(1, linearVelocity, Described, kMagnitude),
    SCREE_FIELD(2, angularVelocity, Described, kMagnitude),
    SCREE_FIELD(3, force, Described, kMagnitude),
    SCREE_FIELD(4, torque, Described, kMagnitude),
    SCREE_FIELD(5, restTime, Cached, kNotNegative),
    SCREE_FIELD(6, travel, Cached, upTo(kHuge)),
    SCREE_DERIVED(unused0),
    SCREE_DERIVED(unused1),
};
}  // namespace motion

namespace strain {
using Record = BodyStrain;
constexpr Field kFields[] = {
    SCREE_FIELD(1, load, Cached, kFinite),
    SCREE_FIELD(2, sink, Cached, kFinite),
    SCREE_FIELD(3, tilt, Cached, kFinite),
    SCREE_FIELD(4, weight, Cached, kFinite),
    SCREE_FIELD(11, lift, Cached, kFinite),
    SCREE_FIELD(5, height, Cached, kFinite),
    SCREE_FIELD(6, speedSquared, Cached, kFinite),
    SCREE_FIELD(7, refinement, Cached, wholeUpTo(kMaxRefinement)),
    SCREE_FIELD(8, holdTime, Cached, upTo(kMaxStep)),
    SCREE_FIELD(12, jointStiffening, Cached, between(1.0f, kMaxRefinement)),
    SCREE_FIELD(9, crowdTime, Cached, upTo(kMaxStep)),
    SCREE_FIELD(10, restVelocity, Cached, kMagnitude),
};
}  // namespace strain

namespace header {
using Record = BodyHeader;
constexpr Field kFields[] = {
    SCREE_FIELD(1, awakeIndex, Described, kAnyWhole),
    SCREE_FIELD(2, flags, Described, flagBits(~kDerivedBodyFlags, ~kDerivedBodyFlags)),
    SCREE_FIELD(3, odometer, Cached, kAnyWhole),
    SCREE_DERIVED(colours),
    SCREE_DERIVED_AFTER(flags, 2),
};
}  // namespace header

namespace body {
using Record = Body;
constexpr Field kFields[] = {
    SCREE_FIELD(1, id, Described, kAnyWhole),
    SCREE_FIELD(2, target.position, Described, kPosition),
    SCREE_FIELD(3, target.rotation, Described, kUnitLength),
    SCREE_FIELD(4, ignoredShapeId, Described, kAnyWhole),
    SCREE_FIELD(5, limitsPush, Described, kBoolean),
    SCREE_FIELD(20, maxPushForce, Described, kNotNegative),
    SCREE_FIELD(6, firstEnd, Cached, kAnyWhole),
    SCREE_FIELD(7, listeners, Reported, kAnyWhole),
    SCREE_FIELD(40, reshaped, Cached, kBoolean),
    SCREE_DERIVED(firstShape),
    SCREE_DERIVED(lastShape),
    SCREE_DERIVED(jointCount),
    SCREE_DERIVED(thickness),
};
}  // namespace body

namespace exclusion {
using Record = Exclusion;
constexpr Field kFields[] = {
    SCREE_FIELD(1, body, Described, SCREE_INDEX(bodySlots, 0)),
    SCREE_FIELD(2, other, Described, SCREE_INDEX(bodySlots, 0)),
};
}  // namespace exclusion

namespace settings {
using Record = BodySettings;
constexpr Field kFields[] = {
    SCREE_FIELD(1, type, Described, wholeUpTo(BodyType::Dynamic)),
    SCREE_FIELD(2, enabled, Described, kBoolean),
    SCREE_FIELD(3, layer, Described, wholeUpTo(kLayerCount - 1)),
    SCREE_FIELD(4, mass, Described, upTo(kMaxMass)),
    SCREE_FIELD(5, hasInertia, Described, kBoolean),
    SCREE_FIELD(6, inertia, Described, upTo(kMaxMagnitude)),
    SCREE_FIELD(7, hasCenterOfMass, Described, kBoolean),
    SCREE_FIELD(8, centerOfMass, Described, within(kMaxSize)),
    SCREE_FIELD(9, linearDamping, Described, upTo(kMaxMagnitude)),
    SCREE_FIELD(10, angularDamping, Described, upTo(kMaxMagnitude)),
    SCREE_FIELD(11, gravityScale, Described, within(kMaxFactor)),
    SCREE_FIELD(12, locks, Described, wholeUpTo(63)),
    SCREE_FIELD(13, continuous, Described, kBoolean),
    SCREE_FIELD(14, sensesContacts, Described, kBoolean),
    SCREE_FIELD(15, maxAngularSpeed, Described, kNotNegative),
    SCREE_FIELD(16, maxDepenetrationSpeed, Described, kNotNegative),
    SCREE_FIELD(17, sleepSpeed, Described, kNotNegative),
};
}  // namespace settings

constexpr Field kIndexFields[] = {{0, 4, 1, Role::Cached, SCREE_INDEX(bodySlots, kOrFreed)}};

}  // namespace

const Layout kPoseLayout = layoutOf<BodyPose, pose::kFields>();
const Layout kPreviousPoseLayout = layoutOf<BodyPose, previous_pose::kFields>();
const Layout kMotionLayout = layoutOf<BodyMotion, motion::kFields>();
const Layout kStrainLayout = layoutOf<BodyStrain, strain::kFields>();
const Layout kHeaderLayout = layoutOf<BodyHeader, header::kFields>();
const Layout kBodyLayout = layoutOf<Body, body::kFields>();
const Layout kBodySettingsLayout = layoutOf<BodySettings, settings::kFields>();
const Layout kExclusionLayout = layoutOf<Exclusion, exclusion::kFields>();
const Layout kBodyIndexLayout = layoutOf<uint32_t, kIndexFields>();

}  // namespace scree
