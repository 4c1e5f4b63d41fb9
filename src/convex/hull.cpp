#include "convex/hull.hpp"

#include "convex/convex.hpp"

// A scale S takes a vertex v to S v, and a face's normal n to the direction of S⁻¹ n.
namespace scree {

Vec3 ScaledHull::centroid() const { return hull().centroid * geometry.scale; }

float ScaledHull::innerRadius() const { return hull().innerRadius * smallest(absOf(geometry.scale)); }

float ScaledHull::outerRadius() const { return hull().outerRadius * largest(absOf(geometry.scale)); }

Vec3 ScaledHull::extents(const Mat3& axes) const {
  const Vec3& scale = geometry.scale;
  const Mat3x4 frame{splat(axes[0] * scale.x), splat(axes[1] * scale.y), splat(axes[2] * scale.z)};
  Vec3x4 most{};
  for (const Vec4x4& block : hull().blocks) {
    const Vec3x4 turned = frame.x * block.x + frame.y * block.y + frame.z * block.z;
    most = {maxOf(most.x, absOf(turned.x)), maxOf(most.y, absOf(turned.y)), maxOf(most.z, absOf(turned.z))};
  }
  return Vec3(largest(most.x), largest(most.y), largest(most.z));
}

MassProperties ScaledHull::massProperties() const {
  // With the covariance C, the inertia is trace(C) 1 - C.
  const Vec3& scale = geometry.scale;
  MassProperties solid{hull().volume * absOf(scale.x * scale.y * scale.z), centroid()};
  for (int i = 0; i < 3; ++i) solid.inertia[i] = hull().covariance[i] * scale * -at(scale, i);
  const Vec3 variances(-solid.inertia[0].x, -solid.inertia[1].y, -solid.inertia[2].z);
  for (int i = 0; i < 3; ++i)
    at(solid.inertia[i], i) = at(variances, (i + 1) % 3) + at(variances, (i + 2) % 3);
  return solid;
}

bool ScaledHull::isValid() const {
  return geometry.resource != kNoResource && isValidScale(geometry.scale) && geometry.radius == 0.0f &&
         outerRadius() + length(centroid()) <= 8.0f * kMaxSize;
}

void ScaledHull::outline(const Pen& pen) const {
  const Hull& shared = hull();
  for (uint32_t face = 0; face + 1 < shared.firstCorners.size(); ++face) {
    const uint32_t end = shared.firstCorners[face + 1];
    for (uint32_t i = shared.firstCorners[face], from = shared.corners[end - 1]; i < end; ++i) {
      const uint32_t to = shared.corners[i];
      // The face across the edge has it the other way round.
      if (from < to)
        pen.line(toVec3(shared.vertices[from]) * geometry.scale,
                 toVec3(shared.vertices[to]) * geometry.scale);
      from = to;
    }
  }
}

uint32_t ScaledHull::findFace(Vec3 point, Separation& separation) const {
  const Array<Vec4x4>& planes = hull().planes;
  const Vec3 inverse = 1.0f / geometry.scale;
  const Vec3x4 stretch = splat(inverse), at = splat(point);
  const bool isUnscaled = inverse == Vec3(1.0f);
  Greatest height;
  for (const Vec4x4& block : planes) {
    const Vec3x4 normals = block.xyz() * stretch;
    const Float4 scaled = dot(normals, at) - block.w;
    height.offer(isUnscaled ? scaled : scaled / sqrtOf(dot(normals, normals)));
  }
  const uint32_t face = height.index();
  separation = {unitOr(laneOf(planes[face / 4].xyz(), face % 4) * inverse, kUp), largest(height.most)};
  return face;
}

Separation ScaledHull::faceGap(Vec3 point) const {
  Separation separation;
  findFace(point, separation);
  return separation;
}

// A point just beyond the farthest vertex is highest above that face of the vertex which best faces the
// direction. Another that faces it better may be far from the contact.
void ScaledHull::supportFace(const FaceQuery& query, Face& face) const {
  const Hull& shared = hull();
  const Vec3 vertex = toVec3(supportOf(geometry, query.direction.lanes()));
  Separation found;
  const uint32_t best = findFace(vertex + query.direction * (0.01f * length(vertex)), found);
  face.normal = found.normal;
  const uint32_t first = shared.firstCorners[best], count = shared.firstCorners[best + 1] - first;
  const Float4 scale = load4(&geometry.scale);
  const bool mirrored = scale[0] * scale[1] * scale[2] < 0.0f;
  face.count = count;
  for (uint32_t i = 0; i < count; ++i)
    face.points[mirrored ? count - 1 - i : i] = shared.vertices[shared.corners[first + i]] * scale;
}

}  // namespace scree
