#include "collision/surface_contact.hpp"

#include "collision/box.hpp"
#include "collision/general.hpp"
#include "convex/triangle_gap.hpp"
#include "core/sort.hpp"
#include "mesh/seams.hpp"
#include "shapes/surface_pieces.hpp"

// A shape meets each near triangle as it would any convex shape, the deepest first. Two rules remove the
// seams, and neither needs to know which triangles are neighbours:
//
// 1. A triangle that lies behind the plane of an earlier contact is out of reach, since that contact keeps
// the
//    shape in front of the plane. It can only widen that contact. This hides the walls under a floor.
// 2. A normal other than the triangle's own stands only if the surface does not rise past the point.
// Otherwise
//    the triangle counts with its face alone.
//
// All of it is along the surface's axes, and from the shape's centre.
namespace scree {
namespace {

constexpr uint32_t kMaxCandidates = 96;
/// A triangle's own normal is taken if it is at most this much worse than the best, so that resting contacts
/// do not flicker. In m, for shapes of 10 cm or more.
constexpr float kFaceBias = 0.1f * kSlop;
/// Contacts whose normals are within 3.6° are one. A sphere's have one point each, so only those within 1°.
constexpr float kSameNormal = 0.998f, kSameSphereNormal = 0.99985f;

/// A triangle within the margin.
struct Candidate {
  Triangle triangle;
  /// Its unit normal, on the side of the shape's centre.
  Vec3 face;
  Separation separation;
  /// Its contact along `separation.normal`, or no points while that is not known.
  Patch patch;
};

class Collector {
 public:
  Collector(const Surface& surface, const Geometry& geometry, const Transform& pose, float margin,
            PatchSet& contact)
      : surface(surface),
        convex{geometry, kZero, isIsotropic(geometry) ? Mat3(1.0f) : toMatrix(pose.rotation)},
        center(pose.position),
        margin(margin),
        size(innerRadius(geometry)),
        sameNormal(isIsotropic(geometry) ? kSameSphereNormal : kSameNormal),
        contact(contact) {}

  /// Returns the distance that the shape can move untested.
  float collect() {
    const Vec3 extents = extentsOf(convex.geometry, convex.axes);
    if (const float depth = depthUnder(surface, center); depth > 0.0f) {
      setSinglePoint(contact.patches[contact.count++], upOf(surface), kZero, -depth - extents.y);
      return -depth;
    }
    const bool rounded = isRoundedBox(convex.geometry);
    half = rounded ? convex.geometry.half : extentsOf(convex.geometry, Mat3(1.0f));
    radius = rounded ? convex.geometry.radius : 0.0f;
    gap = margin;
    forEachBatch(surface, center, extents + margin, [this](const TriangleBatch& batch) {
      consider(batch);
      return 0.0f;
    });
    collideCandidates();
    return gap;
  }

 private:
  /// Lists those of the triangles that are within the margin.
  SCREE_INLINE void consider(const TriangleBatch& batch) {
    const Vec3x4* corners = batch.corners;
    const Vec3x4 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Float4 squared = dot(area, area), height = -dot(area, corners[0]);
    const Vec3x4 faces = area * (select(height < 0.0f, splat(-1.0f), splat(1.0f)) / sqrtOf(squared + 1e-37f));
    const Mat3x4 axes{splat(convex.axes[0]), splat(convex.axes[1]), splat(convex.axes[2])};
    const Vec3x4 slopes = unrotate(axes, faces);
    const Float4 reach = dot({absOf(slopes.x), absOf(slopes.y), absOf(slopes.z)}, splat(half)) + radius;
    Mask4 near = (-dot(faces, corners[0]) - reach <= margin) & (squared > 1e-30f);
    if (surface.oneSided) near &= height >= 0.0f;

    for (uint32_t lanes = batch.lanes & laneBits(near); lanes != 0; lanes &= lanes - 1) {
      if (candidateCount == kMaxCandidates) collideCandidates();
      const uint32_t lane = __builtin_ctz(lanes);
      Candidate& candidate = candidates[candidateCount];
      candidate.triangle = {{laneOf(corners[0], lane), laneOf(corners[1], lane), laneOf(corners[2], lane)}};
      candidate.face = laneOf(faces, lane);
      order[candidateCount] = static_cast<uint8_t>(candidateCount);
      candidateCount += separate(candidate) ? 1 : 0;
    }
  }

