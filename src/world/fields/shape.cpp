#include "world/fields/layouts.hpp"

namespace scree {
namespace {

namespace placement {
using Record = Placement;
constexpr Field kFields[] = {
    SCREE_FIELD(1, body, Described, SCREE_INDEX(bodySlots, 0)),
    SCREE_FIELD(2, id, Described, kAnyWhole),
    SCREE_DERIVED(geometry),
    SCREE_DERIVED(pose),
    SCREE_DERIVED(next),
    SCREE_DERIVED(layer),
    SCREE_DERIVED(isTrigger),
    SCREE_DERIVED(offset),
    SCREE_DERIVED(bouncy),
};
}  // namespace placement

namespace shape {
using Record = Shape;
constexpr Field kFields[] = {
    SCREE_FIELD(1, settings.geometry, Described, kGeometry),
    SCREE_FIELD(2, settings.local.position, Described, within(kMaxSize)),
    SCREE_FIELD(3, settings.local.rotation, Described, kUnitLength),
    SCREE_FIELD(4, settings.material.friction, Described, upTo(kMaxFactor)),
    SCREE_FIELD(5, settings.material.staticFriction, Described, between(-1.0f, kMaxFactor)),
    SCREE_FIELD(6, settings.material.restitution, Described, upTo(100.0f)),
    SCREE_FIELD(7, settings.material.frictionCombine, Described, wholeUpTo(Combine::Maximum)),
    SCREE_FIELD(8, settings.material.restitutionCombine, Described, wholeUpTo(Combine::Maximum)),
    SCREE_FIELD(9, settings.density, Described, upTo(kMaxMagnitude)),
    SCREE_FIELD(10, settings.isTrigger, Described, kBoolean),
    SCREE_FIELD(30, settings.fluid.density, Described, upTo(kMaxMagnitude)),
    SCREE_FIELD(31, settings.fluid.drag, Described, upTo(kMaxMagnitude)),
    SCREE_FIELD(32, settings.fluid.flow, Described, within(kMaxSpeed)),
    SCREE_FIELD(20, settings.rollingResistance, Described, upTo(kMaxFactor)),
    SCREE_FIELD(21, settings.surfaceVelocity, Described, within(kMaxSpeed)),
    SCREE_DERIVED(previous),
    SCREE_DERIVED(firstEnd),
};
}  // namespace shape

namespace proxy {
using Record = Proxy;
constexpr Field kFields[] = {
    SCREE_FIELD(1, min, Cached, within(kHuge)),
    SCREE_FIELD(2, max, Cached, within(kHuge)),
    SCREE_DERIVED(type),
    SCREE_DERIVED_AFTER(type, 1),
    SCREE_DERIVED(inMoveBuffer),
    SCREE_DERIVED(refitPending),
    SCREE_DERIVED(body),
};
}  // namespace proxy

constexpr Field kIndexFields[] = {{0, 4, 1, Role::Cached, SCREE_INDEX(shapeSlots, kOrFreed)}};

}  // namespace

const Layout kPlacementLayout = layoutOf<Placement, placement::kFields>();
const Layout kShapeLayout = layoutOf<Shape, shape::kFields>();
const Layout kProxyLayout = layoutOf<Proxy, proxy::kFields>();
const Layout kShapeIndexLayout = layoutOf<uint32_t, kIndexFields>();

}  // namespace scree
