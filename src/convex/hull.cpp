#include "convex/hull.hpp"

#include "convex/cast.hpp"

// A scale S takes a vertex v to S v, and a face's normal n to the direction of S⁻¹ n.
namespace scree {

Vec3 ScaledHull::centroid() const { return hull().centroid * geometry.scale; }

float ScaledHull::innerRadius() const {
  return hull().innerRadius * smallest(absOf(geometry.scale)) + geometry.radius;
}

float ScaledHull::outerRadius() const {
  return hull().outerRadius * largest(absOf(geometry.scale)) + geometry.radius;
}

Vec3 ScaledHull::extents(const Mat3& axes) const {
  const Vec3& scale = geometry.scale;
  const Mat3x4 frame{splat(axes[0] * scale.x), splat(axes[1] * scale.y), splat(axes[2] * scale.z)};
  Vec3x4 most{};
  for (const Vec3x4& block : hull().blocks) {
    const Vec3x4 turned = rotate(frame, block);
    most = {maxOf(most.x, absOf(turned.x)), maxOf(most.y, absOf(turned.y)), maxOf(most.z, absOf(turned.z))};
  }
  return Vec3(largest(most.x), largest(most.y), largest(most.z)) + geometry.radius;
}

float ScaledHull::reach(const Vec3& direction) const {
  return dot(toVec3(support(toFloat4(direction))), direction) + geometry.radius;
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

// Of the faces at the farthest vertex. One that faces the direction better may be far from the contact.
void ScaledHull::supportFace(const FaceQuery& query, Face& face) const {
  const Hull& shared = hull();
  const Float4 scale = toFloat4(geometry.scale), inverse = 1.0f / toFloat4(geometry.scale, 1.0f);
  const uint32_t vertex = shared.farthestVertex(toFloat4(query.direction) * scale);
  const uint32_t last = shared.firstFaces[vertex + 1] - 1;
  uint32_t best = 0;
  float bestCosine = -kHuge;
  for (uint32_t i = shared.firstFaces[vertex]; i <= last; i += 4) {
    const auto faceAt = [&](uint32_t lane) { return shared.faces[i + lane < last ? i + lane : last]; };
    const auto normalAt = [&](uint32_t lane) { return shared.planes[faceAt(lane)] * inverse; };
    const Vec3x4 normals = transpose(normalAt(0), normalAt(1), normalAt(2), normalAt(3)).xyz();
    const Float4 cosines = dot(normals, splat(query.direction)) / sqrtOf(dot(normals, normals));
    const float cosine = largest(cosines);
    if (cosine > bestCosine) best = faceAt(__builtin_ctz(laneBits(cosines == cosine) | 8));
    bestCosine = maxOf(bestCosine, cosine);
  }
  face.normal = unitOr(toVec3(shared.planes[best] * inverse), query.direction);
  const uint32_t first = shared.firstCorners[best];
  face.count = shared.firstCorners[best + 1] - first;
  const bool mirrored = scale[0] * scale[1] * scale[2] < 0.0f;
  for (uint32_t i = 0; i < face.count; ++i)
    face.points[mirrored ? face.count - 1 - i : i] = shared.vertices[shared.corners[first + i]] * scale;
}

// The ray is inside from the last plane that it enters to the first that it leaves.
bool ScaledHull::meetRay(const Vec3& origin, const Vec3& direction, float tolerance, CastHit& hit) const {
  const float reach = outerRadius() + 2.0f * tolerance;
  if (lengthSquared(origin - direction * minOf(dot(origin, direction), 0.0f)) > reach * reach) return false;
  const Array<Float4>& planes = hull().planes;
  const Vec3x4 inverse = splat(1.0f / geometry.scale);
  float enter = -kHuge;
  Float4 leaves = splat(kHuge), widest = splat(-kHuge);
  Mask4 grazes{};
  for (uint32_t i = 0; i < planes.size(); i += 4) {
    const Vec4x4 block = transpose(planes[i], planes[i + 1], planes[i + 2], planes[i + 3]);
    const Vec3x4 normals = block.xyz() * inverse;
    const Float4 unit = 1.0f / sqrtOf(dot(normals, normals));
    const Float4 gaps = (dot(normals, splat(origin)) - block.w) * unit;
    const Float4 closing = -dot(normals, splat(direction)) * unit;
    const Mask4 nears = closing > 1e-20f, parts = closing < -1e-20f;
    if (laneBits(~nears & (gaps > 0.0f)) != 0) return false;
    widest = maxOf(widest, gaps);
    grazes |= (gaps >= -tolerance) & (closing < kParallel);
    const Float4 crossings = gaps / select(nears | parts, closing, splat(1.0f));
    const Float4 enters = select(nears, crossings, splat(-kHuge));
    leaves = minOf(leaves, select(parts, crossings, splat(kHuge)));
    if (laneBits(enters > enter) == 0) continue;
    enter = largest(enters);
    hit.normal = toVec3(planes[i + __builtin_ctz(laneBits(enters == enter) | 8)]) / geometry.scale;
  }
  hit.inside = largest(widest) < -tolerance;
  hit.distance = enter;
  if (hit.inside) return true;
  if (largest(widest) <= tolerance && laneBits(grazes) != 0) return false;
  // A ray at a vertex or an edge enters and leaves at once, but for rounding.
  return enter <= smallest(leaves) + tolerance;
}

}  // namespace scree
