#include "collision/general.hpp"

#include "collision/box.hpp"
#include "convex/gjk.hpp"

namespace scree {
namespace {

/// A face's normal is taken if it is at most this much worse than the best, so that resting contacts do not
/// flicker. A face also holds points this far outside it. In m, for shapes of 10 cm or more.
constexpr float kFaceBias = 0.1f * kSlop;
/// A face that is turned further from the normal than this cosine is seen edge on.
constexpr float kEdgeOn = 0.05f;
/// Segments lie side by side if the square of the sine between them is less than this: about 6°.
constexpr float kSideBySide = 0.01f;
/// Side by side, they touch as far as they stray from each other by this many times `kFaceBias`.
constexpr float kStripSlacks = 8.0f;
/// `SearchLimits::precision`: about 0.03 mm for a barrel.
constexpr float kPrecision = 5e-5f;
/// `SearchLimits::shallowShare`, for a contact that goes on and for a new one.
constexpr float kLastingShare = 0.1f, kNewShare = 0.01f;
/// `SearchLimits::depthSlack`.
constexpr float kDepthSlack = 0.1f;

/// Two support faces, seen along the normal.
struct FacePair {
  Face &first, &second;
  Vec3 normal;
  /// The sum of both radii, and the second's.
  float radius, secondRadius;
  /// How far outside a face a point may be.
  float slack;
  /// No point is deeper than this gap. One just outside a steep face could seem so.
  float gap = -kHuge;

  /// Lists the corners of their overlap that are within `margin`. It spoils the faces.
  uint32_t findPoints(float margin, ContactPoint* points) const {
    // The reference is the face that the other is clipped to: the polygon that is nearer to facing it.
    const auto merit = [&](const Face& face) {
      const float cosine = absOf(dot(face.normal, normal));
      return face.count > 2 ? (cosine > kEdgeOn ? 1.0f + cosine : 0.0f)
                            : 0.25f * static_cast<float>(face.count);
    };
    const bool flipped = merit(second) > merit(first) + 1e-4f;
    const Face& reference = flipped ? second : first;
    Face& incident = flipped ? first : second;
    const Vec3 up = flipped ? -normal : normal;
    Vec3 plane = reference.normal;
    if (reference.count > 2) {
      if (dot(plane, up) <= kEdgeOn) return 0;
    } else {
      if (reference.count < 2 || incident.count != 2) return 0;
      const Vec3 along = toVec3(reference.points[1] - reference.points[0]);
      const Vec3 other = toVec3(incident.points[1] - incident.points[0]);
      if (lengthSquared(cross(along, other)) >= kSideBySide * lengthSquared(along) * lengthSquared(other))
        return 0;
      plane = up * lengthSquared(along) - along * dot(along, up);
      if (dot(plane, up) <= kEdgeOn * lengthSquared(along)) return 0;
    }

    Float4 scratch[kMaxClipped];
    Float4 *polygon = incident.points, *spare = scratch;
    uint32_t count = incident.count;
    const auto clipAt = [&](Vec3 outward, Float4 corner, float room) {
      const float limit = dot(outward, toVec3(corner)) + room * length(outward);
      // Most sides cut nothing off, and finding that out takes no branch.
      Float4 farthest = splat(-kHuge);
      for (uint32_t i = 0; i < count; ++i)
        farthest = maxOf(farthest, splat(dot3(polygon[i], outward.lanes())));
      if (farthest[0] <= limit) return;
      count = clip(polygon, count, outward.lanes(), limit, spare);
      Float4* const clipped = spare;
      spare = polygon;
      polygon = clipped;
    };
    Float4 last = reference.points[reference.count - 1];
    for (uint32_t i = 0; i < reference.count; ++i) {
      const Vec3 edge = toVec3(reference.points[i] - last);
      last = reference.points[i];
      // A segment stands for a narrow strip, which has ends too.
      clipAt(cross(edge, up), last, slack * (reference.count > 2 ? dot(plane, up) : kStripSlacks));
      if (reference.count == 2) clipAt(edge, last, slack);
    }

    const Float4 slope = toFloat4(plane / dot(plane, up));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; ++i) {
      const float height = maxOf(dot3(polygon[i] - last, slope), gap + radius);
      points[kept] = {toVec3(polygon[i]) + normal * ((flipped ? height : 0.0f) - secondRadius),
                      height - radius};
      kept += height - radius <= margin ? 1 : 0;
    }
    return kept;
  }
};

}  // namespace

[[gnu::noinline]] uint32_t clip(const Float4* from, uint32_t count, Float4 outward, float limit, Float4* to) {
  uint32_t kept = 0;
  Float4 last = from[count - 1];
  float lastOver = dot3(last, outward) - limit;
  // Only rounding can make a polygon cross the plane more than twice, and so outgrow its room.
  for (uint32_t i = 0; i < count && kept + 2 <= kMaxClipped; ++i) {
    const Float4 point = from[i];
    const float over = dot3(point, outward) - limit;
    if ((over > 0.0f) != (lastOver > 0.0f) && (count > 2 || i > 0))
      to[kept++] = last + (point - last) * (lastOver / (lastOver - over));
    to[kept] = point;
    kept += over > 0.0f ? 0 : 1;
    last = point;
    lastOver = over;
  }
  return kept;
}

float collideGeneral(const Core& first, const Core& second, Vec3 guess, bool lasting, float margin,
                     Patch& patch) {
  patch.count = 0;
  Proximity found =
      findProximity(first, second, guess,
                    {margin, kHuge, lasting ? kLastingShare : kNewShare, kPrecision, lasting, kDepthSlack});
  Separation& separation = found.separation;
  const float gap = separation.gap;
  if (gap > margin) return gap;

  const float bias = kFaceBias * minOf(1.0f, 10.0f * minOf(first.outerRadius, second.outerRadius));
  Face firstFace, secondFace;
  // A sphere or capsule rolls over an edge with every normal in turn.
  snapToFace(first, second, second.radius > 0.0f ? 0.002f * bias : bias, separation, firstFace, secondFace);
  patch.normal = separation.normal;
  ContactPoint points[kMaxClipped + 1];
  uint32_t count =
      FacePair{firstFace, secondFace, patch.normal, first.radius + second.radius, second.radius, bias, gap}
          .findPoints(margin, points);
  float deepest = kHuge;
  for (uint32_t i = 0; i < count; ++i) deepest = minOf(deepest, points[i].separation);
  // Corners, crossed edges and round rims can touch where the faces do not overlap.
  if (deepest > gap + bias) points[count++] = {found.point - patch.normal * second.radius, gap};
  keepBestPoints(points, count, patch);
  return gap;
}

float collideGeneral(const Geometry& first, const Convex& convex, Vec3 guess, float margin, Patch& patch) {
  const bool lasting = guess != kZero;
  return collideGeneral(Core(first, -convex.center, kIdentityAxes), Core(convex.geometry, kZero, convex.axes),
                        lasting ? guess : unitOr(convex.center, kUp), lasting, margin, patch);
}

void clipToFace(const Core& owner, Vec3 normal, const Convex& convex, float margin, Patch& patch) {
  const Core core(convex.geometry, kZero, convex.axes);
  Face face, incident;
  owner.supportFace(normal, core, face);
  core.supportFace(-normal, owner, incident);
  ContactPoint points[kMaxClipped];
  patch.normal = normal;
  keepBestPoints(points,
                 FacePair{face, incident, normal, core.radius, core.radius, 0.0f}.findPoints(margin, points),
                 patch);
}

}  // namespace scree
