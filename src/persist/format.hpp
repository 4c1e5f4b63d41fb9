#pragma once

#include "core/bytes.hpp"
#include "world/fields/field.hpp"

// What writing and reading a save share. docs/save-format.md describes the bytes.
namespace scree {

inline constexpr char kSaveMagic[] = "SCREESAV";
/// Raised only by a change that an earlier release would misread. Every earlier format must still load.
inline constexpr uint32_t kSaveFormat = 1;
/// Raise this when a cached field changes its meaning while its record stays as it is.
inline constexpr uint32_t kCacheVersion = 1;

struct SaveHeader {
  char magic[8];
  uint32_t format;
  /// Of the whole save, in bytes.
  uint32_t length;
  /// Of all that follows this header.
  uint32_t checksum;
};

/// The sections that are not members of `State`.
inline constexpr char kGeometrySection[] = "GEOM", kCacheSection[] = "CACH", kUserSection[] = "USER";

inline constexpr char kFromLaterRelease[] =
    "it is damaged, or holds something that only a later release of Scree knows";

/// How a section's heading names a field.
constexpr uint32_t nameOf(const Field& field) { return field.tag | uint32_t{field.bytes} << 16; }

/// The lasting description of the scene, and the caches, which hold the same sections with other fields.
enum class SavePart : uint8_t { Description, Caches };

constexpr bool isInPart(Role role, SavePart part) {
  return part == SavePart::Description ? role == Role::Described
                                       : role == Role::Cached || role == Role::Reported;
}

/// How many fields of a section a part holds; 1 for its `Slots`. With none, the part lacks the section.
[[nodiscard]] uint32_t fieldsInPart(const Section& section, SavePart part);

/// Differs between versions whose caches differ.
[[nodiscard]] uint32_t cacheSignature();

/// CRC-32, as in zlib and PNG.
[[nodiscard]] uint32_t checksumOf(const uint8_t* bytes, uint32_t size);

}  // namespace scree
