#include <initializer_list>

#include "collision/box.hpp"

namespace scree {
namespace {

/// A later axis must beat the first box's faces by this much, so that resting contacts do not flicker. In m.
constexpr float kFaceBias = 0.1f * kSlop;
constexpr float kEdgeBias = 0.4f * kSlop;

/// Of 2.6°. Crossed edges whose normal is this near a face's are that face lying on an edge. With their one
/// point, a plank would rock from side to side on a ledge, and sink into it.
constexpr float kNearlyFace = 0.999f;

constexpr int kNextAxis[4] = {1, 2, 0, 1};

/// Cuts off the part of a polygon where `sign` times the lane is over `limit`.
template <int Lane>
SCREE_INLINE uint32_t clip(const Float4* from, uint32_t count, float sign, float limit, Float4* to) {
  uint32_t kept = 0;
  if (count == 0) return 0;
  Float4 last = from[count - 1];
  float lastOver = sign * last[Lane] - limit;
  for (uint32_t i = 0; i < count; ++i) {
    const Float4 point = from[i];
    const float over = sign * point[Lane] - limit;
    if ((over > 0.0f) != (lastOver > 0.0f))
      to[kept++] = last + (point - last) * (lastOver / (lastOver - over));
    to[kept] = point;
    kept += over > 0.0f ? 0 : 1;
    last = point;
    lastOver = over;
  }
  return kept;
}

/// The contact of the first box's edge along `axisA` with the second's along `axisB`.
void collideEdges(Vec3 half, const Convex& box, int axisA, int axisB, float gap, float margin, Patch& patch) {
  const Vec3 along = box.axes[axisB];
  Vec3 normal = unitOr(cross(alongAxis(axisA, 1.0f), along), kUp);
  normal = normal * signOf(dot(normal, box.center));
  const Vec3 facing = unrotate(box.axes, normal);
  const float nearA = largest(absOf(normal)), nearB = largest(absOf(facing));
  if (maxOf(nearA, nearB) > kNearlyFace) {
    const Vec3 own = nearB > nearA ? facing : normal;
    const int axis = largestAxis(absOf(own));
    (nearB > nearA ? collideSecondFace : clipBoxToFace)(half, box, axis, signOf(at(own, axis)), margin,
                                                        patch);
    // The face gives the points, and the edges the true normal.
    patch.normal = normal;
    if (patch.count > 0) return;
  }
  Vec3 cornerA = half, cornerB = box.geometry.half;
  for (int i = 0; i < 3; ++i) {
    at(cornerA, i) *= i == axisA ? 0.0f : signOf(at(normal, i));
    at(cornerB, i) *= i == axisB ? 0.0f : -signOf(at(facing, i));
  }
  const Vec3 middle = rotate(box.axes, cornerB), between = box.center + middle - cornerA;
  const float cosine = at(along, axisA), reach = at(box.geometry.half, axisB);
  const float t = (cosine * at(between, axisA) - dot(between, along)) / (1.0f - cosine * cosine);
  setSinglePoint(patch, normal, middle + along * clampOf(t, -reach, reach), gap);
}

/// A later candidate for a patch must win by 5%, or the choice flickers.
constexpr float kKeep = 1.05f;

/// Of some points, the one that adds most to the area of a patch.
struct Outermost {
  const ContactPoint* points;
  uint32_t count;
  const Float3& normal;
  /// Twice what it adds, or while there is none, the least that counts.
  float area;
  uint32_t index = kNone;