  /// Returns whether the triangle is within the margin.
  bool separate(Candidate& candidate) const {
    Separation& separation = candidate.separation;
    candidate.patch.count = 0;
    if (isRoundedBox(convex.geometry)) {
      // A sphere or capsule rolls over an edge with every normal in turn.
      const float bias = radius > 0.0f ? 0.0f : kFaceBias * minOf(1.0f, 10.0f * size);
      separation = roundedBoxFromTriangle(convex, candidate.triangle, candidate.face, bias);
      return separation.gap <= margin;
    }
    if (-dot(candidate.face, candidate.triangle.corners[0]) - reachAlong(convex, -candidate.face) > margin)
      return false;
    separation.gap = collideGeneral(candidate.triangle, convex, margin, candidate.patch);
    if (candidate.patch.count == 0) return false;
    if (dot(candidate.patch.normal, candidate.face) > 0.999999f) candidate.patch.normal = candidate.face;
    separation.normal = candidate.patch.normal;
    return true;
  }

  void collideCandidates() {
    sort(order, candidateCount, [this](uint8_t a, uint8_t b) {
      return candidates[a].separation.gap < candidates[b].separation.gap;
    });
    if (candidateCount > 0) gap = minOf(gap, candidates[order[0]].separation.gap);
    uint32_t seamCount = 0;
    for (uint32_t i = 0; i < candidateCount; ++i) {
      Candidate& candidate = candidates[order[i]];
      if (joinsShield(candidate)) continue;
      const Patch& patch = patchOf(candidate);
      if (patch.count == 0) continue;
      if (patch.normal == candidate.face || !isSeam(patch)) {
        add(patch, candidate.triangle);
      } else {
        order[seamCount++] = order[i];
      }
    }
    // Last, since a legal contact may yet shield them.
    for (uint32_t i = 0; i < seamCount; ++i) {
      Candidate& candidate = candidates[order[i]];
      if (joinsShield(candidate)) continue;
      Patch patch;
      clipToFace(candidate, patch);
      // Over a crack, or sunk deep into a seam, it has no other contact that answers its overlap.
      const bool needed = deepest > 0.5f * minOf(candidate.separation.gap, 0.0f) + kSlop && i == 0;
      // A face that is far deeper than any true overlap is a side that the shape only leans past.
      if (patch.count > 0 && (needed || deepestOf(patch) >= 2.0f * minOf(gap, 0.0f) - kSlop)) {
        add(patch, candidate.triangle);
      } else if (needed && candidate.separation.gap < 0.0f) {
        add(candidate.patch, candidate.triangle);
      }
    }
    candidateCount = 0;
  }

  /// Rule 1. Returns whether the triangle is behind an earlier contact, to which it has then added what it
  /// can.
  bool joinsShield(Candidate& candidate) {
    for (uint32_t i = 0; i < contact.count; ++i) {
      Patch& shield = contact.patches[i];
      if (candidate.triangle.reach(shield.normal) > planes[i] + kSeamWidth) continue;
      if (isIsotropic(convex.geometry)) return true;
      if (dot(candidate.face, shield.normal) >= sameNormal && candidate.separation.normal != candidate.face) {
        Patch patch;
        clipToFace(candidate, patch);
        merge(patch, shield);
      } else if (dot(candidate.separation.normal, shield.normal) >= sameNormal) {
        merge(patchOf(candidate), shield);
      }
      return true;
    }
    return false;
  }

  /// Rule 2.
  [[nodiscard]] bool isSeam(const Patch& patch) const {
    const ContactPoint* lowest = patch.points;
    for (uint32_t i = 1; i < patch.count; ++i)
      lowest = patch.points[i].separation < lowest->separation ? patch.points + i : lowest;
    return risesPast(surface, center + (lowest->position - patch.normal * lowest->separation), patch.normal);
  }

