#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "world/world.hpp"

// The one list of a scene's state: each array of `State`, and each field of each record, with what it is for
// and which values it may hold. Hashes, snapshots, saves and the checks of a loaded save all walk it. A
// member that is not listed fails to compile.
namespace scree {

enum class Role : uint8_t {
  /// Says what the scene is. Every later release reads it from a save, so its tag and its meaning never
  /// change.
  Described,
  /// Needed only to go on bit for bit. Another version leaves it out of what it loads.
  Cached,
  /// As `Cached`, but not hashed: it follows from who listens or from the count of steps, and moves no body.
  Reported,
  /// Padding, or rebuilt after a load. Neither saved nor hashed.
  Derived,
};

/// A set of roles.
enum class Roles : uint8_t {
  /// The two parts of a save, which hold the same sections with other fields.
  Description = 1 << static_cast<int>(Role::Described),
  Caches = 1 << static_cast<int>(Role::Cached) | 1 << static_cast<int>(Role::Reported),
  Hashed = 1 << static_cast<int>(Role::Described) | 1 << static_cast<int>(Role::Cached),
};

/// The values that a field may hold.
struct Rule {
  enum class Kind : uint8_t {
    /// Floats from `first` to `second`, which hold the bits of floats.
    Range,
    /// A vector or a quaternion of unit length.
    Unit,
    /// Whole numbers up to `first`.
    Whole,
    /// Indices from the `Slots` at the offset `first` of `State`. `second` has `IndexOption`s.
    Index,
    /// Bits, of which those in `first` are saved and those in `second` hashed.
    Flags,
    /// A `Geometry`, whose resource is saved and hashed by its contents.
    Geometry,
  };

  Kind kind;
  uint32_t first = 0, second = 0;
};

enum IndexOption : uint32_t { kOrNone = 1, kOrFreed = 2 };

constexpr Rule between(float least, float most) {
  return {Rule::Kind::Range, __builtin_bit_cast(uint32_t, least), __builtin_bit_cast(uint32_t, most)};
}
constexpr Rule within(float most) { return between(-most, most); }
constexpr Rule upTo(float most) { return between(0.0f, most); }
template <class T>
constexpr Rule wholeUpTo(T most) {
  return {Rule::Kind::Whole, static_cast<uint32_t>(most)};
}
constexpr Rule flagBits(uint32_t saved, uint32_t hashed) { return {Rule::Kind::Flags, saved, hashed}; }
#define SCREE_INDEX(slots, options) (Rule{Rule::Kind::Index, offsetof(State, slots), (options)})

inline constexpr Rule kFinite = within(__FLT_MAX__);
inline constexpr Rule kAnyNumber = within(__builtin_inff());
inline constexpr Rule kNotNegative = upTo(__builtin_inff());
inline constexpr Rule kMagnitude = within(2.0f * kMaxMagnitude);
/// It is the centre of mass that stops at `kMaxCoordinate`; the body's origin may lie beyond.
inline constexpr Rule kPosition = within(2.0f * kMaxCoordinate);
inline constexpr Rule kUnitLength{Rule::Kind::Unit};
inline constexpr Rule kAnyWhole = wholeUpTo(kNone);
inline constexpr Rule kBoolean = wholeUpTo(1);
inline constexpr Rule kGeometry{Rule::Kind::Geometry};

/// One number of up to four bytes, or several of four.
struct Field {
  uint16_t offset, bytes;
  /// Names it in a save. Unique within its record, and never used again.
  uint8_t tag;
  Role role;
  Rule rule;
};

/// These three describe a member of `Record`, which the table's file names first.
#define SCREE_FIELD(tag, member, role, rule) \
  Field { offsetof(Record, member), sizeof(Record{}.member), tag, Role::role, rule }
#define SCREE_DERIVED(member) SCREE_FIELD(0, member, Derived, kAnyWhole)
/// For bit-fields, which have no offset of their own.
#define SCREE_DERIVED_AFTER(member, bytes) \
  Field { offsetof(Record, member) + sizeof(Record{}.member), bytes, 0, Role::Derived, kAnyWhole }

inline constexpr uint32_t kMaxFields = 128;
inline constexpr uint32_t kMaxRecordBytes = 2048;

/// The fields of one kind of record. `FieldList` reads them.
struct Layout {
  /// Without the derived ones. Each offset counts from the end of the field before, and each tag from its
  /// tag, so that most entries are alike, and the tables compress well.
  const Field* deltas;
  uint16_t fieldCount, bytes;
  /// A record as it is before a load fills it in, and as it stays in a free slot.
  const void* blank;
  /// Null, or zeroes the parts of a record's copy that are not in use, and so may hold anything.
  void (*clearUnused)(void* record);
};

template <const auto& Fields>
inline constexpr auto kDeltas = [] {
  constexpr size_t kCount = [] {
    size_t count = 0;
    for (const Field& field : Fields) count += field.role != Role::Derived ? 1 : 0;
    return count;
  }();
  static_assert(kCount <= kMaxFields);
  std::array<Field, kCount> deltas{};
  Field last{};
  size_t count = 0;
  for (const Field& field : Fields) {
    if (field.role == Role::Derived) continue;
    Field& delta = deltas[count++] = field;
    delta.offset -= last.offset + last.bytes;
    delta.tag -= last.tag;
    last = field;
  }
  return deltas;
}();

/// Whether the fields fill `bytes`, with no tag given twice.
template <size_t Count>
constexpr bool coversExactly(const Field (&fields)[Count], size_t bytes) {
  size_t sum = 0;
  for (size_t i = 0; i < Count; ++i) {
    sum += fields[i].bytes;
    for (size_t j = 0; j < i; ++j) {
      if (fields[i].offset == fields[j].offset || (fields[i].tag != 0 && fields[i].tag == fields[j].tag))
        return false;
    }
  }
  return sum == bytes;
}

template <class Record, const auto& Fields>
constexpr Layout layoutOf(void (*clearUnused)(void*) = nullptr) {
  static_assert(coversExactly(Fields, sizeof(Record)),
                "List every field once, and the padding as a field named `unused`");
  static_assert(std::is_trivially_copyable_v<Record> && sizeof(Record) % 4 == 0 &&
                sizeof(Record) <= kMaxRecordBytes);
  return {kDeltas<Fields>.data(), kDeltas<Fields>.size(), sizeof(Record), &kBlank<Record>, clearUnused};
}

/// One member of `State`.
struct Section {
  enum class Kind : uint8_t {
    /// The single values at the start of `State`.
    Values,
    Slots,
    /// An array with an item for each index of the `Slots` at `slotsOffset`.
    Table,
    /// An array of any length.
    List,
  };

