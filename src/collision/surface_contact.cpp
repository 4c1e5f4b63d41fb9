#include "collision/surface_contact.hpp"

#include "collision/box.hpp"
#include "collision/general.hpp"
#include "convex/distance.hpp"
#include "shapes/surface_pieces.hpp"

// Most contacts are of a shape's lowest point well within a triangle, and those are taken at once. The shape
// meets the other near triangles as it would any convex shape, the deepest first. Two rules remove the seams,
// and neither needs to know which triangles are neighbours:
//
// 1. A triangle that lies behind the plane of an earlier contact is out of reach, since that contact keeps
// the
//    shape in front of the plane. It can only widen that contact. This hides the walls under a floor.
// 2. A normal other than the triangle's own stands only if no triangle at the point rises out of the
// contact's
//    plane. Otherwise the surface goes on past that edge, and the triangle counts with its face alone.
//
// All of it is along the surface's axes, and from the shape's centre.
namespace scree {
namespace {

constexpr uint32_t kMaxCandidates = 96;
/// A triangle that climbs out of a plane by less than this, per metre, lies in it.
constexpr float kSeamSlope = 1e-3f;
/// The sine and cosine of 14°. A face that is tilted so far past an edge often shows that the shape is clear
/// of it.
constexpr float kTiltSine = 0.2425356f, kTiltCosine = 0.9701425f;

struct Candidate {
  Triangle triangle;
  /// Its unit normal, on the side of the shape's centre.
  Vec3 face;
  /// Its contact as a convex shape, which has no points until it is known, and the gap of that.
  Patch patch;
  float gap;
};

class Collector {
 public:
  Collector(const Surface& surface, const Geometry& geometry, const Transform& pose, float margin,
            PatchSet& contact)
      : surface(surface),
        convex{geometry, kZero, toMatrix(pose.rotation)},
        core(convex.geometry, kZero, convex.axes),
        center(pose.position),
        margin(margin),
        gap(margin),
        contact(contact) {}

  /// Returns the distance that the shape can move untested.
  float collect() {
    const Vec3 extents = extentsOf(convex.geometry, convex.axes);
    if (const float depth = depthUnder(surface, center); depth > 0.0f) {
      setSinglePoint(contact.patches[contact.count++], upOf(surface), kZero, -depth - extents.y);
      return -depth;
    }
    forEachTriangle(surface, {center, extents + margin, core.outerRadius + margin},
                    [this](const Triangle& triangle, const Vec3& normal, uint32_t /*index*/) {
                      consider(triangle, normal);
                      return 0.0f;
                    });
    collideCandidates();
    return gap;
  }

 private:
  [[nodiscard]] Vec3 lowestAlong(const Vec3& normal) const { return toVec3(core.support(toFloat4(-normal))); }

  void consider(const Triangle& triangle, const Vec3& normal) {
    const float side = signOf(-dot(normal, triangle.corners[0]));
    if (surface.oneSided && side < 0.0f) return;
    const Vec3 face = normal * side, lowest = lowestAlong(face);
    const float height = dot(lowest - triangle.corners[0], face) - core.radius;
    if (height > margin) return;
    // The edge that the lowest point is farthest beyond, with its normal in the triangle's plane.
    Separation edge{kZero, -kHuge};
    for (int k = 0, last = 2; k < 3; last = k++) {
      const Vec3 outward = unitOr(cross(triangle.corners[k] - triangle.corners[last], normal), kZero);
      const float beyond = dot(lowest - triangle.corners[k], outward);
      if (beyond > edge.gap) edge = {outward, beyond};
    }
    if (edge.gap < minOf(height, -kSlop)) {
      Patch patch;
      setSinglePoint(patch, face, lowest - face * core.radius, height);
      if (!isIsotropic(convex.geometry)) clipToTriangleFace(triangle, face, convex, margin, patch);
      if (deepestOf(patch) < height + kSeamWidth) {
        gap = minOf(gap, height);
        return addPatch(contact, patch, convex.geometry);
      }
    }
    const Vec3 tilted = face * kTiltCosine + edge.normal * kTiltSine;
    if (dot(lowestAlong(tilted), tilted) - core.radius - triangle.reach(tilted) > margin) return;
    if (candidateCount == kMaxCandidates) collideCandidates();
    Candidate& candidate = candidates[candidateCount++];
    candidate.triangle = triangle;
    candidate.face = face;
    candidate.patch.count = 0;
  }

  /// Returns whether the triangle is within the margin.
  bool collide(Candidate& candidate) const {
    Patch& patch = candidate.patch;
    if (isIsotropic(convex.geometry)) {
      const Separation separation = separationOf(convex.geometry, {}, candidate.triangle);
      setSinglePoint(patch, separation.normal, separation.normal * -core.radius, separation.gap);
      candidate.gap = separation.gap;
    } else {
      candidate.gap = collideGeneral(Core(candidate.triangle), core, candidate.face, false, margin, patch);
    }
    return candidate.gap <= margin && patch.count > 0;
  }

