#include "world/fields/layouts.hpp"

namespace scree {
namespace {

using Record = Character;
constexpr Field kFields[] = {
    SCREE_FIELD(1, body, Described, SCREE_INDEX(bodySlots, 0)),
    SCREE_FIELD(2, settings.stepHeight, Described, upTo(kMaxSize)),
    SCREE_FIELD(3, settings.snapDistance, Described, upTo(kMaxSize)),
    SCREE_FIELD(4, settings.skinWidth, Described, upTo(kMaxSize)),
    SCREE_FIELD(5, settings.maxSlope, Described, upTo(0.501f * kPi)),
    SCREE_FIELD(6, settings.keepOnLedge, Described, kBoolean),
    SCREE_FIELD(7, settings.slideOnSteepSlopes, Described, kBoolean),
    SCREE_FIELD(8, settings.pushesBodies, Described, kBoolean),
    SCREE_FIELD(9, settings.blockMask, Described, kAnyWhole),
    SCREE_FIELD(13, settings.mass, Described, upTo(kMaxMass)),
    SCREE_FIELD(14, settings.maxPushForce, Described, kNotNegative),
    SCREE_FIELD(15, load.body, Cached, SCREE_INDEX(bodySlots, kOrNone | kOrFreed)),
    SCREE_FIELD(16, load.bodyId, Cached, kAnyWhole),
    SCREE_FIELD(17, load.force, Cached, upTo(4.0f * kMaxMagnitude)),
    SCREE_FIELD(18, load.settledArm, Cached, kMagnitude),
    SCREE_FIELD(19, load.linearVelocity, Cached, kMagnitude),
    SCREE_FIELD(20, load.angularVelocity, Cached, kMagnitude),
    SCREE_FIELD(22, blockedMove, Cached, within(kMaxSize)),
    SCREE_FIELD(21, crushed, Reported, kBoolean),
    // What reads a hit checks its shape against its id, and the weight checks the ground's point.
    SCREE_FIELD(10, ground, Cached, kAnyWhole),
    SCREE_FIELD(11, hitCount, Reported, wholeUpTo(kMaxMoveHits)),
    SCREE_FIELD(12, hits, Reported, kAnyWhole),
};

void clearUnusedHits(void* record) {
  Character& character = *static_cast<Character*>(record);
  if (character.ground.shape == kNone) character.ground = {};
  for (uint32_t i = character.hitCount; i < kMaxMoveHits; ++i) character.hits[i] = {};
}

}  // namespace

const Layout kCharacterLayout = layoutOf<Character, kFields>(clearUnusedHits);

}  // namespace scree
