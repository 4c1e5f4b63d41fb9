#include "world/fields/layouts.hpp"

namespace scree {
namespace {

using Record = Joint;
constexpr Field kFields[] = {
    SCREE_FIELD(1, id, Described, kAnyWhole),
    SCREE_FIELD(2, bodies, Described, SCREE_INDEX(bodySlots, kOrNone)),
    SCREE_FIELD(3, broken, Described, kBoolean),
    SCREE_FIELD(4, angle, Described, kMagnitude),
    SCREE_FIELD(5, settings.type, Described, wholeUpTo(JointType::Spring)),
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
    SCREE_FIELD(20, settings.maxMotorTorque, Described, kNotNegative),
    SCREE_FIELD(21, settings.gearRatio, Described, within(kMaxFactor)),
    SCREE_FIELD(22, settings.freeSpin, Described, kBoolean),
    SCREE_FIELD(23, settings.hasMotor, Described, kBoolean),
    SCREE_FIELD(24, force, Cached, kFinite),
    SCREE_FIELD(25, torque, Cached, kFinite),
    SCREE_FIELD(26, impulses, Cached, kFinite),
    SCREE_DERIVED(pair),
    SCREE_DERIVED(unused),
};

}  // namespace

const Layout kJointLayout = layoutOf<Joint, kFields>();

}  // namespace scree
