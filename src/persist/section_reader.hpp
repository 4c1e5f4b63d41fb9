#pragma once

#include "persist/format.hpp"

namespace scree {

/// Reads the sections of a save into `State`, and holds each value to its field's rule. What the values say
/// together is for rebuild.hpp and validate.hpp to check.
class SectionReader {
 public:
  /// Faults are reported to `in`.
  SectionReader(State& state, ByteReader& in) : state(state), in(in), saveBytes(in.left()) {}
  SectionReader(const SectionReader&) = delete;
  SectionReader& operator=(const SectionReader&) = delete;
  ~SectionReader();

  /// If the next section has this tag, makes its contents all that is left of `in`, and returns where that
  /// ended before. Else returns null.
  [[nodiscard]] const uint8_t* enter(const char* tag);
  /// Takes what `enter` returned, once the contents are read.
  void leave(const uint8_t* outerEnd);

  void readGeometry();
  /// A section that is missing, since the save is older than it, is left empty or at its defaults.
  void readPart(Roles part);

 private:
  struct SavedResource {
    ShapeKind kind;
    uint32_t index;
  };

  [[nodiscard]] const uint8_t* enterSized();
  bool readSlots(Slots& slots);
  bool readRecords(const Section& section, const FieldList& fields);
  bool readShapeGeometry(Geometry& geometry);
  [[nodiscard]] bool obeys(const Field& field, const uint8_t* value) const;
  void extend(const Section& section, uint32_t count);

  State& state;
  ByteReader& in;
  uint32_t saveBytes;
  /// With one count each, until the reader ends.
  Array<SavedResource> resources;
};

}  // namespace scree