  /// Four letters that name it in a save.
  char tag[5];
  Kind kind;
  /// Of a `Slots` or a `List`. The fields of the others have their own.
  Role role;
  uint16_t offset, slotsOffset;
  const Layout* layout;
};

/// A `Slots` comes before its tables and before any field that indexes it. Saves hold sections and fields in
/// the order of their lists, so those of a release keep their order among themselves for ever.
extern const std::span<const Section> kStateSections;

/// The fields of a section that have one of some roles, in order.
class FieldList {
 public:
  FieldList(const Section& section, Roles roles);

  /// Whether the section has anything of those roles. `Slots` have no fields.
  [[nodiscard]] bool isPresent() const { return present; }
  [[nodiscard]] uint32_t size() const { return count; }
  [[nodiscard]] const Field* begin() const { return fields; }
  [[nodiscard]] const Field* end() const { return fields + count; }

 private:
  uint32_t count = 0;
  bool present;
  Field fields[kMaxFields];
};

inline Slots& slotsAt(State& state, uint32_t offset) {
  return *reinterpret_cast<Slots*>(reinterpret_cast<char*>(&state) + offset);
}
/// Of a table or a list.
inline ArrayStorage& arrayOf(State& state, const Section& section) {
  return *reinterpret_cast<ArrayStorage*>(reinterpret_cast<char*>(&state) + section.offset);
}

/// Walks the records of a section that are in use, in order.
struct RecordWalk {
  State& state;
  const Section& section;
  uint32_t index = 0;

  /// Null after the last.
  [[nodiscard]] uint8_t* next();
};

/// All the memory of `State` and `Derived`, but for the owner lists, whose number varies.
void visitStorage(World& world, const StorageVisitor& visit);

}  // namespace scree
