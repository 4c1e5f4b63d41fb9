#pragma once

#include <cstring>

#include "math/vector.hpp"

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace scree {

/// Four lanes. Every operation on them is exact IEEE, so all builds agree to the bit.
using Float4 = float __attribute__((vector_size(16)));
/// What comparing lanes gives: all ones or all zeros in each.
using Mask4 = int32_t __attribute__((vector_size(16)));

SCREE_INLINE Float4 splat(float x) { return Float4{x, x, x, x}; }
SCREE_INLINE Float4 load4(const void* from) {
  Float4 lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}
SCREE_INLINE void store4(void* to, Float4 lanes) { std::memcpy(to, &lanes, sizeof lanes); }
SCREE_INLINE Float4 toFloat4(const Vec3& v, float w = 0.0f) { return Float4{v.x, v.y, v.z, w}; }
SCREE_INLINE Vec3 toVec3(Float4 v) { return {v[0], v[1], v[2]}; }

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
  return Float4{sqrtOf(a[0]), sqrtOf(a[1]), sqrtOf(a[2]), sqrtOf(a[3])};
}
SCREE_INLINE uint32_t laneBits(Mask4 mask) {
  return static_cast<uint32_t>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
#endif

SCREE_INLINE Float4 absOf(Float4 a) { return fromBits(bitsOf(a) & 0x7FFFFFFF); }
SCREE_INLINE Float4 clampOf(Float4 x, Float4 low, Float4 high) { return minOf(maxOf(x, low), high); }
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

/// Four vectors, one to a lane.
struct Vec3x4 {
  Float4 x, y, z;
};

/// Four quaternions, or four vectors with a number each.
struct Vec4x4 {
  Float4 x, y, z, w;

  [[nodiscard]] SCREE_INLINE Vec3x4 xyz() const { return {x, y, z}; }
};

/// Turns four items into their lanes, and back.
SCREE_INLINE Vec4x4 transpose(Float4 a, Float4 b, Float4 c, Float4 d) {
  const Float4 lowAb = shuffle<0, 4, 1, 5>(a, b), lowCd = shuffle<0, 4, 1, 5>(c, d);
  const Float4 highAb = shuffle<2, 6, 3, 7>(a, b), highCd = shuffle<2, 6, 3, 7>(c, d);
  return {shuffle<0, 1, 4, 5>(lowAb, lowCd), shuffle<2, 3, 6, 7>(lowAb, lowCd),
          shuffle<0, 1, 4, 5>(highAb, highCd), shuffle<2, 3, 6, 7>(highAb, highCd)};
}

SCREE_INLINE Vec3x4 splat(const Vec3& v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
SCREE_INLINE Vec3x4 operator+(const Vec3x4& a, const Vec3x4& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
SCREE_INLINE Vec3x4 operator-(const Vec3x4& a, const Vec3x4& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
SCREE_INLINE Vec3x4 operator*(const Vec3x4& a, const Vec3x4& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
SCREE_INLINE Vec3x4 operator*(const Vec3x4& a, Float4 s) { return {a.x * s, a.y * s, a.z * s}; }
SCREE_INLINE void operator+=(Vec3x4& a, const Vec3x4& b) { a = a + b; }
SCREE_INLINE void operator-=(Vec3x4& a, const Vec3x4& b) { a = a - b; }
SCREE_INLINE Float4 dot(const Vec3x4& a, const Vec3x4& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SCREE_INLINE Vec3x4 cross(const Vec3x4& a, const Vec3x4& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
SCREE_INLINE Vec3x4 keep(Mask4 mask, const Vec3x4& v) {
  return {keep(mask, v.x), keep(mask, v.y), keep(mask, v.z)};
}
SCREE_INLINE void setLane(Vec3x4& lanes, uint32_t lane, const Vec3& v) {
  lanes.x[lane] = v.x;
  lanes.y[lane] = v.y;
  lanes.z[lane] = v.z;
}

/// Four matrices, by columns.
struct Mat3x4 {
  Vec3x4 x, y, z;
};

SCREE_INLINE Vec3x4 rotate(const Mat3x4& m, const Vec3x4& v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
/// The transpose of `m` times `v`.
SCREE_INLINE Vec3x4 unrotate(const Mat3x4& m, const Vec3x4& v) {
  return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}
SCREE_INLINE Mat3x4 toMatrix(const Vec4x4& q) {
  const Float4 x = q.x + q.x, y = q.y + q.y, z = q.z + q.z;
  return {{1.0f - (q.y * y + q.z * z), q.x * y + q.w * z, q.x * z - q.w * y},
          {q.x * y - q.w * z, 1.0f - (q.x * x + q.z * z), q.y * z + q.w * x},
          {q.x * z + q.w * y, q.y * z - q.w * x, 1.0f - (q.x * x + q.y * y)}};
}
/// The quaternion product: `b`, then `a`.
SCREE_INLINE Vec4x4 compose(const Vec4x4& a, const Vec4x4& b) {
  const Vec3x4 v = b.xyz() * a.w + a.xyz() * b.w + cross(a.xyz(), b.xyz());
  return {v.x, v.y, v.z, a.w * b.w - dot(a.xyz(), b.xyz())};
}

/// `q` turned further by the rotation vector `angle`, of up to 3 rad.
/// The ratio of the two polynomials is the Padé approximant of tan(x)/x.
SCREE_INLINE Vec4x4 turned(const Vec4x4& q, const Vec3x4& angle) {
  const Float4 squared = minOf(0.25f * dot(angle, angle), splat(2.4f));
  const Vec3x4 axis = angle * (0.5f - squared * (1.0f / 21.0f));
  const Vec4x4 r = compose({axis.x, axis.y, axis.z, 1.0f + squared * (squared - 45.0f) * (1.0f / 105.0f)}, q);
  // Left as it is when nothing turns, since normalising again can move the last bit.
  const Float4 scale = select(squared > 0.0f, 1.0f / sqrtOf(dot(r.xyz(), r.xyz()) + r.w * r.w), splat(1.0f));
  return {r.x * scale, r.y * scale, r.z * scale, r.w * scale};
}

}  // namespace scree
