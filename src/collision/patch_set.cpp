#include "collision/patch_set.hpp"

#include "collision/convex.hpp"

namespace scree {
namespace {

/// A point gives way to one that may bear the load if it is this much higher, in m, and this much more for
/// each metre between them. A far one is kept, since it is what a shape that rocks comes down on.
constexpr float kHovering = 0.2f * kSlop, kHoveringSlope = 0.01f;

bool hovers(const ContactPoint& point, const ContactPoint* others, uint32_t count) {
  for (const ContactPoint* other = others; other != others + count; ++other) {
    const float height = point.separation - maxOf(other->separation, 0.0f) - kHovering;
    if (height > 0.0f && height > kHoveringSlope * length(point.position - other->position)) return true;
  }
  return false;
}

/// While there are too many points, drops the highest, if that hovers. The reduction that follows goes by
/// area, and would keep it in place of a deep one beside it.
uint32_t dropHoveringPoints(ContactPoint* points, uint32_t count) {
  while (count > kMaxPoints) {
    ContactPoint* highest = points;
    for (uint32_t i = 1; i < count; ++i) {
      if (points[i].separation > highest->separation) highest = points + i;
    }
    if (!hovers(*highest, points, count)) break;
    *highest = points[--count];
  }
  return count;
}

void merge(const Patch& patch, const Geometry& convex, Patch& into) {
  const bool deeper = deepestOf(patch) < deepestOf(into);
  if (convex.kind == ShapeKind::Sphere) {
    if (deeper) into = patch;
    return;
  }
  if (deeper) into.normal = patch.normal;
  ContactPoint points[2 * kMaxPoints];
  uint32_t count = into.count;
  for (uint32_t i = 0; i < count; ++i) points[i] = into.points[i];
  const float near = 0.02f * innerRadius(convex);
  for (uint32_t i = 0; i < patch.count; ++i) {
    bool known = false;
    for (uint32_t j = 0; j < into.count; ++j) {
      if (lengthSquared(points[j].position - patch.points[i].position) >= near * near) continue;
      known = true;
      if (deeper && patch.points[i].separation < points[j].separation)
        into.points[j] = points[j] = patch.points[i];
    }
    if (!known) points[count++] = patch.points[i];
  }
  if (count > into.count) keepBearingPoints(points, count, into);
}

}  // namespace

void keepBearingPoints(ContactPoint* points, uint32_t count, Patch& patch) {
  count = dropHoveringPoints(points, count);
  // The reduction starts from the first point. That must be a corner, and not one under the middle of a face.
  for (uint32_t i = 1; i < count; ++i) {
    if (lengthSquared(points[i].position) <= 1.01f * lengthSquared(points[0].position)) continue;
    const ContactPoint outer = points[i];
    points[i] = points[0];
    points[0] = outer;
  }
  keepBestPoints(points, count, patch);
}

void addPatch(PatchSet& set, const Patch& patch, const Geometry& convex) {
  const float same = isFrustum(convex) ? kSameRimNormal : kSameNormal;
  for (uint32_t i = 0; i < set.count; ++i) {
    if (dot(set.patches[i].normal, patch.normal) >= same) return merge(patch, convex, set.patches[i]);
  }
  if (set.count < kMaxPatches) {
    set.patches[set.count++] = patch;
    return;
  }
  Patch* shallowest = set.patches;
  for (Patch& other : set.patches)
    shallowest = deepestOf(other) > deepestOf(*shallowest) ? &other : shallowest;
  if (deepestOf(patch) < deepestOf(*shallowest)) *shallowest = patch;
}

void rotatePatches(Quat rotation, PatchSet& set) {
  if (set.count == 0 || isUnrotated(rotation)) return;
  const Mat3 frame = toMatrix(rotation);
  for (uint32_t i = 0; i < set.count; ++i) rotatePatch(frame, set.patches[i]);
}

}  // namespace scree