  /// Tries the points to the left of the line between two of them.
  [[gnu::noinline]] void lookBeyond(uint32_t from, uint32_t to) {
    const Vec3 start = points[from].position, across = cross(normal, points[to].position - start);
    for (uint32_t i = 0; i < count; ++i) {
      const float own = dot(points[i].position - start, across);
      if (own <= kKeep * area) continue;
      area = own;
      index = i;
    }
  }
};

}  // namespace

void collideSecondFace(Vec3 half, const Convex& box, int axis, float sign, float margin, Patch& patch) {
  const Mat3& m = box.axes;
  const Convex first{
      makeBox(half), kZero - unrotate(m, box.center),
      Mat3(Vec3(m[0].x, m[1].x, m[2].x), Vec3(m[0].y, m[1].y, m[2].y), Vec3(m[0].z, m[1].z, m[2].z))};
  clipBoxToFace(box.geometry.half, first, axis, -sign, margin, patch);
  for (uint32_t i = 0; i < patch.count; ++i) {
    ContactPoint& point = patch.points[i];
    point.position = rotate(m, point.position + first.center - patch.normal * point.separation);
  }
  patch.normal = kZero - rotate(m, patch.normal);
}

void keepBestPoints(const ContactPoint* points, uint32_t count, Patch& patch) {
  patch.count = count;
  if (count <= kMaxPoints) {
    for (uint32_t i = 0; i < count; ++i) patch.points[i] = points[i];
    return;
  }
  uint32_t first = 0, second = 0;
  for (uint32_t i = 1; i < count; ++i) {
    if (points[i].separation < points[first].separation - kFaceBias) first = i;
  }
  const Vec3 start = points[first].position;
  float most = -1.0f;
  for (uint32_t i = 0; i < count; ++i) {
    const float squared = lengthSquared(points[i].position - start);
    if (squared <= kKeep * most) continue;
    most = squared;
    second = i;
  }
  // The farthest out on each side of those two. Where one side is empty, the farthest out of the triangle.
  Outermost left{points, count, patch.normal, 1e-3f * most}, right = left;
  left.lookBeyond(first, second);
  right.lookBeyond(second, first);
  if (left.index != kNone && right.index == kNone) {
    right.lookBeyond(first, left.index);
    right.lookBeyond(left.index, second);
  } else if (left.index == kNone && right.index != kNone) {
    left.lookBeyond(second, right.index);
    left.lookBeyond(right.index, first);
  }
  patch.count = 0;
  for (const uint32_t index : {first, second == first ? kNone : second, left.index, right.index}) {
    if (index != kNone) patch.points[patch.count++] = points[index];
  }
}

void clipBoxToFace(Vec3 half, const Convex& box, int axis, float sign, float margin, Patch& patch) {
  const int u = kNextAxis[axis], v = kNextAxis[axis + 1];
  // Lanes: along the face's two sides, then out of it.
  const auto toFace = [&](Vec3 p) { return Float4{at(p, u), at(p, v), sign * at(p, axis), 0.0f}; };
  const Vec3* axes = &box.axes[0];
  const Vec3 facing(at(axes[0], axis), at(axes[1], axis), at(axes[2], axis));
  const int incident = largestAxis(absOf(facing));
  const auto halfEdge = [&](int i) { return toFace(axes[i]) * at(box.geometry.half, i); };
  const Float4 center = toFace(box.center);
  const Float4 middle = center - halfEdge(incident) * (sign * signOf(at(facing, incident)));
  const Float4 side = halfEdge(kNextAxis[incident]), up = halfEdge(kNextAxis[incident + 1]);
  Float4 polygon[10], scratch[10];
  polygon[0] = middle + side + up;
  polygon[1] = middle - side + up;
  polygon[2] = middle - side - up;
  polygon[3] = middle + side - up;
  uint32_t count = 4;
  const Float4 limits{at(half, u), at(half, v), 0.0f, 0.0f};
  const uint32_t outside = laneBits(absOf(middle) + absOf(side) + absOf(up) > limits);
  if ((outside & 1) != 0)
    count = clip<0>(scratch, clip<0>(polygon, count, 1.0f, limits[0], scratch), -1.0f, limits[0], polygon);
  if ((outside & 2) != 0)
    count = clip<1>(scratch, clip<1>(polygon, count, 1.0f, limits[1], scratch), -1.0f, limits[1], polygon);

  patch.normal = alongAxis(axis, sign);
  const Float4 backU = toFloat4(alongAxis(u, 1.0f)), backV = toFloat4(alongAxis(v, 1.0f)),
               out = toFloat4(patch.normal);
  ContactPoint points[10];
  ContactPoint* target = count <= kMaxPoints ? patch.points : points;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const Float4 relative = polygon[i] - center;
    const float separation = polygon[i][2] - at(half, axis);
    Float4 point =
        backU * splatLane<0>(relative) + backV * splatLane<1>(relative) + out * splatLane<2>(relative);
    point[3] = separation;
    store4(target + kept, point);
    kept += separation <= margin ? 1 : 0;
  }
  patch.count = kept;
  if (target == points) keepBestPoints(points, kept, patch);
}

