#include "persist/save.hpp"

#include "core/resource.hpp"
#include "persist/format.hpp"
#include "shapes/storage.hpp"

namespace scree {
namespace {

class Saver {
 public:
  Saver(World& world, ByteWriter& out) : world(world), out(out) {}

  /// Writes the length in bytes of what `fill` writes, and then that.
  void writeSized(const Callback<void()>& fill) {
    out.writeWord(0);
    const uint32_t start = out.bytes.size();
    fill();
    const uint32_t length = out.bytes.size() - start;
    if (!out.outOfMemory) std::memcpy(out.bytes.data() + start - sizeof length, &length, sizeof length);
  }

  void writeSection(const char* tag, const Callback<void()>& fill) {
    out.write(tag, 4);
    writeSized(fill);
  }

  /// Each resource once, numbered from 1 in the order in which shapes first use them.
  void writeGeometry() {
    if (!ordinals.extend(resourceStore.items.size() + 1)) {
      out.outOfMemory = true;
      return;
    }
    uint32_t count = 0;
    for (const Shape& shape : world.shapes) {
      const Geometry& geometry = shape.settings.geometry;
      if (geometry.resource == kNoResource || ordinals[geometry.resource] != 0) continue;
      ordinals[geometry.resource] = ++count;
      out.writeWord(static_cast<uint32_t>(geometry.kind));
      writeSized([&] { writeResource(geometry, out); });
    }
  }

  void writePart(SavePart part) {
    visitState([&](const Section& section) {
      if (out.outOfMemory || fieldsInPart(section, part) == 0) return;
      writeSection(section.tag, [&] {
        if (section.kind == Section::Kind::Slots) return writeSlots(slotsAt(world, section.offset));
        writeRecords(section, part);
      });
    });
  }

 private:
  void writeSlots(const Slots& slots) {
    out.writeWord(slots.bound());
    out.write(slots.freeList().data(), slots.freeList().size() * sizeof(uint32_t));
  }

  void writeRecords(const Section& section, SavePart part) {
    const Layout& layout = *section.layout;
    out.writeWord(fieldsInPart(section, part));
    for (const Field& field : layout) {
      if (isInPart(field.role, part)) out.writeWord(nameOf(field));
    }
    forEachRecord(world, section, [&](const uint8_t* record) {
      alignas(16) uint8_t copy[kMaxRecordBytes];
      std::memcpy(copy, record, layout.bytes);
      if (layout.clearUnused != nullptr) layout.clearUnused(copy);
      for (const Field& field : layout) {
        if (isInPart(field.role, part)) writeField(field, copy + field.offset);
      }
    });
  }

  void writeField(const Field& field, uint8_t* value) {
    if (field.rule.kind == Rule::Kind::Flags) {
      for (uint32_t byte = 0; byte < field.bytes; ++byte) value[byte] &= field.rule.first >> (8 * byte);
    } else if (field.rule.kind == Rule::Kind::Geometry) {
      auto* geometry = reinterpret_cast<Geometry*>(value);
      geometry->resource = ordinals[geometry->resource];
    }
    out.write(value, field.bytes);
  }

  World& world;
  ByteWriter& out;
  /// By resource: its number in the save, or zero.
  Array<uint32_t> ordinals;
};

}  // namespace

bool saveWorld(World& world, const UserBytes& user, ByteWriter& out) {
  SaveHeader header{};
  out.write(&header, sizeof header);
  Saver saver(world, out);
  saver.writeSection(kGeometrySection, [&] { saver.writeGeometry(); });
  saver.writePart(SavePart::Description);
  saver.writeSection(kUserSection, [&] { out.write(user.data, user.size); });
  saver.writeSection(kCacheSection, [&] {
    out.writeWord(cacheSignature());
    saver.writePart(SavePart::Caches);
  });
  if (out.outOfMemory) return false;

  std::memcpy(header.magic, kSaveMagic, sizeof header.magic);
  header.format = kSaveFormat;
  header.length = out.bytes.size();
  header.checksum = checksumOf(out.bytes.data() + sizeof header, header.length - sizeof header);
  std::memcpy(out.bytes.data(), &header, sizeof header);
  return true;
}

}  // namespace scree
