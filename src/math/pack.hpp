#pragma once

#include "math/bytes16.hpp"

namespace scree {

/// For each set of lanes, the bytes that move them to the front. The first lane fills the rest.
struct PackOrders {
  alignas(16) uint8_t bytes[16][16] = {};

  constexpr PackOrders() {
    for (int lanes = 0; lanes < 16; ++lanes) {
      for (int from = 0, to = 0; from < 16; ++from) {
        bytes[lanes][from] = static_cast<uint8_t>(from % 4);
        if (((lanes >> (from / 4)) & 1) != 0) bytes[lanes][to++] = static_cast<uint8_t>(from);
      }
    }
  }
};
inline constexpr PackOrders kPackOrders;

/// Writes the chosen lanes side by side. It overwrites four words, whatever their count.
SCREE_INLINE void storePacked(void* to, Float4 values, uint32_t lanes) {
  const Bytes16 order = *reinterpret_cast<const Bytes16*>(kPackOrders.bytes[lanes]);
  store4(to, __builtin_bit_cast(Float4, swizzle(__builtin_bit_cast(Bytes16, values), order)));
}

}  // namespace scree