  const Patch& patchOf(Candidate& candidate) const {
    const auto [normal, distance] = candidate.separation;
    Patch& patch = candidate.patch;
    if (patch.count > 0) return patch;
    if (isIsotropic(convex.geometry)) {
      setSinglePoint(patch, normal, normal * -radius, distance);
      return patch;
    }
    if (normal == candidate.face) clipToFace(candidate, patch);
    if (patch.count == 0) {
      collideGeneral(Core(candidate.triangle), Core(convex.geometry, kZero, convex.axes), normal, true,
                     margin, patch);
    }
    return patch;
  }

  void clipToFace(const Candidate& candidate, Patch& patch) const {
    clipToTriangleFace(candidate.triangle, candidate.face, convex, margin, patch);
  }

  void add(const Patch& patch, const Triangle& triangle) {
    deepest = minOf(deepest, deepestOf(patch));
    for (uint32_t i = 0; i < contact.count; ++i) {
      if (dot(contact.patches[i].normal, patch.normal) >= sameNormal) return merge(patch, contact.patches[i]);
    }
    uint32_t index = contact.count;
    if (index < kMaxPatches) {
      ++contact.count;
    } else {
      index = 0;
      for (uint32_t i = 1; i < kMaxPatches; ++i)
        index = deepestOf(contact.patches[i]) > deepestOf(contact.patches[index]) ? i : index;
      if (deepestOf(patch) >= deepestOf(contact.patches[index])) return;
    }
    contact.patches[index] = patch;
    planes[index] = triangle.reach(patch.normal);
  }

  /// Keeps the normal of `into`, which came first and so is as a rule the deeper.
  void merge(const Patch& patch, Patch& into) const {
    ContactPoint points[2 * kMaxPoints];
    uint32_t count = into.count;
    for (uint32_t i = 0; i < count; ++i) points[i] = into.points[i];
    for (uint32_t i = 0; i < patch.count; ++i) {
      const ContactPoint& point = patch.points[i];
      uint32_t twin = 0;
      while (twin < count && lengthSquared(points[twin].position - point.position) > 4e-4f * size * size)
        ++twin;
      if (twin == count)
        ++count;
      else if (points[twin].separation <= point.separation)
        continue;
      points[twin] = point;
    }
    // The reduction starts from the first point. That must be a corner, and not a vertex of the mesh under
    // the middle of a face.
    for (uint32_t i = 1; i < count && count > kMaxPoints; ++i) {
      if (lengthSquared(points[i].position) <= 1.01f * lengthSquared(points[0].position)) continue;
      const ContactPoint outer = points[i];
      points[i] = points[0];
      points[0] = outer;
    }
    keepBestPoints(points, count, into);
  }

  const Surface& surface;
  const Convex convex;
  const Vec3 center;
  const float margin, size, sameNormal;
  PatchSet& contact;
  /// Of a rounded box around the shape, along its own axes.
  Vec3 half = kZero;
  float radius = 0.0f;
  /// The least gap of any triangle, and the least separation of any contact.
  float gap = 0.0f, deepest = kHuge;
  uint32_t candidateCount = 0;
  // NOLINTBEGIN(*-member-init): filled as they come
  /// For each patch: where its plane is along its normal.
  float planes[kMaxPatches];
  Candidate candidates[kMaxCandidates];
  uint8_t order[kMaxCandidates];
  // NOLINTEND(*-member-init)
};

}  // namespace

float collideSurface(const ShapeView& shape, const Geometry& convex, const Transform& pose, float margin,
                     PatchSet& contact) {
  contact.count = 0;
  const Surface surface = surfaceOf(shape.geometry);
  const float gap = Collector(surface, convex, toLocal(shape.pose, pose), margin, contact).collect();
  rotatePatches(shape.pose.rotation, contact);
  return gap;
}

}  // namespace scree
