#include "shapes/submerged.hpp"

#include "shapes/grid_cover.hpp"

namespace scree {
namespace {

/// Sums the volume below a plane of a closed surface, given as triangles that run anticlockwise. Each is the
/// base of a tetrahedron whose tip is on the plane, so the cut itself adds nothing.
struct Clipper {
  Float4 normal;
  float height;
  /// Six times the volumes: the whole, and the part below. Twenty-four times the latter's moment.
  float whole = 0.0f, below = 0.0f;
  Float4 moment{};

  SCREE_INLINE static float tripleProduct(Float4 a, Float4 b, Float4 c) {
    return xyz::dot(a, xyz::cross(b, c));
  }

  void add(Float4 a, Float4 b, Float4 c) {
    whole += tripleProduct(a, b, c);
    const Float4 tip = normal * height, corners[4] = {a - tip, b - tip, c - tip, a - tip};
    Float4 kept[4];
    int count = 0;
    for (int i = 0; i < 3; ++i) {
      const float from = xyz::dot(corners[i], normal), to = xyz::dot(corners[i + 1], normal);
      if (from < 0.0f) kept[count++] = corners[i];
      if ((from < 0.0f) != (to < 0.0f))
        kept[count++] = corners[i] + (corners[i + 1] - corners[i]) * (from / (from - to));
    }
    for (int i = 2; i < count; ++i) {
      const float volume = tripleProduct(kept[0], kept[i - 1], kept[i]);
      below += volume;
      moment += (kept[0] + kept[i - 1] + kept[i] + 4.0f * tip) * volume;
    }
  }
};

/// The shape's farthest point along a unit direction.
Float4 farthestOf(const Geometry& convex, Float4 direction) {
  return supportOf(convex, direction) + direction * convex.radius;
}

/// Adds the polyhedron of a shape's farthest points, in directions that run around its y axis. For a box that
/// is the box itself. For a round shape one direction faces the plane, so that facets give no torque.
void addSupportPolyhedron(const Geometry& convex, Clipper& clipper) {
  // The y of each ring of directions. Those next to zero find the two ends of a capsule's side. The other
  // shapes need only every third.
  static constexpr float kRings[] = {-1.0f, -0.92f, -0.71f, -0.38f, -1e-3f, 1e-3f, 0.38f, 0.71f, 0.92f, 1.0f};
  const bool isBox = convex.kind == ShapeKind::Box;
  const int stride = convex.kind == ShapeKind::Capsule ? 1 : 3;
  const Float4 up = toFloat4(kUp), level{1.0f, 0.0f, 1.0f, 0.0f};
  Float4 outward = xyz::unitOr(isBox ? level : level * clipper.normal, 0.70710678f * level);
  for (int side = isBox ? 4 : 12; side > 0; --side) {
    const Float4 across = xyz::cross(outward, up),
                 next = isBox ? across : 0.8660254f * outward + 0.5f * across;
    Float4 lowerLeft{}, lowerRight{};
    for (int ring = 0; ring < 10; ring += stride) {
      const float y = kRings[ring], radius = sqrtOf(1.0f - y * y);
      const Float4 left = farthestOf(convex, outward * radius + up * y),
                   right = farthestOf(convex, next * radius + up * y);
      if (ring > 0) {
        clipper.add(lowerLeft, left, right);
        clipper.add(lowerLeft, right, lowerRight);
      }
      lowerLeft = left;
      lowerRight = right;
    }
    outward = next;
  }
}

Volume convexVolumeBelow(const Geometry& convex, Float4 normal, float height) {
  if (height <= xyz::dot(farthestOf(convex, -normal), normal)) return Volume{};
  const float whole = massPropertiesOf({convex, {}, nullptr}).volume;
  if (height >= xyz::dot(farthestOf(convex, normal), normal)) return whole * Float4{0.0f, 0.0f, 0.0f, 1.0f};
  if (isIsotropic(convex)) {
    // A cap of depth d: V = π d² (3r - d) / 3, and its moment is π (r² - h²)² / 4 downwards.
    const float r = convex.radius, depth = r + height, disc = r * r - height * height;
    return toVec3(normal * (-0.25f * kPi * disc * disc))
        .lanes(kPi / 3.0f * depth * depth * (3.0f * r - depth));
  }
  Clipper clipper{normal, height};
  if (convex.kind == ShapeKind::Hull) {
    const Hull& hull = resourceAt<Hull>(convex.resource);
    const Float4 scale = toFloat4(convex.scale);
    for (const uint8_t* corner = hull.triangles.begin(); corner != hull.triangles.end(); corner += 3)
      clipper.add(hull.vertices[corner[0]] * scale, hull.vertices[corner[1]] * scale,
                  hull.vertices[corner[2]] * scale);
  } else {
    addSupportPolyhedron(convex, clipper);
  }
  // Scaling to the true volume makes up for the facets, and for a mirrored hull.
  const float scale = absOf(clipper.whole) > 1e-30f ? whole / clipper.whole : 0.0f;
  return toVec3(0.25f * clipper.moment).lanes(clipper.below) * scale;
}

}  // namespace

Volume volumeBelow(const Geometry& shape, Float4 normal, float height) {
  if (isConvex(shape)) return convexVolumeBelow(shape, normal, height);
  Volume total{};
  forEachCoverBox(shape, [&](const Geometry& box, Vec3 center, bool isTile) {
    if (isTile) return true;
    const Volume part = convexVolumeBelow(box, normal, height - xyz::dot(normal, center.lanes()));
    total += part + toFloat4(center) * part[3];
    return true;
  });
  return total;
}

}  // namespace scree
