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
    SCREE_FIELD(21, isShort, Cached, kBoolean),
};
}  // namespace pair

namespace manifold {
using Record = Manifold;
#define POINT(index)                                                               \
  SCREE_FIELD(11 + 4 * (index), points[index].position, Cached, kMagnitude),       \
      SCREE_FIELD(12 + 4 * (index), points[index].separation, Cached, kMagnitude), \
      SCREE_FIELD(13 + 4 * (index), points[index].impulse, Cached, kFinite),       \
      SCREE_FIELD(14 + 4 * (index), points[index].stepImpulse, Cached, kFinite)
constexpr Field kFields[] = {
    SCREE_FIELD(1, offset, Cached, kMagnitude),
    SCREE_FIELD(2, next, Cached, SCREE_INDEX(manifoldSlots, kOrNone)),
    SCREE_FIELD(3, friction, Cached, upTo(kMaxFactor)),
    SCREE_FIELD(4, staticFriction, Cached, upTo(kMaxFactor)),
    SCREE_FIELD(5, restitution, Cached, upTo(kMaxFactor)),
    SCREE_FIELD(6, maxPushSpeed, Cached, within(kMaxPushSpeed)),
    SCREE_FIELD(7, frictionImpulse, Cached, kFinite),
    SCREE_FIELD(8, twistImpulse, Cached, kFinite),
    SCREE_FIELD(9, normal, Cached, within(1.01f)),
    SCREE_FIELD(10, count, Cached, wholeUpTo(kMaxPoints)),
    SCREE_DERIVED(pair),
    POINT(0),
    POINT(1),
    POINT(2),
    POINT(3),
    SCREE_FIELD(27, rollingTorque, Cached, kFinite),
};

/// How many of those a short manifold has, but for the derived one.
constexpr uint16_t kShortFieldCount = 14;
static_assert(kFields[kShortFieldCount + 1].offset == offsetof(Manifold, points[1]));
}  // namespace manifold

void clearUnusedPoints(void* record) {
  Manifold& manifold = *static_cast<Manifold*>(record);
  for (uint32_t i = manifold.count; i < kMaxPoints; ++i) manifold.points[i] = {};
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
const Layout kShortManifoldLayout{kDeltas<manifold::kFields>.data(), manifold::kShortFieldCount,
                                  sizeof(ShortManifold), &kBlank<Manifold>, nullptr};
const Layout kEventLayout = layoutOf<Event, event::kFields>();

}  // namespace scree
