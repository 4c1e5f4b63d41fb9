#include "voxels/ray.hpp"

#include "math/float4.hpp"
#include "voxels/points.hpp"

namespace scree {
namespace {

/// A start this near a face, in cells, is on it.
constexpr float kTouch = 1e-4f;
/// Adding it to a float under 2^22 in size rounds that to an integer, which the sum's low bits then hold.
constexpr float kRounder = 12582912.0f;

SCREE_INLINE Mask4 toLanes(const Cell& cell) { return Mask4{cell.x, cell.y, cell.z, 0}; }
SCREE_INLINE Float4 toFloats(Mask4 lanes) { return __builtin_convertvector(lanes, Float4); }
SCREE_INLINE Mask4 nearestOf(Float4 v) { return bitsOf(v + kRounder) - bitsOf(splat(kRounder)); }
SCREE_INLINE Mask4 lower(Mask4 a, Mask4 b) { return a < b ? a : b; }
SCREE_INLINE Mask4 higher(Mask4 a, Mask4 b) { return a > b ? a : b; }
SCREE_INLINE Mask4 choose(Mask4 mask, Mask4 yes, Mask4 no) { return (mask & yes) | (~mask & no); }

/// The low bytes of the first three lanes.
SCREE_INLINE uint32_t lowBytes(Mask4 lanes) {
  const Row bytes = __builtin_bit_cast(Row, lanes);
  return __builtin_bit_cast(
      Mask4, __builtin_shufflevector(bytes, bytes, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12))[0];
}
/// `bitIndex` of coordinates that are a byte each. The product moves the three pairs of bits side by side.
SCREE_INLINE int packedIndex(uint32_t bytes) {
  return static_cast<int>(((bytes & 0x030303) * 0x04104000) >> 26);
}

/// A ray that starts within half a cell of the corner `origin`, where floats are finest.
struct Ray {
  Cell origin;
  Vec3 offset;
  Vec3 direction;
};

/// Finds the nearest of a part block's boxes. `hit` holds the cell.
[[gnu::noinline]] bool hitParts(const Ray& ray, const Array<Aabb>& boxes, float maxDistance, GridHit& hit) {
  const Vec3 corner(hit.cell - ray.origin);
  bool found = false;
  for (const Aabb& box : boxes) {
    float enter = 0.0f, leave = kHuge;
    int face = -1;
#pragma GCC unroll 1
    for (int axis = 0; axis < 3; ++axis) {
      const float low = at(corner, axis) + at(box.min, axis) - at(ray.offset, axis);
      const float high = at(corner, axis) + at(box.max, axis) - at(ray.offset, axis);
      const float along = at(ray.direction, axis);
      if (along == 0.0f) {
        if (low > 0.0f || high <= 0.0f) leave = 0.0f;
        continue;
      }
      const float first = (along > 0.0f ? low : high) / along;
      leave = minOf(leave, (along > 0.0f ? high : low) / along);
      if (first > enter) {
        enter = first;
        face = axis;
      }
    }
    if (leave <= 0.0f || enter > leave || enter > maxDistance) continue;
    found = true;
    maxDistance = hit.distance = enter;
    hit.inside = face < 0;
    if (face >= 0) hit.normal = alongAxis(face, -signOf(at(ray.direction, face)));
  }
  return found;
}

/// 2 if the aligned cube of 2³ bits around `bit` is empty, else 1. Serves the cells of a brick and the bricks
/// of a chunk.
SCREE_INLINE int emptySide(uint64_t bits, int bit) {
  return 1 + static_cast<int>(((bits >> (bit & 0x2A)) & 0x330033) == 0);
}

/// Steps from the start, which is within a few cells of the grid's bounds, out of one empty cube after
/// another.
[[gnu::noinline]] bool march(const Grid& grid, const Ray& ray, float maxDistance, const BlockSet& seen,
                             GridHit& hit) {
  // The grid is mirrored so that the ray goes up every axis. Cell c becomes ~c, which keeps cubes aligned.
  const Mask4 mirror = toFloat4(ray.direction) < 0.0f;
  const Float4 direction = absOf(toFloat4(ray.direction));
  const Float4 inverse = 1.0f / direction;
  const Float4 start = select(mirror, -toFloat4(ray.offset), toFloat4(ray.offset));
  const Mask4 origin = (toLanes(ray.origin) ^ mirror) - mirror;
  const Mask4 end = choose(mirror, -toLanes(grid.bounds.min), toLanes(grid.bounds.max));
  // Each distance comes from a whole coordinate, so none drifts. An axis without motion, and lane 3, give
  // infinity.
  const Float4 ahead = toFloats(end - origin + Mask4{0, 0, 0, 1}) - start;
  if (laneBits(ahead <= 0.0f) != 0) return false;
  const float limit = minOf(maxDistance, smallest(ahead * inverse));

  // Each step waits for the last, so its chain of operations is kept short. Coordinates carry `kRounder`,
  // which makes the same bits a float and an integer, and a floor is the rounding of a value just over a half
  // lower.
  const Mask4 rounder = bitsOf(splat(kRounder));
  const Float4 base = fromBits(origin + rounder), lowered = start - 0.5000002f;
  Mask4 cell = bitsOf(base) + (start < 0.0f);
  const Chunk* chunk = nullptr;
  Mask4 chunkEnd{};
  float distance = 0.0f;
  uint32_t faces = 0;
  for (;;) {
    if (laneBits(cell > chunkEnd) != 0) {
      chunkEnd = cell | (kChunkSide - 1);
      const Mask4 real = (cell - rounder) ^ mirror;
      chunk = grid.chunks.find(chunkKey(real[0], real[1], real[2]));
      if (chunk != nullptr && chunk->block != 0 && !seen.has(chunk->block)) chunk = nullptr;
    }
    int side = kChunkSide;
    if (chunk != nullptr) {
      const uint32_t within = lowBytes(cell ^ mirror);
      const int index = packedIndex(within >> 2), bit = packedIndex(within);
      const uint64_t brick = chunk->bits != nullptr ? chunk->bits->bricks[index] : kAllBits;
      const uint64_t occupied = chunk->bits != nullptr ? chunk->bits->occupied : kAllBits;
      side = brick != 0 ? emptySide(brick, bit) : 4 * emptySide(occupied, index);
      if (((brick >> bit) & 1) != 0) {
        const Mask4 real = (cell - rounder) ^ mirror;
        const uint8_t block = filledBlock(*chunk, real[0], real[1], real[2]);
        if (seen.has(block)) {
          hit = {distance, kZero, {real[0], real[1], real[2]}, block, faces == 0};
          if (!grid.parts.has(block)) {
            const int face = __builtin_ctz(faces | 4);
            at(hit.normal, face) = -signOf(at(ray.direction, face));
            return true;
          }
          if (hitParts(ray, grid.types->byBlock[block].boxes, maxDistance, hit)) return true;
        }
      }
    }

    const Mask4 last = cell | (side - 1);
    // They are positive, so they compare as integers do.
    const Mask4 exits = bitsOf((fromBits(last) - (base - 1.0f) - start) * inverse);
    const Mask4 pairs = lower(exits, __builtin_shufflevector(exits, exits, 2, 3, 0, 1));
    const Mask4 nearest = lower(pairs, __builtin_shufflevector(pairs, pairs, 1, 0, 3, 2));
    distance = maxOf(distance, fromBits(nearest)[0]);
    if (!(distance <= limit)) return false;
    // One face at a time, even through an edge: the ray cannot slip between blocks, and hits an open face.
    const Mask4 tied = exits == nearest, none{};
    const Mask4 face = tied & ~(__builtin_shufflevector(none, tied, 3, 4, 5, 6) |
                                __builtin_shufflevector(none, tied, 2, 3, 4, 5));
    faces = laneBits(face);
    const Mask4 farthest = last - face;
    const Mask4 reached = bitsOf(fromBits(nearest) * direction + lowered + base);
    cell = lower(higher(reached, choose(face, farthest, cell)), farthest);
  }
}

/// Moves the start of a ray from outside the grid's bounds to a cell short of them. False if it misses them.
[[gnu::noinline, gnu::cold]] bool approach(const Grid& grid, Ray& ray, double& travelled) {
  double start[3], leave = 1e300;
#pragma GCC unroll 1
  for (int axis = 0; axis < 3; ++axis) {
    start[axis] = static_cast<double>(at(ray.origin, axis)) + at(ray.offset, axis);
    const double low = at(grid.bounds.min, axis) - 1 - start[axis],
                 high = at(grid.bounds.max, axis) + 1 - start[axis];
    const double along = at(ray.direction, axis);
    if (along == 0.0) {
      if (low > 0.0 || high < 0.0) return false;
      continue;
    }
    const double first = (along > 0.0 ? low : high) / along, last = (along > 0.0 ? high : low) / along;
    if (first > travelled) travelled = first;
    if (last < leave) leave = last;
  }
  if (!(travelled <= leave)) return false;
#pragma GCC unroll 1
  for (int axis = 0; axis < 3; ++axis) {
    const double low = at(grid.bounds.min, axis) - 1, high = at(grid.bounds.max, axis) + 1;
    const double moved = start[axis] + travelled * at(ray.direction, axis);
    const double inside = moved > high ? high : moved > low ? moved : low;
    const double corner = __builtin_floor(inside + 0.5);
    at(ray.origin, axis) = static_cast<int>(corner);
    at(ray.offset, axis) = static_cast<float>(inside - corner);
  }
  return true;
}

/// For a ray that starts in a block: if open space is within `kTouch`, the ray only touches the block, and
/// either hits a face at once or goes on from that space. Faces are tried first, y's before the others, then
/// edges, corners.
[[gnu::noinline, gnu::cold]] bool startOnSurface(const Grid& grid, Ray ray, float maxDistance,
                                                 const BlockSet& seen, GridHit& hit) {
  static constexpr uint8_t kAxisSets[] = {2, 1, 4, 3, 6, 5, 7};
#pragma GCC unroll 1
  for (int attempt = 0; attempt < 7 * 8; ++attempt) {
    const int axes = kAxisSets[attempt >> 3], negative = attempt & 7;
    if ((negative & ~axes) != 0) continue;
    Vec3 offset = ray.offset, normal = kZero;
#pragma GCC unroll 1
    for (int axis = 0; axis < 3; ++axis) {
      if (((axes >> axis) & 1) == 0) continue;
      const float sign = ((negative >> axis) & 1) != 0 ? -1.0f : 1.0f;
      at(offset, axis) += sign * kTouch;
      if (sign * at(ray.direction, axis) < 0.0f) normal = alongAxis(axis, sign);
    }
    if (isInBlock(grid, ray.origin, offset, seen)) continue;
    if (normal == kZero) {
      ray.offset = offset;
      return march(grid, ray, maxDistance, seen, hit);
    }
    hit.inside = false;
    hit.normal = normal;
    break;
  }
  return true;
}

}  // namespace

bool castGridRay(const Grid& grid, const Cell& origin, const Vec3& offset, const Vec3& direction,
                 float maxDistance, const BlockSet* blocks, GridHit& hit) {
  if (grid.chunks.size() == 0) return false;
  Ray ray{origin, offset, direction};
  double travelled = 0.0;
  const Float4 start = toFloat4(offset);
  const Mask4 near = (start >= toFloats(toLanes(grid.bounds.min - origin) - 1)) &
                     (start <= toFloats(toLanes(grid.bounds.max - origin) + 1)) & (absOf(start) < 1e6f);
  if (laneBits(near) == 15) {
    const Mask4 whole = nearestOf(start);
    ray.origin += Cell(whole[0], whole[1], whole[2]);
    ray.offset = toVec3(start - toFloats(whole));
  } else if (!approach(grid, ray, travelled) || travelled > maxDistance) {
    return false;
  }

  // Rounding must not lose a hit at just `maxDistance`; the sum below is checked against it.
  const float left = static_cast<float>(minOf(maxDistance, kHuge) * 1.000001 - travelled);
  const BlockSet& seen = blocks != nullptr ? *blocks : grid.solid;
  GridHit found;
  if (!march(grid, ray, left, seen, found)) return false;
  if (found.inside && !startOnSurface(grid, ray, left, seen, found)) return false;
  if (found.inside) found.normal = -direction;
  found.distance = static_cast<float>(travelled + found.distance);
  if (found.distance > maxDistance) return false;
  hit = found;
  return true;
}

}  // namespace scree
