#pragma once

#include "core/constants.hpp"
#include "math/types.hpp"

namespace scree {

inline constexpr Vec3 kZero{0.0f, 0.0f, 0.0f};
inline constexpr Vec3 kUp{0.0f, 1.0f, 0.0f};
inline constexpr Quat kIdentity{1.0f, 0.0f, 0.0f, 0.0f};

// In lanes, since V8 makes a branch of any choice between two floats.
SCREE_INLINE float minOf(float a, float b) { return minOf(splat(a), splat(b))[0]; }
SCREE_INLINE float maxOf(float a, float b) { return maxOf(splat(a), splat(b))[0]; }
SCREE_INLINE float clampOf(float x, float low, float high) { return minOf(maxOf(x, low), high); }
SCREE_INLINE float absOf(float x) { return __builtin_fabsf(x); }
SCREE_INLINE float sqrtOf(float x) { return __builtin_sqrtf(x); }
SCREE_INLINE float floorOf(float x) { return __builtin_floorf(x); }
/// Rounds a value from 0 to 2^52, without the branches that a cast becomes in wasm.
SCREE_INLINE uint64_t wholeOf(float value) {
  return __builtin_bit_cast(uint64_t, value + 0x1p52) - __builtin_bit_cast(uint64_t, 0x1p52);
}
/// -1 or 1, never 0.
SCREE_INLINE float signOf(float x) { return __builtin_copysignf(1.0f, x + 0.0f); }

SCREE_INLINE Float4 toFloat4(Vec3 v, float w = 0.0f) { return v.lanes(w); }
SCREE_INLINE Float4 toFloat4(Quat q) { return q.lanes(); }
SCREE_INLINE Vec3 toVec3(Float4 v) { return Vec3::of(v); }

/// The work of the functions below, on a vector in the first three lanes. Where code is optimised for size
/// these stay calls, whose arguments are then in registers.
namespace xyz {

SCREE_SHARED float dot(Float4 a, Float4 b) {
  const Float4 products = a * b;
  return products[0] + products[1] + products[2];
}
SCREE_SHARED Float4 cross(Float4 a, Float4 b) {
  const Float4 zxy = a * shuffle<1, 2, 0, 3>(b, b) - shuffle<1, 2, 0, 3>(a, a) * b;
  return shuffle<1, 2, 0, 3>(zxy, zxy);
}
SCREE_SHARED float length(Float4 v) { return sqrtOf(dot(v, v)); }
SCREE_SHARED Float4 unitOr(Float4 v, Float4 fallback) {
  const float squared = dot(v, v);
  return squared > 1e-24f ? v * (1.0f / sqrtOf(squared)) : fallback;
}
SCREE_SHARED float smallest(Float4 v) { return minOf(minOf(v, splatLane<1>(v)), splatLane<2>(v))[0]; }
SCREE_SHARED float largest(Float4 v) { return maxOf(maxOf(v, splatLane<1>(v)), splatLane<2>(v))[0]; }
SCREE_SHARED Float4 alongAxis(int axis, float size) { return keep(Mask4{0, 1, 2, -1} == axis, splat(size)); }
/// v + w t + u × t, where t = 2 u × v and the quaternion is (u, w).
SCREE_SHARED Float4 rotate(Float4 quaternion, Float4 v) {
  const Float4 twice = 2.0f * cross(quaternion, v);
  return v + splatLane<3>(quaternion) * twice + cross(quaternion, twice);
}
/// The same as a call everywhere, for the rarer paths of hot code.
[[gnu::noinline]] inline Float4 rotated(Float4 quaternion, Float4 v) { return rotate(quaternion, v); }
SCREE_SHARED Float4 unrotate(Float4 quaternion, Float4 v) {
  return rotate(quaternion * Float4{-1.0f, -1.0f, -1.0f, 1.0f}, v);
}
SCREE_SHARED Float4 rotate(const Mat3& m, Float4 v) {
  return m[0].lanes() * splatLane<0>(v) + m[1].lanes() * splatLane<1>(v) + m[2].lanes() * splatLane<2>(v);
}
SCREE_SHARED Float4 unrotate(const Mat3& m, Float4 v) {
  return Float4{dot(m[0].lanes(), v), dot(m[1].lanes(), v), dot(m[2].lanes(), v), 0.0f};
}
SCREE_SHARED Float4 rotateExtents(const Mat3& m, Float4 half) {
  return absOf(m[0].lanes()) * splatLane<0>(half) + absOf(m[1].lanes()) * splatLane<1>(half) +
         absOf(m[2].lanes()) * splatLane<2>(half);
}

}  // namespace xyz

SCREE_INLINE Vec3 minOf(Vec3 a, Vec3 b) { return toVec3(minOf(a.lanes(), b.lanes())); }
SCREE_INLINE Vec3 maxOf(Vec3 a, Vec3 b) { return toVec3(maxOf(a.lanes(), b.lanes())); }
SCREE_INLINE Vec3 clampOf(Vec3 v, Vec3 low, Vec3 high) { return minOf(maxOf(v, low), high); }
SCREE_INLINE Vec3 absOf(Vec3 v) { return toVec3(absOf(v.lanes())); }
SCREE_INLINE float smallest(Vec3 v) { return xyz::smallest(v.lanes()); }
SCREE_INLINE float largest(Vec3 v) { return xyz::largest(v.lanes()); }
SCREE_INLINE float middleOf(Vec3 v) { return maxOf(minOf(v.x, v.y), minOf(maxOf(v.x, v.y), v.z)); }
SCREE_INLINE Vec3 alongAxis(int axis, float size) { return toVec3(xyz::alongAxis(axis, size)); }

SCREE_INLINE float dot(Vec3 a, Vec3 b) { return xyz::dot(a.lanes(), b.lanes()); }
SCREE_INLINE Vec3 cross(Vec3 a, Vec3 b) { return toVec3(xyz::cross(a.lanes(), b.lanes())); }
SCREE_INLINE float lengthSquared(Vec3 v) { return dot(v, v); }
SCREE_INLINE float length(Vec3 v) { return xyz::length(v.lanes()); }
/// `v` at unit length, or `fallback` if it is too short to have a direction.
SCREE_INLINE Vec3 unitOr(Vec3 v, Vec3 fallback) { return toVec3(xyz::unitOr(v.lanes(), fallback.lanes())); }
/// Some unit vector at right angles to `v`, which is not zero.
[[gnu::noinline]] inline Vec3 perpendicular(Vec3 v) {
  return unitOr(absOf(v.x) > absOf(v.z) ? Vec3(-v.y, v.x, 0.0f) : Vec3(0.0f, -v.z, v.y), kUp);
}

SCREE_INLINE Vec3 rotate(Quat q, Vec3 v) { return toVec3(xyz::rotate(toFloat4(q), v.lanes())); }
SCREE_INLINE Quat inverted(Quat q) { return Quat::of(q.lanes() * Float4{-1.0f, -1.0f, -1.0f, 1.0f}); }
SCREE_INLINE Vec3 unrotate(Quat q, Vec3 v) { return toVec3(xyz::unrotate(toFloat4(q), v.lanes())); }
SCREE_INLINE float dot(Quat p, Quat q) { return p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w; }
inline Quat normalized(Quat q) {
  const float scale = 1.0f / sqrtOf(dot(q, q));
  return q * scale;
}
SCREE_INLINE bool isUnrotated(Quat q) { return (laneBits(q.lanes() != 0.0f) & 7) == 0; }
/// With the quaternion (u, w):  R = 1 + 2 w [u]× + 2 [u]×².
SCREE_INLINE Mat3 axesOf(Quat rotation) {
  const Float4 q = rotation.lanes(), twice = q + q, squares = q * twice;
  const auto next = [](Float4 v) { return shuffle<1, 2, 0, 3>(v, v); };
  const auto last = [](Float4 v) { return shuffle<2, 0, 1, 3>(v, v); };
  const Float4 diagonal = 1.0f - (next(squares) + last(squares));
  const Float4 products = q * next(twice), turns = splatLane<3>(q) * last(twice);
  const Float4 sums = last(products + turns), differences = products - turns;
  return {toVec3(shuffle<0, 1, 6, 7>(shuffle<0, 5, 2, 7>(diagonal, sums), differences)),
          toVec3(shuffle<0, 5, 2, 7>(shuffle<0, 1, 6, 7>(differences, sums),
                                     shuffle<0, 1, 6, 7>(diagonal, differences))),
          toVec3(shuffle<0, 5, 2, 7>(shuffle<0, 1, 6, 7>(sums, diagonal), differences))};
}
/// The same as a call, for all but the hottest code.
[[gnu::noinline]] inline Mat3 toMatrix(Quat rotation) { return axesOf(rotation); }
SCREE_INLINE Vec3 rotate(const Mat3& m, Vec3 v) { return toVec3(xyz::rotate(m, v.lanes())); }
SCREE_INLINE Vec3 unrotate(const Mat3& m, Vec3 v) { return toVec3(xyz::unrotate(m, v.lanes())); }
/// The half extents of the axis-aligned box around a box that `m` turns.
SCREE_INLINE Vec3 rotateExtents(const Mat3& m, Vec3 half) {
  return toVec3(xyz::rotateExtents(m, half.lanes()));
}

/// A rigid pose: rotate, then translate.
struct Transform {
  Float3 position = kZero;
  Quat rotation = kIdentity;
};

SCREE_INLINE Vec3 toWorld(const Transform& frame, Vec3 point) {
  return frame.position + rotate(frame.rotation, point);
}
SCREE_INLINE Vec3 toLocal(const Transform& frame, Vec3 point) {
  return unrotate(frame.rotation, point - frame.position);
}
inline Transform toWorld(const Transform& frame, const Transform& local) {
  return {toWorld(frame, local.position), frame.rotation * local.rotation};
}
[[gnu::noinline]] inline Transform toLocal(const Transform& frame, const Transform& world) {
  return {toLocal(frame, world.position), inverted(frame.rotation) * world.rotation};
}

struct Aabb {
  Vec3 min = kZero;
  Vec3 max = kZero;
};

/// As saves and TypeScript lay one out.
struct PackedAabb {
  Float3 min, max;
};

SCREE_INLINE Aabb around(Vec3 center, Vec3 half) { return {center - half, center + half}; }
SCREE_INLINE Aabb widened(const Aabb& box, float margin) { return {box.min - margin, box.max + margin}; }
SCREE_INLINE Aabb merged(const Aabb& a, const Aabb& b) { return {minOf(a.min, b.min), maxOf(a.max, b.max)}; }
/// All that `box` covers while it moves by `motion`.
SCREE_INLINE Aabb swept(const Aabb& box, Vec3 motion) {
  return {box.min + minOf(motion, kZero), box.max + maxOf(motion, kZero)};
}
SCREE_INLINE Vec3 centerOf(const Aabb& box) { return 0.5f * (box.min + box.max); }
SCREE_INLINE Vec3 halfOf(const Aabb& box) { return 0.5f * (box.max - box.min); }
/// Touching counts.
SCREE_INLINE bool overlaps(const Aabb& a, const Aabb& b) {
  return largest(maxOf(a.min - b.max, b.min - a.max)) <= 0.0f;
}
inline Aabb toWorld(const Transform& frame, const Aabb& box) {
  return around(toWorld(frame, centerOf(box)), rotateExtents(toMatrix(frame.rotation), halfOf(box)));
}

}  // namespace scree
