#include "shapes/submerged.hpp"

#include "convex/core.hpp"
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

  static float tripleProduct(Float4 a, Float4 b, Float4 c) {
    return dot(toVec3(a), cross(toVec3(b), toVec3(c)));
  }

  void add(Float4 a, Float4 b, Float4 c) {
    whole += tripleProduct(a, b, c);
    const Float4 tip = normal * height, corners[4] = {a - tip, b - tip, c - tip, a - tip};
    Float4 kept[4];
    int count = 0;
    for (int i = 0; i < 3; ++i) {
      const float from = dot(toVec3(corners[i]), toVec3(normal)),
                  to = dot(toVec3(corners[i + 1]), toVec3(normal));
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

/// Adds the polyhedron of a shape's farthest points, in directions that run around its y axis. For a box that
/// is the box itself. For a round shape one direction faces the plane, so that facets give no torque.
void addSupportPolyhedron(const Geometry& convex, const Core& core, Clipper& clipper) {
  // The y of each ring of directions. Those next to zero find the two ends of a capsule's side.
  static constexpr float kCapsuleRings[] = {-1.0f, -0.92f, -0.71f, -0.38f, -1e-3f,
                                            1e-3f, 0.38f,  0.71f,  0.92f,  1.0f};
  static constexpr float kRings[] = {-1.0f, -0.5f, 0.5f, 1.0f};
  const bool isBox = convex.kind == ShapeKind::Box, isCapsule = convex.kind == ShapeKind::Capsule;
  const int sides = isBox ? 4 : 12, ringCount = isCapsule ? 10 : 4;
  const float turnCosine = isBox ? 0.0f : 0.8660254f, turnSine = isBox ? 1.0f : 0.5f;
  Vec3 outward = unitOr(isBox ? Vec3(1.0f, 0.0f, 1.0f) : Vec3(clipper.normal[0], 0.0f, clipper.normal[2]),
                        {1.0f, 0.0f, 0.0f});
  Float4 last[10] = {};
  for (int side = 0; side <= sides; ++side) {
    Float4 lower{};
    for (int ring = 0; ring < ringCount; ++ring) {
      const float y = (isCapsule ? kCapsuleRings : kRings)[ring];
      const Float4 direction = toFloat4(outward * sqrtOf(1.0f - y * y) + kUp * y);
      const Float4 point = core.support(direction) + direction * convex.radius;
      if (side > 0 && ring > 0) {
        clipper.add(last[ring - 1], last[ring], point);
        clipper.add(last[ring - 1], point, lower);
      }
      if (ring > 0) last[ring - 1] = lower;
      lower = point;
    }
    last[ringCount - 1] = lower;
    outward = {outward.x * turnCosine - outward.z * turnSine, 0.0f,
               outward.x * turnSine + outward.z * turnCosine};
  }
}

Volume convexVolumeBelow(const Geometry& convex, const Vec3& normal, float height) {
  const Core core(convex, kZero, Mat3(1.0f));
  const auto heightOf = [&](const Vec3& direction) {
    return dot(toVec3(core.support(toFloat4(direction))), normal);
  };
  if (height <= heightOf(-normal) - convex.radius) return {};
  const float whole = massPropertiesOf({convex, {}, nullptr}).volume;
  if (height >= heightOf(normal) + convex.radius) return {whole, kZero};
  if (isIsotropic(convex)) {
    // A cap of depth d: V = π d² (3r - d) / 3, and its moment is π (r² - h²)² / 4 downwards.
    const float r = convex.radius, depth = r + height, disc = r * r - height * height;
    return {kPi / 3.0f * depth * depth * (3.0f * r - depth), normal * (-0.25f * kPi * disc * disc)};
  }
  Clipper clipper{toFloat4(normal), height};
  if (convex.kind == ShapeKind::Hull) {
    const Hull& hull = resourceAt<Hull>(convex.resource);
    const Float4 scale = toFloat4(convex.scale);
    for (const uint8_t* corner = hull.triangles.begin(); corner != hull.triangles.end(); corner += 3)
      clipper.add(hull.vertices[corner[0]] * scale, hull.vertices[corner[1]] * scale,
                  hull.vertices[corner[2]] * scale);
  } else {
    addSupportPolyhedron(convex, core, clipper);
  }
  // Scaling to the true volume makes up for the facets, and for a mirrored hull.
  const float scale = absOf(clipper.whole) > 1e-30f ? whole / clipper.whole : 0.0f;
  return {clipper.below * scale, toVec3(clipper.moment) * (0.25f * scale)};
}

}  // namespace

Volume volumeBelow(const ShapeView& shape, const Vec3& normal, float height) {
  if (isConvex(shape.geometry)) return convexVolumeBelow(shape.geometry, normal, height);
  Volume total;
  forEachCoverBox(shape.geometry, [&](const Geometry& box, const Vec3& center, bool isTile) {
    if (isTile) return true;
    const Volume part = convexVolumeBelow(box, normal, height - dot(normal, center));
    total.size += part.size;
    total.moment += part.moment + center * part.size;
    return true;
  });
  return total;
}

}  // namespace scree
