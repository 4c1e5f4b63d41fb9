#include "world/fields/layouts.hpp"

namespace scree {
namespace {

using Record = State;
constexpr Field kValueFields[] = {
    SCREE_FIELD(1, settings.gravity, Described, within(kMaxFactor)),
    SCREE_FIELD(2, settings.substeps, Described, wholeUpTo(kMaxSubsteps)),
    SCREE_FIELD(40, settings.bounceThreshold, Described, kNotNegative),
    SCREE_FIELD(3, settings.sleep, Described, kBoolean),
    SCREE_FIELD(4, settings.triggersMeetTriggers, Described, kBoolean),
    SCREE_FIELD(5, layerMasks, Described, kAnyWhole),
    SCREE_FIELD(6, nextBodyId, Described, kAnyWhole),
    SCREE_FIELD(7, nextShapeId, Described, kAnyWhole),
    SCREE_FIELD(16, nextJointId, Described, kAnyWhole),
    SCREE_FIELD(24, nextVehicleId, Described, kAnyWhole),
    SCREE_FIELD(8, lastSubstep, Cached, upTo(kMaxStep)),
    SCREE_FIELD(9, sleepDelay, Cached, upTo(kMaxStep)),
    SCREE_FIELD(10, stepCount, Reported, wholeUpTo(INT32_MAX)),
    SCREE_FIELD(17, turn, Cached, kAnyWhole),
    SCREE_FIELD(11, eventCount, Reported, kAnyWhole),
    SCREE_FIELD(12, settings.triggerLayers, Reported, kAnyWhole),
    SCREE_FIELD(13, settings.triggerStayLayers, Reported, kAnyWhole),
    SCREE_FIELD(14, settings.contactLayers, Reported, kAnyWhole),
    SCREE_FIELD(15, settings.contactStayLayers, Reported, kAnyWhole),
    SCREE_FIELD(30, settings.bodyListeners, Reported, kAnyWhole),
};

constexpr uint32_t valueBytes() {
  uint32_t bytes = 0;
  for (const Field& field : kValueFields) bytes += field.bytes;
  return bytes;
}

const Layout kValueLayout{kDeltas<kValueFields>.data(), kDeltas<kValueFields>.size(), valueBytes(), nullptr,
                          nullptr};

#define SLOTS(tag, member, role) {tag, Section::Kind::Slots, Role::role, offsetof(State, member), 0, nullptr}
#define TABLE(tag, member, slots, layout) \
  {tag, Section::Kind::Table, Role::Described, offsetof(State, member), offsetof(State, slots), &(layout)}
#define LIST(tag, member, role, layout) \
  {tag, Section::Kind::List, Role::role, offsetof(State, member), 0, &(layout)}

constexpr Section kSections[] = {
    {"SCEN", Section::Kind::Values, Role::Described, 0, 0, &kValueLayout},

    SLOTS("BODS", bodySlots, Described),
    TABLE("BODY", bodies, bodySlots, kBodyLayout),
    TABLE("BSET", bodySettings, bodySlots, kBodySettingsLayout),
    TABLE("BHDR", headers, bodySlots, kHeaderLayout),
    TABLE("POSE", poses, bodySlots, kPoseLayout),
    TABLE("PREV", previousPoses, bodySlots, kPreviousPoseLayout),
    TABLE("MOTN", motions, bodySlots, kMotionLayout),
    TABLE("STRN", strains, bodySlots, kStrainLayout),
    LIST("CHNG", changedBodies, Cached, kBodyIndexLayout),
    LIST("MOVD", moved, Reported, kBodyIndexLayout),
    LIST("AWAK", awake, Derived, kBodyIndexLayout),
    LIST("EXCL", exclusions, Described, kExclusionLayout),

    SLOTS("SHPS", shapeSlots, Described),
    TABLE("SHAP", shapes, shapeSlots, kShapeLayout),
    TABLE("PLAC", placements, shapeSlots, kPlacementLayout),
    TABLE("PROX", broadPhase.proxies, shapeSlots, kProxyLayout),
    LIST("MBUF", broadPhase.moveBuffer, Cached, kShapeIndexLayout),

    SLOTS("JNTS", jointSlots, Described),
    TABLE("JONT", joints, jointSlots, kJointLayout),

    SLOTS("CHRS", characterSlots, Described),
    TABLE("CHAR", characters, characterSlots, kCharacterLayout),

    SLOTS("VEHS", vehicleSlots, Described),
    SLOTS("WHLS", wheelSlots, Described),
    TABLE("VEHI", vehicles, vehicleSlots, kVehicleLayout),
    TABLE("WHEL", wheels, wheelSlots, kWheelLayout),

    SLOTS("PRSL", pairSlots, Cached),
    TABLE("PAIR", pairs, pairSlots, kPairLayout),
    SLOTS("MFSL", manifoldSlots, Cached),
    TABLE("MFLD", manifolds, manifoldSlots, kManifoldLayout),
    SLOTS("SMSL", shortManifoldSlots, Cached),
    TABLE("SMFD", shortManifolds, shortManifoldSlots, kShortManifoldLayout),
    LIST("EVNT", events, Reported, kEventLayout),
};

constexpr size_t listedBytes() {
  size_t bytes = (valueBytes() + alignof(Slots) - 1) / alignof(Slots) * alignof(Slots);
  for (const Section& section : kSections) {
    if (section.kind == Section::Kind::Slots) bytes += sizeof(Slots);
    if (section.kind == Section::Kind::Table || section.kind == Section::Kind::List)
      bytes += sizeof(ArrayStorage);
  }
  // Of the broad phase only two arrays are state.
  return bytes + sizeof(BroadPhase) - 2 * sizeof(ArrayStorage);
}

static_assert(coversExactly(kValueFields, valueBytes()) && listedBytes() == sizeof(State),
              "List every member of State, and keep its single values at its start");

/// Here and in the next, a member that is added fails to compile until it is named.
void visitTrees(BroadPhase& broadPhase, const StorageVisitor& visit) {
  auto& [proxies, trees, planes, moveBuffer, pendingRefits, layers, layerCounts] = broadPhase;
  for (Tree& tree : trees) tree.visitStorage(visit);
  visit.array(planes);
  visit.array(pendingRefits);
  visit.value(layers);
  visit.value(layerCounts);
}

void visitDerived(Derived& derived, const StorageVisitor& visit) {
  auto& [masses, pairSet, contactCount, hadContinuous, hadFluid, partitions, touches] = derived;
  visit.array(masses);
  pairSet.visitStorage(visit);
  visit.value(contactCount);
  visit.value(hadContinuous);
  visit.value(hadFluid);
  for (Array<uint32_t>& list : touches) visit.array(list);
}

}  // namespace

constexpr std::span<const Section> kStateSections = kSections;

FieldList::FieldList(const Section& section, Roles roles) {
  const auto isWanted = [&](Role role) {
    return ((static_cast<uint32_t>(roles) >> static_cast<uint32_t>(role)) & 1) != 0;
  };
  present = isWanted(section.role);
  if (section.kind == Section::Kind::Slots || (section.kind == Section::Kind::List && !present)) return;
  uint16_t end = 0;
  uint8_t tag = 0;
  for (const Field& delta : std::span(section.layout->deltas, section.layout->fieldCount)) {
    Field& field = fields[count] = delta;
    field.offset += end;
    end = field.offset + field.bytes;
    tag = field.tag += tag;
    if (isWanted(field.role)) ++count;
  }
  present = count > 0;
}

uint8_t* RecordWalk::next() {
  if (section.kind == Section::Kind::Values)
    return index++ == 0 ? reinterpret_cast<uint8_t*>(&state) : nullptr;
  const ArrayStorage& array = arrayOf(state, section);
  while (index < array.count) {
    const size_t own = index++;
    if (section.kind == Section::Kind::List || slotsAt(state, section.slotsOffset).isLive(own))
      return static_cast<uint8_t*>(array.items) + own * section.layout->bytes;
  }
  return nullptr;
}

void visitStorage(World& world, const StorageVisitor& visit) {
  State& state = world;
  for (const Section& section : kSections) {
    if (section.kind == Section::Kind::Values) {
      visit.onValue(&state, section.layout->bytes);
    } else if (section.kind == Section::Kind::Slots) {
      slotsAt(state, section.offset).visitStorage(visit);
    } else {
      visit.onArray(arrayOf(state, section), section.layout->bytes);
    }
  }
  visitTrees(world.broadPhase, visit);
  visitDerived(world, visit);
  // It is empty, but its room must come back with the bodies.
  visit.array(world.bodyList);
}

}  // namespace scree
