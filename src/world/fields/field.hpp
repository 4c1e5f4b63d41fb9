#pragma once

#include <cstddef>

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

struct Field {
  uint16_t offset, bytes;
  /// Names it in a save. Unique within its record, and never used again.
  uint8_t tag;
  Role role;
  /// The size of each of its numbers.
  uint8_t numberBytes;
  Rule rule;
};

/// These three describe a member of `Record`, which the table's file names first.
#define SCREE_FIELD(tag, member, role, rule)                            \
  Field {                                                               \
    offsetof(Record, member), sizeof(Record{}.member), tag, Role::role, \
        kNumberBytes<decltype(Record{}.member)>, rule                   \
  }
#define SCREE_DERIVED(member) SCREE_FIELD(0, member, Derived, kAnyWhole)
/// For bit-fields, which have no offset of their own.
#define SCREE_DERIVED_AFTER(member, bytes) \
  Field { offsetof(Record, member) + sizeof(Record{}.member), bytes, 0, Role::Derived, 1, kAnyWhole }

template <class T>
inline constexpr uint8_t kNumberBytes =
    sizeof(std::remove_all_extents_t<T>) < 4 ? sizeof(std::remove_all_extents_t<T>) : 4;

inline constexpr uint32_t kMaxRecordBytes = 2048;

/// The fields of one kind of record.
struct Layout {
  const Field* fields;
  uint32_t fieldCount;
  uint32_t bytes;
  /// Writes a record as it is before a load fills it in, and as it stays in a free slot.
  void (*reset)(void* record);
  /// Null, or zeroes the parts of a record's copy that are not in use, and so may hold anything.
  void (*clearUnused)(void* record);

  [[nodiscard]] const Field* begin() const { return fields; }
  [[nodiscard]] const Field* end() const { return fields + fieldCount; }
};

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
  return {Fields, sizeof Fields / sizeof(Field), sizeof(Record), [](void* record) { new (record) Record(); },
          clearUnused};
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
void visitState(const Callback<void(const Section&)>& visit);

inline Slots& slotsAt(State& state, uint32_t offset) {
  return *reinterpret_cast<Slots*>(reinterpret_cast<char*>(&state) + offset);
}
/// Of a table or a list.
inline ArrayStorage& arrayOf(State& state, const Section& section) {
  return *reinterpret_cast<ArrayStorage*>(reinterpret_cast<char*>(&state) + section.offset);
}

/// Calls `visit(record)` for each record of a section that is in use, in order.
void forEachRecord(State& state, const Section& section, const Callback<void(uint8_t*)>& visit);

/// All the memory of `State` and `Derived`, but for the owner lists, whose number varies.
void visitStorage(World& world, const StorageVisitor& visit);

}  // namespace scree
