#include "persist/save.hpp"

#include "core/resource.hpp"
#include "persist/format.hpp"
#include "shapes/storage.hpp"

namespace scree {
namespace {

/// Writes a word that names what follows, and leaves room for its length. Returns where it starts.
uint32_t beginSection(ByteWriter& out, const void* name) {
  out.write(name, 4);
  out.writeWord(0);
  return out.bytes.size();
}

void endSection(ByteWriter& out, uint32_t start) {
  const uint32_t length = out.bytes.size() - start;
  if (!out.outOfMemory) std::memcpy(out.bytes.data() + start - sizeof length, &length, sizeof length);
}

/// Writes each resource once, and numbers them in `ordinals` from 1, in the order in which shapes first use
/// them.
void writeGeometry(const World& world, Array<uint32_t>& ordinals, ByteWriter& out) {
  uint32_t count = 0;
  for (const Shape& shape : world.shapes) {
    const Geometry& geometry = shape.settings.geometry;
    if (geometry.resource == kNoResource || ordinals[geometry.resource] != 0) continue;
    ordinals[geometry.resource] = ++count;
    const ShapeKind kind = geometry.kind;
    const uint32_t start = beginSection(out, &kind);
    writeResource(geometry, out);
    endSection(out, start);
  }
}

void writeRecords(State& state, const Section& section, const FieldList& fields,
                  const Array<uint32_t>& ordinals, ByteWriter& out) {
  const Layout& layout = *section.layout;
  out.writeWord(fields.size());
  for (const Field& field : fields) out.writeWord(nameOf(field));
  for (RecordWalk records{state, section}; const uint8_t* record = records.next();) {
    alignas(16) uint8_t copy[kMaxRecordBytes];
    std::memcpy(copy, record, layout.bytes);
    if (layout.clearUnused != nullptr) layout.clearUnused(copy);
    for (const Field& field : fields) {
      uint8_t* value = copy + field.offset;
      if (field.rule.kind == Rule::Kind::Flags) {
        for (uint32_t byte = 0; byte < field.bytes; ++byte) value[byte] &= field.rule.first >> (8 * byte);
      } else if (field.rule.kind == Rule::Kind::Geometry) {
        auto* geometry = reinterpret_cast<Geometry*>(value);
        geometry->resource = ordinals[geometry->resource];
      }
      out.write(value, field.bytes);
    }
  }
}

void writePart(State& state, Roles part, const Array<uint32_t>& ordinals, ByteWriter& out) {
  for (const Section& section : kStateSections) {
    const FieldList fields(section, part);
    if (!fields.isPresent()) continue;
    const uint32_t start = beginSection(out, section.tag);
    if (section.kind == Section::Kind::Slots) {
      const Slots& slots = slotsAt(state, section.offset);
      out.writeWord(slots.bound());
      out.write(slots.freeList().data(), slots.freeList().size() * sizeof(uint32_t));
    } else {
      writeRecords(state, section, fields, ordinals, out);
    }
    endSection(out, start);
  }
}

}  // namespace

bool saveWorld(World& world, const UserBytes& user, ByteWriter& out) {
  Array<uint32_t> ordinals;
  SaveHeader header;
  if (!ordinals.extend(resourceStore.items.size() + 1) || !out.bytes.resize(sizeof header)) return false;

  uint32_t start = beginSection(out, kGeometrySection);
  writeGeometry(world, ordinals, out);
  endSection(out, start);
  writePart(world, Roles::Description, ordinals, out);

  start = beginSection(out, kUserSection);
  out.write(user.data, user.size);
  endSection(out, start);

  start = beginSection(out, kCacheSection);
  out.writeWord(cacheSignature());
  writePart(world, Roles::Caches, ordinals, out);
  endSection(out, start);
  if (out.outOfMemory) return false;

  std::memcpy(header.magic, kSaveMagic, sizeof header.magic);
  header.format = kSaveFormat;
  header.length = out.bytes.size();
  header.checksum = checksumOf(out.bytes.data() + sizeof header, header.length - sizeof header);
  std::memcpy(out.bytes.data(), &header, sizeof header);
  return true;
}

}  // namespace scree
