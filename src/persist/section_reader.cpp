#include "persist/section_reader.hpp"

#include "core/resource.hpp"
#include "shapes/storage.hpp"

namespace scree {
namespace {

/// A record in use takes more of a save than this, which bounds the memory that a short one can ask for.
constexpr uint32_t kMinRecordBytes = 32;
/// By which the square of a unit length may miss 1.
constexpr float kUnitTolerance = 1e-3f;

}  // namespace

SectionReader::~SectionReader() {
  for (const SavedResource& resource : resources) releaseResource(resource.index);
}

const uint8_t* SectionReader::enterSized() {
  const uint8_t* outerEnd = in.end;
  const uint32_t length = in.readWord();
  if (in.holds(length, 1)) in.end = in.next + length;
  return outerEnd;
}

const uint8_t* SectionReader::enter(const char* tag) {
  if (in.left() < 4 || std::memcmp(in.next, tag, 4) != 0) return nullptr;
  in.next += 4;
  in.place = tag;
  return enterSized();
}

void SectionReader::leave(const uint8_t* outerEnd) {
  if (in.left() > 0) in.refuse("a section is longer than its contents");
  in.end = outerEnd;
  if (in.fault != nullptr) in.next = outerEnd;
}

void SectionReader::readGeometry() {
  while (in.left() > 0) {
    const uint32_t kind = in.readWord();
    if (kind >= kShapeKindCount) in.refuse(kFromLaterRelease);
    if (!resources.reserveMore()) in.runOutOfMemory();
    const uint8_t* outerEnd = enterSized();
    if (in.fault == nullptr)
      resources.push({static_cast<ShapeKind>(kind), readResource(static_cast<ShapeKind>(kind), in)});
    leave(outerEnd);
  }
}

void SectionReader::readPart(Roles part) {
  for (const Section& section : kStateSections) {
    if (in.fault != nullptr) return;
    in.place = section.tag;
    if (section.kind == Section::Kind::Table) extend(section, slotsAt(state, section.slotsOffset).bound());
    const FieldList fields(section, part);
    if (!fields.isPresent()) continue;
    if (const uint8_t* outerEnd = enter(section.tag)) {
      if (section.kind == Section::Kind::Slots) {
        readSlots(slotsAt(state, section.offset));
      } else {
        readRecords(section, fields);
      }
      leave(outerEnd);
    }
    if (section.kind == Section::Kind::Slots) continue;
    // Also the fields that the save left at their defaults, since a default index may name nothing.
    for (RecordWalk records{state, section}; const uint8_t* record = records.next();) {
      for (const Field& field : fields) {
        if (!obeys(field, record + field.offset)) in.refuse("a value is out of range");
      }
    }
  }
}

void SectionReader::extend(const Section& section, uint32_t count) {
  ArrayStorage& array = arrayOf(state, section);
  const Layout& layout = *section.layout;
  if (count > array.capacity && !array.reallocate(count, layout.bytes)) {
    in.runOutOfMemory();
    return;
  }
  for (; array.count < count; ++array.count)
    std::memcpy(static_cast<uint8_t*>(array.items) + size_t{array.count} * layout.bytes, layout.blank,
                layout.bytes);
}

bool SectionReader::readSlots(Slots& slots) {
  const uint32_t bound = in.readWord(), freeCount = in.left() / 4;
  if (freeCount > bound || bound - freeCount > saveBytes / kMinRecordBytes)
    return in.refuse("a count is larger than the save");
  if (!slots.reserve(bound)) return in.runOutOfMemory();
  while (slots.bound() < bound) slots.take();
  while (in.left() >= 4) {
    const uint32_t index = in.readWord();
    if (!slots.isLive(index)) return in.refuse("a list of free slots is wrong");
    slots.give(index);
  }
  return true;
}

bool SectionReader::readRecords(const Section& section, const FieldList& fields) {
  const Field* saved[kMaxFields];
  const uint32_t count = in.readWord();
  uint32_t recordBytes = 0;
  // Fields come in the order of their layout, so none can come twice. One that is missing keeps its default.
  const Field* field = fields.begin();
  for (uint32_t i = 0; i < count; ++i, ++field) {
    const uint32_t name = in.readWord();
    while (field != fields.end() && name != nameOf(*field)) ++field;
    if (field == fields.end()) return in.refuse(kFromLaterRelease);
    saved[i] = field;
    recordBytes += field->bytes;
  }
  if (section.kind == Section::Kind::List && recordBytes > 0) {
    arrayOf(state, section).count = 0;
    extend(section, in.left() / recordBytes);
  }
  for (RecordWalk records{state, section}; uint8_t* record = records.next();) {
    for (uint32_t i = 0; i < count; ++i) {
      uint8_t* value = record + saved[i]->offset;
      const bool isGeometry = saved[i]->rule.kind == Rule::Kind::Geometry;
      if (!(isGeometry ? readShapeGeometry(*reinterpret_cast<Geometry*>(value))
                       : in.read(value, saved[i]->bytes)))
        return false;
    }
  }
  return true;
}

bool SectionReader::readShapeGeometry(Geometry& geometry) {
  Geometry saved;
  if (!in.read(&saved, sizeof saved)) return false;
  const uint32_t ordinal = saved.resource;
  if (static_cast<uint32_t>(saved.kind) >= kShapeKindCount) return in.refuse(kFromLaterRelease);
  const bool found =
      ordinal == 0 || (ordinal <= resources.size() && resources[ordinal - 1].kind == saved.kind);
  if (found && ordinal != 0) saved.resource = resources[ordinal - 1].index;
  if (!found || !isValid(saved)) return in.refuse("a shape's geometry is not valid");
  retainResource(saved.resource);
  geometry = saved;
  return true;
}

bool SectionReader::obeys(const Field& field, const uint8_t* value) const {
  const Rule& rule = field.rule;
  float squares = 0.0f;
  for (uint32_t offset = 0; offset < field.bytes; offset += 4) {
    uint32_t whole = 0;
    std::memcpy(&whole, value + offset, field.bytes < 4 ? field.bytes : 4);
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
