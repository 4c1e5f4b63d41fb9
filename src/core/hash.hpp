#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace scree {

/// A 64-bit running hash of 32-bit words. Not for security.
struct Hasher {
  uint64_t state = 0x9E3779B97F4A7C15u;

  void add(uint32_t word) {
    state = (state ^ word) * 0xD6E8FEB86659FD93u;
    state ^= state >> 32;
  }
  /// `bytes` is a multiple of 4, and holds no padding.
  void add(const void* data, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += 4) {
      uint32_t word = 0;
      std::memcpy(&word, static_cast<const char*>(data) + offset, 4);
      add(word);
    }
  }
};

}  // namespace scree
