#pragma once

#include "persist/format.hpp"

namespace scree {

/// Reads the sections of a save into `State`, and holds each value to its field's rule. What the values say
/// together is for rebuild.hpp and validate.hpp to check.
class SectionReader {
 public:
  /// Faults are reported to `in`.
  SectionReader(State& state, ByteReader& in) : state(state), in(in), saveBytes(in.end - in.next) {}
  SectionReader(const SectionReader&) = delete;
  SectionReader& operator=(const SectionReader&) = delete;
  ~SectionReader();

  /// Takes the next section off `from` if it has this tag, and has `read` consume all of it. False if it was
  /// not next.
  bool readSection(ByteReader& from, const char* tag, const Callback<void(ByteReader&)>& read);
  void readGeometry(ByteReader& from);
  /// A section that is missing, since the save is older than it, is left empty or at its defaults.
  void readPart(ByteReader& from, SavePart part);

 private:
  struct SavedResource {
    ShapeKind kind;
    uint32_t index;
  };

  void readSized(ByteReader& from, const Callback<void(ByteReader&)>& read);
  void readSlots(ByteReader& from, Slots& slots);
  void readRecords(ByteReader& from, const Section& section, SavePart part);
  void readField(ByteReader& from, const Field& field, uint8_t* value);
  void readShapeGeometry(ByteReader& from, Geometry& geometry);
  [[nodiscard]] bool obeys(const Field& field, const uint8_t* value) const;
  void extend(const Section& section, uint32_t count);

  State& state;
  ByteReader& in;
  uint32_t saveBytes;
  /// With one count each, until the reader ends.
  Array<SavedResource> resources;
};

}  // namespace scree