  void collideCandidates() {
    Candidate* sorted[kMaxCandidates];
    uint32_t count = 0, seamCount = 0;
    for (uint32_t i = 0; i < candidateCount; ++i) {
      Candidate& candidate = candidates[i];
      if (joinsEarlier(candidate) || !collide(candidate)) continue;
      gap = minOf(gap, candidate.gap);
      uint32_t hole = count++;
      for (; hole > 0 && sorted[hole - 1]->gap > candidate.gap; --hole) sorted[hole] = sorted[hole - 1];
      sorted[hole] = &candidate;
    }
    candidateCount = 0;
    for (uint32_t i = 0; i < count; ++i) {
      Candidate& candidate = *sorted[i];
      if (joinsEarlier(candidate)) continue;
      if (dot(candidate.patch.normal, candidate.face) > 0.9999995f || !isSeam(candidate.patch)) {
        addPatch(contact, candidate.patch, convex.geometry);
      } else {
        sorted[seamCount++] = &candidate;
      }
    }
    // Last, since a legal contact may yet hide them.
    for (uint32_t i = 0; i < seamCount; ++i) {
      const Candidate& candidate = *sorted[i];
      if (joinsEarlier(candidate)) continue;
      // Over a crack, or sunk deep into a seam, the shape has no other contact that answers its overlap.
      bool needed = candidate.gap < 0.0f;
      for (uint32_t j = 0; j < contact.count; ++j)
        needed = needed && deepestOf(contact.patches[j]) > 0.5f * candidate.gap + kSlop;
      // A face that is far deeper than any true overlap is a side that the shape only leans past.
      if (!addFace(candidate, needed ? -kHuge : 2.0f * minOf(gap, 0.0f) - kSlop) && needed)
        addPatch(contact, candidate.patch, convex.geometry);
    }
  }

  /// Adds the contact with the triangle's face alone, if there is one whose separation is at least `least`.
  bool addFace(const Candidate& candidate, float least) {
    Patch patch;
    clipToTriangleFace(candidate.triangle, candidate.face, convex, margin, patch);
    const bool found = patch.count > 0 && deepestOf(patch) >= least;
    if (found) addPatch(contact, patch, convex.geometry);
    return found;
  }

  /// Rule 1. Returns whether the triangle is done with, as it lies behind an earlier contact or continues its
  /// plane.
  bool joinsEarlier(const Candidate& candidate) {
    for (uint32_t i = 0; i < contact.count; ++i) {
      const Patch& earlier = contact.patches[i];
      const Vec3 normal = earlier.normal;
      float plane = kHuge;
      for (uint32_t j = 0; j < earlier.count; ++j)
        plane =
            minOf(plane, dot(earlier.points[j].position, normal) - earlier.points[j].separation + kSeamWidth);
      const bool parallel = dot(candidate.face, normal) >= kSameNormal;
      if ((parallel ? -candidate.triangle.reach(-normal) : candidate.triangle.reach(normal)) > plane)
        continue;
      if (isIsotropic(convex.geometry)) return true;
      if (parallel) {
        addFace(candidate, -kHuge);
      } else if (candidate.patch.count == 0) {
        return false;
      } else if (dot(candidate.patch.normal, normal) >= kSameNormal) {
        addPatch(contact, candidate.patch, convex.geometry);
      }
      return true;
    }
    return false;
  }

  /// Rule 2, at the patch's deepest point.
  [[nodiscard]] bool isSeam(const Patch& patch) const {
    const ContactPoint* deepest = patch.points;
    for (uint32_t i = 1; i < patch.count; ++i)
      deepest = patch.points[i].separation < deepest->separation ? patch.points + i : deepest;
    const Vec3 point = center + (deepest->position - patch.normal * deepest->separation);
    const float rounding = 1e-5f + touchTolerance(point, kZero);
    bool rises = false;
    forEachTriangle(surface, {point, Vec3(kSeamWidth), kSeamWidth},
                    [&](const Triangle& triangle, const Vec3& /*normal*/, uint32_t /*index*/) {
                      for (const Vec3& corner : triangle.corners)
                        rises = rises || dot(corner, patch.normal) > kSeamSlope * length(corner) + rounding;
                      return rises ? -1.0f : 0.0f;
                    });
    return rises;
  }

  const Surface& surface;
  const Convex convex;
  const Core core;
  const Vec3 center;
  const float margin;
  /// The least of any triangle that was measured.
  float gap;
  PatchSet& contact;
  uint32_t candidateCount = 0;
  Candidate candidates[kMaxCandidates];  // NOLINT(*-member-init): filled as they come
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