float collideBoxes(Vec3 half, const Convex& box, float margin, Patch& patch) {
  patch.count = 0;
  const Float4 halfA = toFloat4(half), halfB = toFloat4(box.geometry.half), center = toFloat4(box.center);
  const Float4 columnX = toFloat4(box.axes[0]), columnY = toFloat4(box.axes[1]),
               columnZ = toFloat4(box.axes[2]);
  const Float4 extents = absOf(columnX) * splatLane<0>(halfB) + absOf(columnY) * splatLane<1>(halfB) +
                         absOf(columnZ) * splatLane<2>(halfB);
  const Vec3 gapsA = toVec3(absOf(center) - halfA - extents);
  const float gapA = largest(gapsA);
  if (gapA > margin) return gapA;
  const float thickness = minOf(smallest(half), smallest(box.geometry.half));
  if (onlyGraze(gapsA, thickness)) return 0.0f;
  const int axisA = largestAxis(gapsA);
  const float signA = signOf(at(box.center, axisA));
  // Wholly over one face, as on the ground: no other axis can matter.
  if (((laneBits(absOf(center) + extents <= halfA) | 1u << axisA) & 7) == 7) {
    clipBoxToFace(half, box, axisA, signA, margin, patch);
    return gapA;
  }

  // From here each lane is one of the second box's axes.
  const Vec3x4 rows = transpose(columnX, columnY, columnZ, Float4{}).xyz();
  const Vec3x4 spans{absOf(rows.x), absOf(rows.y), absOf(rows.z)};
  const Vec3x4 c = splat(box.center), h = splat(half);
  const Float4 seen = dot(rows, c);
  const Vec3 gapsB = toVec3(absOf(seen) - halfB - dot(spans, h));
  const float gapB = largest(gapsB);
  if (gapB > margin) return gapB;
  if (onlyGraze(gapsB, thickness)) return 0.0f;

  const auto edgeGaps = [&](Float4 spanI, Float4 rowJ, Float4 rowK, Float4 offset, Float4 reachA) {
    const Float4 reachB = shuffle<1, 2, 0, 3>(halfB, halfB) * shuffle<2, 0, 1, 3>(spanI, spanI) +
                          shuffle<2, 0, 1, 3>(halfB, halfB) * shuffle<1, 2, 0, 3>(spanI, spanI);
    const Float4 squared = rowJ * rowJ + rowK * rowK;
    // Nearly parallel edges span no plane that the faces do not.
    return select(squared > 1e-4f, (absOf(offset) - reachA - reachB) / sqrtOf(squared + 1e-12f),
                  splat(-kHuge));
  };
  const Float4 edges[3] = {
      edgeGaps(spans.x, rows.y, rows.z, c.z * rows.y - c.y * rows.z, h.y * spans.z + h.z * spans.y),
      edgeGaps(spans.y, rows.z, rows.x, c.x * rows.z - c.z * rows.x, h.z * spans.x + h.x * spans.z),
      edgeGaps(spans.z, rows.x, rows.y, c.y * rows.x - c.x * rows.y, h.x * spans.y + h.y * spans.x)};
  const float gapEdge = largest(maxOf(maxOf(edges[0], edges[1]), edges[2]));
  const float gapFace = maxOf(gapA, gapB), gap = maxOf(gapFace, gapEdge);
  if (gap > margin) return gap;

  const float scale = minOf(1.0f, 10.0f * thickness);
  if (gapEdge <= gapFace + scale * kEdgeBias) {
    if (gapB > gapA + scale * kFaceBias) {
      const int axisB = largestAxis(gapsB);
      collideSecondFace(half, box, axisB, signOf(at(toVec3(seen), axisB)), margin, patch);
    } else {
      clipBoxToFace(half, box, axisA, signA, margin, patch);
    }
    if (patch.count > 0 || gapEdge < gapFace - kSlop) return gap;
  }
  const uint32_t best = __builtin_ctz(laneBits(edges[0] == gapEdge) | laneBits(edges[1] == gapEdge) << 4 |
                                      laneBits(edges[2] == gapEdge) << 8 | 1u << 10);
  collideEdges(half, box, static_cast<int>(best / 4), static_cast<int>(best % 4), gapEdge, margin, patch);
  return gap;
}

}  // namespace scree
