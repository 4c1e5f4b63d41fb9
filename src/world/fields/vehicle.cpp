#include "world/fields/layouts.hpp"

namespace scree {
namespace {

namespace vehicle {
using Record = Vehicle;
constexpr Field kFields[] = {
    SCREE_FIELD(1, id, Described, kAnyWhole),
    SCREE_FIELD(2, chassis, Described, SCREE_INDEX(bodySlots, 0)),
    SCREE_FIELD(3, firstWheel, Described, SCREE_INDEX(wheelSlots, 0)),
    SCREE_FIELD(4, wheelCount, Described, wholeUpTo(kMaxWheels)),
};
}  // namespace vehicle

namespace wheel {
using Record = Wheel;
constexpr Field kFields[] = {
    SCREE_FIELD(1, vehicle, Described, SCREE_INDEX(vehicleSlots, 0)),
    SCREE_FIELD(2, next, Described, SCREE_INDEX(wheelSlots, kOrNone)),
    SCREE_FIELD(3, settings.position, Described, within(kMaxSize)),
    SCREE_FIELD(4, settings.radius, Described, between(kMinWheelRadius, kMaxWheelSetting)),
    SCREE_FIELD(5, settings.width, Described, upTo(kMaxWheelSetting)),
    SCREE_FIELD(6, settings.travel, Described, upTo(kMaxWheelSetting)),
    SCREE_FIELD(7, settings.frequency, Described, upTo(kMaxWheelSetting)),
    SCREE_FIELD(8, settings.dampingRatio, Described, upTo(kMaxWheelSetting)),
    SCREE_FIELD(9, settings.grip, Described, upTo(kMaxWheelSetting)),
    SCREE_FIELD(10, controls.steer, Described, within(1.001f * kPi)),
    SCREE_FIELD(11, controls.torque, Described, kMagnitude),
    SCREE_FIELD(12, controls.brake, Described, upTo(2.0f * kMaxMagnitude)),
    SCREE_FIELD(13, length, Described, within(2.0f * kMaxWheelSetting)),
    SCREE_FIELD(14, spin, Described, within(2.0f * kMaxSpeed / kMinWheelRadius)),
    SCREE_FIELD(15, angle, Described, within(4.0f * kPi)),
    SCREE_FIELD(16, grounded, Cached, kBoolean),
    SCREE_FIELD(17, load, Cached, kFinite),
    SCREE_FIELD(18, slip, Cached, kFinite),
    SCREE_FIELD(19, impulses, Cached, kFinite),
    SCREE_FIELD(20, contact.arm, Cached, kPosition),
    SCREE_FIELD(21, contact.normal, Cached, within(1.01f)),
    SCREE_FIELD(22, contact.forward, Cached, within(1.01f)),
    SCREE_FIELD(23, contact.surfaceVelocity, Cached, within(2.0f * kMaxSpeed)),
    SCREE_FIELD(24, contact.cosine, Cached, between(0.05f, 1.01f)),
    SCREE_FIELD(25, contact.friction, Cached, upTo(kMaxWheelSetting)),
    // A step writes the shape before it reads it, and TypeScript knows one that is gone by its id.
    SCREE_FIELD(26, ground, Cached, kAnyWhole),
    SCREE_DERIVED(pair),
};
}  // namespace wheel

}  // namespace

const Layout kVehicleLayout = layoutOf<Vehicle, vehicle::kFields>();
const Layout kWheelLayout = layoutOf<Wheel, wheel::kFields>();

}  // namespace scree
