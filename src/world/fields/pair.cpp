#include "world/fields/layouts.hpp"

namespace scree {
namespace {

namespace pair {
using Record = Pair;
constexpr Field kFields[] = {
    SCREE_FIELD(1, bodies, Cached, SCREE_INDEX(bodySlots, 0)),
    SCREE_FIELD(2, shapes, Cached, SCREE_INDEX(shapeSlots, kOrNone)),
    SCREE_FIELD(3, deadline, Cached, kAnyWhole),
    SCREE_FIELD(4, kind, Cached, wholeUpTo(PairKind::Wheel)),
    SCREE_FIELD(5, flags, Cached, flagBits(kNone, ~uint32_t{kTouching})),
    SCREE_FIELD(6, colour, Cached, wholeUpTo(kColourCount - 1)),
    SCREE_FIELD(7, kernel, Cached, wholeUpTo(kCentralManifolds)),
    SCREE_FIELD(8, data, Cached, kAnyWhole),
    SCREE_FIELD(9, ownerList, Cached, kAnyWhole),
    SCREE_FIELD(10, ownerIndex, Cached, kAnyWhole),
    SCREE_FIELD(11, next, Cached, kAnyWhole),
    SCREE_FIELD(12, touch, Reported, kAnyWhole),
    SCREE_FIELD(13, heardLayers, Reported, kAnyWhole),
    SCREE_DERIVED(previous),
    SCREE_FIELD(20, hasSurface, Cached, kBoolean),
};
}  // namespace pair

namespace manifold {
using Record = Manifold;
constexpr Field kFields[] = {
    SCREE_FIELD(1, patch.normal, Cached, within(1.01f)),
    SCREE_FIELD(2, patch.count, Cached, wholeUpTo(kMaxPoints)),
    SCREE_FIELD(3, patch.points, Cached, kMagnitude),
    SCREE_FIELD(4, offset, Cached, kMagnitude),
    SCREE_FIELD(5, next, Cached, SCREE_INDEX(manifoldSlots, kOrNone)),
    SCREE_FIELD(6, friction, Cached, upTo(kMaxFactor)),
    SCREE_FIELD(7, staticFriction, Cached, upTo(kMaxFactor)),
    SCREE_FIELD(8, restitution, Cached, upTo(kMaxFactor)),
    SCREE_FIELD(9, maxPushSpeed, Cached, within(kMaxPushSpeed)),
    SCREE_FIELD(10, frictionImpulse, Cached, kFinite),
    SCREE_FIELD(11, twistImpulse, Cached, kFinite),
    SCREE_FIELD(12, impulses, Cached, kFinite),
    SCREE_FIELD(13, stepImpulses, Cached, kFinite),
    SCREE_FIELD(14, rollingTorque, Cached, kFinite),
    SCREE_DERIVED(pair),
};
}  // namespace manifold

void clearUnusedPoints(void* record) {
  Manifold& manifold = *static_cast<Manifold*>(record);
  for (uint32_t i = manifold.patch.count; i < kMaxPoints; ++i) {
    manifold.patch.points[i] = {};
    manifold.impulses[i] = manifold.stepImpulses[i] = 0.0f;
  }
}

namespace event {
using Record = Event;
constexpr Field kFields[] = {
    SCREE_FIELD(1, type, Reported, wholeUpTo(EventType::ContactPresent)),
    SCREE_FIELD(2, shapes, Reported, kAnyWhole),
    SCREE_FIELD(3, ids, Reported, kAnyWhole),
    SCREE_FIELD(4, layers, Reported, kAnyWhole),
    SCREE_DERIVED(firstPoint),
    SCREE_DERIVED(pointCount),
};
}  // namespace event

}  // namespace

const Layout kPairLayout = layoutOf<Pair, pair::kFields>();
const Layout kManifoldLayout = layoutOf<Manifold, manifold::kFields>(clearUnusedPoints);
const Layout kEventLayout = layoutOf<Event, event::kFields>();

}  // namespace scree
