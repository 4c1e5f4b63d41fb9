#pragma once

#include "core/bytes.hpp"
#include "world/fields/field.hpp"

// What writing and reading a save share. docs/save-format.md describes the bytes.
namespace scree {

inline constexpr char kSaveMagic[] = "SCREESAV";
/// Raised only by a change that an earlier release would misread. Every earlier format must still load.
inline constexpr uint32_t kSaveFormat = 1;
/// Raise this when a cached field changes its meaning while its record stays as it is.
inline constexpr uint32_t kCacheVersion = 2;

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

/// Differs between versions whose caches differ.
[[nodiscard]] uint32_t cacheSignature();

/// CRC-32, as in zlib and PNG.
[[nodiscard]] uint32_t checksumOf(const uint8_t* bytes, uint32_t size);

}  // namespace scree
