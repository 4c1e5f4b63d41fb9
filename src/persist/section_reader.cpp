#include "persist/section_reader.hpp"

#include "core/resource.hpp"
#include "shapes/storage.hpp"

namespace scree {
namespace {

/// A record in use takes more of a save than this, which bounds the memory that a short one can ask for.
constexpr uint32_t kMinRecordBytes = 32;
/// Tags are bytes.
constexpr uint32_t kMaxFields = 256;
/// By which the square of a unit length may miss 1.
constexpr float kUnitTolerance = 1e-3f;

}  // namespace

SectionReader::~SectionReader() {
  for (const SavedResource& resource : resources) releaseResource(resource.index);
}

void SectionReader::readSized(ByteReader& from, const Callback<void(ByteReader&)>& read) {
  const uint32_t length = from.readWord();
  if (!from.holds(length, 1)) return;
  ByteReader inner{from.next, from.next + length};
  from.next = inner.end;
  read(inner);
  if (inner.next != inner.end) inner.refuse("a section is longer than its contents");
  from.outOfMemory = inner.outOfMemory;
  if (inner.fault != nullptr) from.refuse(inner.fault);
}

bool SectionReader::readSection(ByteReader& from, const char* tag, const Callback<void(ByteReader&)>& read) {
  if (from.end - from.next < 4 || std::memcmp(from.next, tag, 4) != 0) return false;
  from.next += 4;
  readSized(from, read);
  if (from.fault != nullptr && in.place == nullptr) in.place = tag;
  return true;
}

void SectionReader::readGeometry(ByteReader& from) {
  while (from.next != from.end) {
    const uint32_t kind = from.readWord();
    if (kind >= kShapeKindCount) from.refuse(kFromLaterRelease);
    if (!resources.reserveMore()) from.runOutOfMemory();
    readSized(from, [&](ByteReader& data) {
      resources.push({static_cast<ShapeKind>(kind), readResource(static_cast<ShapeKind>(kind), data)});
    });
  }
}

void SectionReader::readPart(ByteReader& from, SavePart part) {
  visitState([&](const Section& section) {
    if (from.fault != nullptr) return;
    if (section.kind == Section::Kind::Table) {
      extend(section, slotsAt(state, section.slotsOffset).bound());
      if (in.outOfMemory) from.runOutOfMemory();
    }
    if (fieldsInPart(section, part) == 0) return;
    readSection(from, section.tag, [&](ByteReader& data) {
      if (section.kind == Section::Kind::Slots) return readSlots(data, slotsAt(state, section.offset));
      readRecords(data, section, part);
    });
    if (section.kind == Section::Kind::Slots || from.fault != nullptr) return;
    // Also the fields that the save left at their defaults, since a default index may name nothing.
    forEachRecord(state, section, [&](const uint8_t* record) {
      for (const Field& field : *section.layout) {
        if (isInPart(field.role, part) && !obeys(field, record + field.offset))
          from.refuse("a value is out of range");
      }
    });
    if (from.fault != nullptr) in.place = section.tag;
  });
}

void SectionReader::extend(const Section& section, uint32_t count) {
  ArrayStorage& array = arrayOf(state, section);
  const Layout& layout = *section.layout;
  if (count > array.capacity && !array.reallocate(count, layout.bytes)) {
    in.outOfMemory = true;
    return;
  }
  for (; array.count < count; ++array.count)
    layout.reset(static_cast<uint8_t*>(array.items) + size_t{array.count} * layout.bytes);
}

void SectionReader::readSlots(ByteReader& from, Slots& slots) {
  const uint32_t bound = from.readWord(), freeCount = static_cast<uint32_t>(from.end - from.next) / 4;
  if (freeCount > bound || bound - freeCount > saveBytes / kMinRecordBytes) {
    from.refuse("a count is larger than the save");
    return;
  }
  if (!slots.reserve(bound)) {
    from.runOutOfMemory();
    return;
  }
  while (slots.bound() < bound) slots.take();
  for (uint32_t i = 0; i < freeCount; ++i) {
    const uint32_t index = from.readWord();
    if (!slots.isLive(index)) {
      from.refuse("a list of free slots is wrong");
      return;
    }
    slots.give(index);
  }
}

void SectionReader::readRecords(ByteReader& from, const Section& section, SavePart part) {
  const Field* saved[kMaxFields];
  const uint32_t count = from.readWord();
  uint32_t recordBytes = 0;
  // Fields come in the order of their layout, so none can come twice. One that is missing keeps its default.
  const Field* field = section.layout->begin();
  for (uint32_t i = 0; i < count; ++i, ++field) {
    const uint32_t name = from.readWord();
    while (field != section.layout->end() && !(isInPart(field->role, part) && name == nameOf(*field)))
      ++field;
    if (field == section.layout->end()) {
      from.refuse(kFromLaterRelease);
      return;
    }
    saved[i] = field;
    recordBytes += field->bytes;
  }
  if (section.kind == Section::Kind::List && recordBytes > 0) {
    arrayOf(state, section).count = 0;
    extend(section, static_cast<uint32_t>(from.end - from.next) / recordBytes);
    if (in.outOfMemory) from.runOutOfMemory();
  }
  forEachRecord(state, section, [&](uint8_t* record) {
    for (uint32_t i = 0; i < count && from.fault == nullptr; ++i)
      readField(from, *saved[i], record + saved[i]->offset);
  });
}

void SectionReader::readField(ByteReader& from, const Field& field, uint8_t* value) {
  if (field.rule.kind == Rule::Kind::Geometry)
    return readShapeGeometry(from, *reinterpret_cast<Geometry*>(value));
  from.read(value, field.bytes);
}

void SectionReader::readShapeGeometry(ByteReader& from, Geometry& geometry) {
  Geometry saved;
  if (!from.read(&saved, sizeof saved)) return;
  const uint32_t ordinal = saved.resource;
  if (static_cast<uint32_t>(saved.kind) >= kShapeKindCount) {
    from.refuse(kFromLaterRelease);
    return;
  }
  const bool found =
      ordinal == 0 || (ordinal <= resources.size() && resources[ordinal - 1].kind == saved.kind);
  if (found && ordinal != 0) saved.resource = resources[ordinal - 1].index;
  if (!found || !isValid(saved)) {
    from.refuse("a shape's geometry is not valid");
    return;
  }
  retainResource(saved.resource);
  geometry = saved;
}

bool SectionReader::obeys(const Field& field, const uint8_t* value) const {
  const Rule& rule = field.rule;
  float squares = 0.0f;
  for (uint32_t offset = 0; offset < field.bytes; offset += field.numberBytes) {
    uint32_t whole = 0;
    std::memcpy(&whole, value + offset, field.numberBytes);
    const auto number = __builtin_bit_cast(float, whole);
    bool good = true;
    switch (rule.kind) {
      case Rule::Kind::Range:
        good = number >= __builtin_bit_cast(float, rule.first) &&
               number <= __builtin_bit_cast(float, rule.second);
        break;
      case Rule::Kind::Unit:
        squares += number * number;
        break;
      case Rule::Kind::Whole:
        good = whole <= rule.first;
        break;
      case Rule::Kind::Index: {
        const Slots& slots = slotsAt(state, rule.first);
        good = slots.isLive(whole) || ((rule.second & kOrNone) != 0 && whole == kNone) ||
               ((rule.second & kOrFreed) != 0 && whole < slots.bound());
        break;
      }
      case Rule::Kind::Flags:
        good = (whole & ~rule.first) == 0;
        break;
      case Rule::Kind::Geometry:
        break;
    }
    if (!good) return false;
  }
  return rule.kind != Rule::Kind::Unit || absOf(squares - 1.0f) < kUnitTolerance;
}

}  // namespace scree
