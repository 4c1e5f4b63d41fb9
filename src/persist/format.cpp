#include "persist/format.hpp"

#include "core/hash.hpp"

namespace scree {

uint32_t cacheSignature() {
  Hasher hasher;
  hasher.add(kCacheVersion);
  for (const Section& section : kStateSections) {
    const FieldList fields(section, Roles::Caches);
    if (fields.isPresent()) hasher.add(section.tag, 4);
    for (const Field& field : fields) hasher.add(nameOf(field));
  }
  return static_cast<uint32_t>(hasher.state);
}

uint32_t checksumOf(const uint8_t* bytes, uint32_t size) {
  constexpr uint32_t kPolynomial = 0xEDB88320u;
  uint32_t table[256];
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t remainder = byte;
    for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ ((remainder & 1) != 0 ? kPolynomial : 0);
    table[byte] = remainder;
  }
  uint32_t sum = kNone;
  for (uint32_t i = 0; i < size; ++i) sum = (sum >> 8) ^ table[(sum ^ bytes[i]) & 0xFF];
  return ~sum;
}

}  // namespace scree
