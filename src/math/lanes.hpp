#pragma once

#include <cstdint>
#include <cstring>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <xmmintrin.h>
#endif

/// For small functions that hot loops need inlined even in files optimised for size.
#define SCREE_INLINE [[gnu::always_inline]] inline
/// For those that hot files inline, and that all other files call.
#ifdef __OPTIMIZE_SIZE__
#define SCREE_SHARED [[gnu::noinline]] inline
#else
#define SCREE_SHARED SCREE_INLINE
#endif

namespace scree {

/// Four lanes. Every operation on them is exact IEEE, so all builds agree to the bit.
using Float4 = float __attribute__((vector_size(16)));
/// What comparing lanes gives: all ones or all zeros in each.
using Mask4 = int32_t __attribute__((vector_size(16)));
/// Four unsigned lanes, whose arithmetic wraps.
using Word4 = uint32_t __attribute__((vector_size(16)));

SCREE_INLINE Float4 splat(float x) { return Float4{x, x, x, x}; }
SCREE_INLINE Float4 load4(const void* from) {
  Float4 lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}
SCREE_INLINE void store4(void* to, Float4 lanes) { std::memcpy(to, &lanes, sizeof lanes); }

SCREE_INLINE Mask4 bitsOf(Float4 v) { return __builtin_bit_cast(Mask4, v); }
SCREE_INLINE Float4 fromBits(Mask4 v) { return __builtin_bit_cast(Float4, v); }
SCREE_INLINE Float4 select(Mask4 mask, Float4 yes, Float4 no) {
  return fromBits((mask & bitsOf(yes)) | (~mask & bitsOf(no)));
}
/// `value` where the mask is set, else zero.
SCREE_INLINE Float4 keep(Mask4 mask, Float4 value) { return fromBits(mask & bitsOf(value)); }
/// With its fourth number set to zero.
SCREE_INLINE Float4 keepXyz(Float4 value) { return keep(Mask4{-1, -1, -1, 0}, value); }

// minOf and maxOf give `a` if either is NaN, as their scalar twins do. laneBits has bit i set for lane i.
#if defined(__wasm_simd128__)
SCREE_INLINE Float4 minOf(Float4 a, Float4 b) { return __builtin_wasm_pmin_f32x4(a, b); }
SCREE_INLINE Float4 maxOf(Float4 a, Float4 b) { return __builtin_wasm_pmax_f32x4(a, b); }
SCREE_INLINE Float4 sqrtOf(Float4 a) { return __builtin_wasm_sqrt_f32x4(a); }
SCREE_INLINE uint32_t laneBits(Mask4 mask) { return wasm_i32x4_bitmask(mask); }
#elif defined(__SSE2__)
SCREE_INLINE Float4 minOf(Float4 a, Float4 b) { return _mm_min_ps(b, a); }
SCREE_INLINE Float4 maxOf(Float4 a, Float4 b) { return _mm_max_ps(b, a); }
SCREE_INLINE Float4 sqrtOf(Float4 a) { return _mm_sqrt_ps(a); }
SCREE_INLINE uint32_t laneBits(Mask4 mask) { return static_cast<uint32_t>(_mm_movemask_ps(fromBits(mask))); }
#else
SCREE_INLINE Float4 minOf(Float4 a, Float4 b) { return select(b < a, b, a); }
SCREE_INLINE Float4 maxOf(Float4 a, Float4 b) { return select(a < b, b, a); }
SCREE_INLINE Float4 sqrtOf(Float4 a) {
  return Float4{__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]), __builtin_sqrtf(a[2]), __builtin_sqrtf(a[3])};
}
SCREE_INLINE uint32_t laneBits(Mask4 mask) {
  return static_cast<uint32_t>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
#endif

SCREE_INLINE Float4 absOf(Float4 a) { return fromBits(bitsOf(a) & 0x7FFFFFFF); }
SCREE_INLINE Float4 clampOf(Float4 x, Float4 low, Float4 high) { return minOf(maxOf(x, low), high); }
SCREE_INLINE Float4 floorOf(Float4 a) {
#if defined(__wasm_simd128__)
  return __builtin_elementwise_floor(a);
#else
  return Float4{__builtin_floorf(a[0]), __builtin_floorf(a[1]), __builtin_floorf(a[2]),
                __builtin_floorf(a[3])};
#endif
}
/// 1/x where x is positive, else zero.
SCREE_INLINE Float4 reciprocalOrZero(Float4 x) { return keep(x > 1e-30f, 1.0f / x); }
template <int X, int Y, int Z, int W>
SCREE_INLINE Float4 shuffle(Float4 a, Float4 b) {
#if defined(__wasm_simd128__)
  // LLVM leaves this form as written. In the other it changes the lanes that nothing reads, which turns a
  // pattern that browsers know as one instruction into three.
  return fromBits(wasm_i32x4_shuffle(bitsOf(a), bitsOf(b), X, Y, Z, W));
#else
  return __builtin_shufflevector(a, b, X, Y, Z, W);
#endif
}
template <int X, int Y, int Z, int W>
SCREE_INLINE Mask4 shuffle(Mask4 a, Mask4 b) {
  return bitsOf(shuffle<X, Y, Z, W>(fromBits(a), fromBits(b)));
}
template <int Lane>
SCREE_INLINE Float4 splatLane(Float4 a) {
  return shuffle<Lane, Lane, Lane, Lane>(a, a);
}
SCREE_INLINE float smallest(Float4 a) {
  const Float4 pairs = minOf(a, shuffle<2, 3, 0, 1>(a, a));
  return minOf(pairs, shuffle<1, 0, 3, 2>(pairs, pairs))[0];
}
SCREE_INLINE float largest(Float4 a) {
  const Float4 pairs = maxOf(a, shuffle<2, 3, 0, 1>(a, a));
  return maxOf(pairs, shuffle<1, 0, 3, 2>(pairs, pairs))[0];
}

}  // namespace scree
