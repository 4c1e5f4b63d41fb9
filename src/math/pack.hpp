#pragma once

#include "math/lanes.hpp"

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
#if defined(__wasm_simd128__)
  wasm_v128_store(to, wasm_i8x16_swizzle(bitsOf(values), wasm_v128_load(kPackOrders.bytes[lanes])));
#else
  for (int i = 0; i < 16; i += 4) {
    std::memcpy(static_cast<char*>(to) + i,
                reinterpret_cast<const char*>(&values) + kPackOrders.bytes[lanes][i], 4);
  }
#endif
}

}  // namespace scree
