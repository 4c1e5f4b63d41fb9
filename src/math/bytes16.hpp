#pragma once

#include "math/lanes.hpp"

namespace scree {

/// Sixteen lanes of a byte each.
using Bytes16 = uint8_t __attribute__((vector_size(16), may_alias));

/// Bit i is set if byte i is not zero.
SCREE_INLINE uint32_t filledLanes(Bytes16 bytes) {
#if defined(__wasm_simd128__)
  return wasm_i8x16_bitmask(__builtin_bit_cast(v128_t, bytes != 0));
#else
  using Halves = uint64_t __attribute__((vector_size(16)));
  // The product gathers the low bit of each byte into the top byte.
  const Halves gathered =
      (__builtin_bit_cast(Halves, bytes != 0) & 0x0101010101010101u) * 0x0102040810204080u >> 56;
  return static_cast<uint32_t>(gathered[0] | gathered[1] << 8);
#endif
}

/// The bytes of `table` at `places`. A place of 16 or more gives zero.
SCREE_INLINE Bytes16 swizzle(Bytes16 table, Bytes16 places) {
#if defined(__wasm_simd128__)
  return __builtin_bit_cast(
      Bytes16, wasm_i8x16_swizzle(__builtin_bit_cast(v128_t, table), __builtin_bit_cast(v128_t, places)));
#else
  Bytes16 picked{};
  for (int i = 0; i < 16; ++i) picked[i] = places[i] < 16 ? table[places[i]] : 0;
  return picked;
#endif
}

}  // namespace scree
