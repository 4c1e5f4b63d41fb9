#pragma once

#include "math/vector.hpp"

// Vectors, quaternions and matrices four at a time, one to a lane.
namespace scree {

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

SCREE_INLINE Vec3x4 splat(Vec3 v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
SCREE_INLINE Vec3x4 operator+(const Vec3x4& a, const Vec3x4& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
SCREE_INLINE Vec3x4 operator-(const Vec3x4& a, const Vec3x4& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
SCREE_INLINE Vec3x4 operator*(const Vec3x4& a, const Vec3x4& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
SCREE_INLINE Vec3x4 operator*(const Vec3x4& a, Float4 s) { return {a.x * s, a.y * s, a.z * s}; }
SCREE_INLINE void operator+=(Vec3x4& a, const Vec3x4& b) { a = a + b; }
SCREE_INLINE void operator-=(Vec3x4& a, const Vec3x4& b) { a = a - b; }
SCREE_INLINE Float4 dot(const Vec3x4& a, const Vec3x4& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3x4 cross(const Vec3x4& a, const Vec3x4& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
SCREE_INLINE Vec3x4 keep(Mask4 mask, const Vec3x4& v) {
  return {keep(mask, v.x), keep(mask, v.y), keep(mask, v.z)};
}
SCREE_INLINE Vec3x4 select(Mask4 mask, const Vec3x4& yes, const Vec3x4& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}
SCREE_INLINE Vec3 laneOf(const Vec3x4& v, uint32_t lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }
/// One lane in memory, which is cheaper to reach than a lane of a register that a variable picks.
SCREE_INLINE float& laneAt(Float4& lanes, uint32_t lane) { return reinterpret_cast<float*>(&lanes)[lane]; }
SCREE_INLINE float laneAt(const Float4& lanes, uint32_t lane) {
  return reinterpret_cast<const float*>(&lanes)[lane];
}
SCREE_INLINE Vec3 laneAt(const Vec3x4& v, uint32_t lane) {
  const float* column = reinterpret_cast<const float*>(&v) + lane;
  return {column[0], column[4], column[8]};
}
SCREE_INLINE void setLane(Vec3x4& lanes, uint32_t lane, Vec3 v) {
  lanes.x[lane] = v.x;
  lanes.y[lane] = v.y;
  lanes.z[lane] = v.z;
}

/// Four matrices, by columns.
struct Mat3x4 {
  Vec3x4 x, y, z;
};

inline Vec3x4 rotate(const Mat3x4& m, const Vec3x4& v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
/// The transpose of `m` times `v`.
inline Vec3x4 unrotate(const Mat3x4& m, const Vec3x4& v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }
inline Mat3x4 toMatrix(const Vec4x4& q) {
  const Float4 x = q.x + q.x, y = q.y + q.y, z = q.z + q.z;
  return {{1.0f - (q.y * y + q.z * z), q.x * y + q.w * z, q.x * z - q.w * y},
          {q.x * y - q.w * z, 1.0f - (q.x * x + q.z * z), q.y * z + q.w * x},
          {q.x * z + q.w * y, q.y * z - q.w * x, 1.0f - (q.x * x + q.y * y)}};
}
/// The quaternion product: `b`, then `a`.
inline Vec4x4 compose(const Vec4x4& a, const Vec4x4& b) {
  const Vec3x4 v = b.xyz() * a.w + a.xyz() * b.w + cross(a.xyz(), b.xyz());
  return {v.x, v.y, v.z, a.w * b.w - dot(a.xyz(), b.xyz())};
}

}  // namespace scree
