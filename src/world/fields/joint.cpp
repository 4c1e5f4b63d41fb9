#include "world/fields/layouts.hpp"

namespace scree {
namespace {

/// The six fields of one drive, with the tags from `tag` on.
#define SCREE_DRIVE_FIELDS(tag, axis)                                                          \
  SCREE_FIELD(tag, settings.drives[axis].enabled, Described, kBoolean),                        \
      SCREE_FIELD((tag) + 1, settings.drives[axis].frequency, Described, upTo(kMaxFactor)),    \
      SCREE_FIELD((tag) + 2, settings.drives[axis].dampingRatio, Described, upTo(kMaxFactor)), \
      SCREE_FIELD((tag) + 3, settings.drives[axis].maxForce, Described, kNotNegative),         \
      SCREE_FIELD((tag) + 4, settings.drives[axis].target, Described, within(kMaxFactor)),     \
      SCREE_FIELD((tag) + 5, settings.drives[axis].velocity, Described, within(kMaxFactor))

using Record = Joint;
constexpr Field kFields[] = {
    SCREE_FIELD(1, id, Described, kAnyWhole),
    SCREE_FIELD(2, bodies, Described, SCREE_INDEX(bodySlots, kOrNone)),
    SCREE_FIELD(3, broken, Described, kBoolean),
    SCREE_FIELD(4, angle, Described, kMagnitude),
    SCREE_FIELD(5, settings.type, Described, wholeUpTo(JointType::Grab)),
    SCREE_FIELD(6, settings.frames[0].position, Described, within(4.0f * kMaxCoordinate)),
    SCREE_FIELD(7, settings.frames[0].rotation, Described, kUnitLength),
    SCREE_FIELD(8, settings.frames[1].position, Described, within(4.0f * kMaxCoordinate)),
    SCREE_FIELD(9, settings.frames[1].rotation, Described, kUnitLength),
    SCREE_FIELD(10, settings.breakForce, Described, kNotNegative),
    SCREE_FIELD(11, settings.breakTorque, Described, kNotNegative),
    SCREE_FIELD(12, settings.collideConnected, Described, kBoolean),
    SCREE_FIELD(13, settings.inverseMassScales, Described, between(0.5f / kMaxFactor, 2.0f * kMaxFactor)),
    SCREE_FIELD(14, settings.inverseInertiaScales, Described, between(0.5f / kMaxFactor, 2.0f * kMaxFactor)),
    SCREE_FIELD(15, settings.lower, Described, kAnyNumber),
    SCREE_FIELD(16, settings.upper, Described, kAnyNumber),
    SCREE_FIELD(17, settings.stiffness, Described, upTo(kMaxMagnitude)),
    SCREE_FIELD(18, settings.damping, Described, upTo(kMaxMagnitude)),
    SCREE_FIELD(19, settings.motorSpeed, Described, within(kMaxFactor)),
    SCREE_FIELD(20, settings.maxMotorForce, Described, kNotNegative),
    SCREE_FIELD(21, settings.gearRatio, Described, within(kMaxFactor)),
    SCREE_FIELD(22, settings.freeSpin, Described, kBoolean),
    SCREE_FIELD(23, settings.hasMotor, Described, kBoolean),
    SCREE_FIELD(24, force, Cached, kFinite),
    SCREE_FIELD(25, torque, Cached, kFinite),
    SCREE_FIELD(26, impulses, Cached, kFinite),
    SCREE_DERIVED(unused),
    SCREE_FIELD(28, settings.lowerLimits, Described, between(-__builtin_inff(), kMaxFactor)),
    SCREE_FIELD(29, settings.upperLimits, Described, between(-kMaxFactor, __builtin_inff())),
    SCREE_FIELD(30, settings.swingLimits, Described, kNotNegative),
    SCREE_FIELD(31, settings.friction, Described, upTo(kMaxMagnitude)),
    SCREE_FIELD(32, settings.basis, Described, kUnitLength),
    SCREE_FIELD(33, settings.targetRotation, Described, kUnitLength),
    SCREE_FIELD(34, settings.targetSpin, Described, within(kMaxFactor)),
    SCREE_FIELD(35, settings.holdsRotation, Described, kBoolean),
    SCREE_FIELD(36, settings.loadScale, Described, between(1.0f, kMaxFactor)),
    SCREE_DRIVE_FIELDS(40, 0),
    SCREE_DRIVE_FIELDS(46, 1),
    SCREE_DRIVE_FIELDS(52, 2),
    SCREE_DRIVE_FIELDS(58, 3),
    SCREE_DRIVE_FIELDS(64, 4),
    SCREE_DRIVE_FIELDS(70, 5),
    SCREE_DERIVED(pair),
};

}  // namespace

const Layout kJointLayout = layoutOf<Joint, kFields>();

}  // namespace scree
