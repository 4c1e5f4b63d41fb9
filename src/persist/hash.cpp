#include "persist/hash.hpp"

#include "core/hash.hpp"
#include "shapes/storage.hpp"
#include "world/fields/field.hpp"

namespace scree {
namespace {

void hashRecords(State& state, const Section& section, const FieldList& fields, Hasher& result) {
  const Layout& layout = *section.layout;
  uint32_t mask[kMaxRecordBytes / 4] = {};
  for (const Field& field : fields) {
    uint8_t* bits = reinterpret_cast<uint8_t*>(mask) + field.offset;
    std::memset(bits, 0xFF, field.bytes);
    if (field.rule.kind == Rule::Kind::Flags) std::memcpy(bits, &field.rule.second, field.bytes);
    // The index of a resource, which follows the byte of the kind, depends on what other scenes hold.
    if (field.rule.kind == Rule::Kind::Geometry) std::memset(bits + 1, 0, 3);
  }
  // A copy, which stays in a register.
  Hasher hasher = result;
  for (RecordWalk records{state, section}; const void* record = records.next();) {
    alignas(16) uint8_t copy[kMaxRecordBytes];
    if (layout.clearUnused != nullptr) {
      record = std::memcpy(copy, record, layout.bytes);
      layout.clearUnused(copy);
    }
    for (uint32_t i = 0; i < layout.bytes / 4u; ++i) {
      if (mask[i] != 0) hasher.add(static_cast<const uint32_t*>(record)[i] & mask[i]);
    }
  }
  result = hasher;
}

}  // namespace

uint64_t stateHash(World& world) {
  Hasher hasher;
  for (const Section& section : kStateSections) {
    const FieldList fields(section, Roles::Hashed);
    if (!fields.isPresent()) continue;
    if (section.kind == Section::Kind::Slots) {
      const Array<uint32_t>& freed = slotsAt(world, section.offset).freeList();
      hasher.add(freed.data(), freed.size() * sizeof(uint32_t));
    } else {
      hashRecords(world, section, fields, hasher);
    }
    // So that an item cannot pass for one of the next section.
    hasher.add(section.tag, 4);
  }
  for (const Shape& shape : world.shapes) hashResource(shape.settings.geometry, hasher);
  return hasher.state;
}

}  // namespace scree
