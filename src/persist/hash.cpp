#include "persist/hash.hpp"

#include "core/hash.hpp"
#include "shapes/storage.hpp"
#include "world/fields/field.hpp"

namespace scree {
namespace {

bool isHashed(Role role) { return role == Role::Described || role == Role::Cached; }

/// Sets the bits of a record that are hashed.
void markHashedBits(const Layout& layout, uint8_t* mask) {
  std::memset(mask, 0, layout.bytes);
  for (const Field& field : layout) {
    if (!isHashed(field.role)) continue;
    uint8_t* bits = mask + field.offset;
    std::memset(bits, 0xFF, field.bytes);
    if (field.rule.kind == Rule::Kind::Flags) std::memcpy(bits, &field.rule.second, field.bytes);
    // The index of a resource, which follows the byte of the kind, depends on what other scenes hold.
    if (field.rule.kind == Rule::Kind::Geometry) std::memset(bits + 1, 0, 3);
  }
}

void hashRecords(State& state, const Section& section, Hasher& hasher) {
  const Layout& layout = *section.layout;
  uint32_t mask[kMaxRecordBytes / 4];
  markHashedBits(layout, reinterpret_cast<uint8_t*>(mask));
  forEachRecord(state, section, [&](const uint8_t* record) {
    alignas(16) uint32_t copy[kMaxRecordBytes / 4];
    const auto* words = reinterpret_cast<const uint32_t*>(record);
    if (layout.clearUnused != nullptr) {
      std::memcpy(copy, record, layout.bytes);
      layout.clearUnused(copy);
      words = copy;
    }
    for (uint32_t i = 0; i < layout.bytes / 4; ++i) {
      if (mask[i] != 0) hasher.add(words[i] & mask[i]);
    }
  });
}

}  // namespace

uint64_t stateHash(World& world) {
  Hasher hasher;
  visitState([&](const Section& section) {
    if (!isHashed(section.role)) return;
    if (section.kind == Section::Kind::Slots) {
      const Array<uint32_t>& freed = slotsAt(world, section.offset).freeList();
      hasher.add(freed.data(), freed.size() * sizeof(uint32_t));
    } else {
      hashRecords(world, section, hasher);
    }
    // So that an item cannot pass for one of the next section.
    hasher.add(section.tag, 4);
  });
  for (const Shape& shape : world.shapes) hashResource(shape.settings.geometry, hasher);
  return hasher.state;
}

}  // namespace scree
