#include "voxels/ray.hpp"

#include "math/float4.hpp"
#include "voxels/points.hpp"

namespace scree {
namespace {

/// A start this near a face, in cells, is on it.
constexpr float kTouch = 1e-4f;
/// A start this near the grid's bounds, in cells, is quicker stepped from than moved up to them.
constexpr int kNear = 32;
/// Adding it to a float under 2^22 in size rounds that to an integer, which the sum's low bits then hold.
constexpr float kRounder = 12582912.0f;

SCREE_INLINE Mask4 toLanes(const Cell& cell) { return Mask4{cell.x, cell.y, cell.z, 0}; }
SCREE_INLINE Float4 toFloats(Mask4 lanes) { return __builtin_convertvector(lanes, Float4); }
SCREE_INLINE Mask4 nearestOf(Float4 v) { return bitsOf(v + kRounder) - bitsOf(splat(kRounder)); }
SCREE_INLINE Mask4 choose(Mask4 mask, Mask4 yes, Mask4 no) { return (mask & yes) | (~mask & no); }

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

/// 1 if the aligned cube of 2³ bits around `bit` is empty, else 0: for cells in a brick, or bricks in a
/// chunk.
SCREE_INLINE uint32_t isCubeEmpty(uint64_t bits, int bit) {
  return (bits & (uint64_t{0x330033} << (bit & 0x2A))) == 0 ? 1 : 0;
}

// Each step of a ray waits for the one before, so its speed is the latency of a step. That is least in plain
// integers: distances are in ticks of 2^-24 cells, and sums of them never drift.
constexpr float kTicksPerCell = 0x1p24f;
/// Longer than any ray within a grid, in cells. An axis without motion takes this long to cross a cell.
constexpr float kNever = 0x1p22f;

/// Rounds a value from 0 to 2^52, without the branches that a cast becomes in wasm.
SCREE_INLINE uint64_t wholeOf(float value) {
  return __builtin_bit_cast(uint64_t, value + 0x1p52) - __builtin_bit_cast(uint64_t, 0x1p52);
}

/// A ray on one axis, mirrored so that it goes up. Cell c becomes ~c, which keeps cubes aligned.
struct Axis {
  /// When the ray leaves the cell `last`. The product and the sum wrap, and the result does not.
  [[nodiscard]] SCREE_INLINE uint64_t exitOf(int last) const {
    return offset + ticksPerCell * static_cast<uint64_t>(last);
  }
  /// Moves on to where the ray is `early` ticks before that. Rounding can leave it a step behind, never
  /// ahead.
  SCREE_INLINE void advance(int last, uint64_t early) {
    const int reached = last - static_cast<int>((early * rate) >> 58);
    cell = reached > cell ? reached : cell;
  }

  int cell, mirror;
  uint64_t ticksPerCell, offset;
  /// 2^58 / `ticksPerCell`, rounded up.
  uint64_t rate;
};

/// A ray on its way. It is kept in memory between `aim` and `march`: V8 would move the work of `aim` into the
/// loop.
struct Course {
  Axis axes[3];
  /// Turns the index of a mirrored cell or brick into the true one.
  int mirrorBits;
  uint64_t limit;
};

/// For a start within `kNear` of the grid's bounds. False if the ray has left them behind.
SCREE_INLINE bool aim(const Grid& grid, const Ray& ray, float maxDistance, Course& course) {
  const Mask4 mirror = toFloat4(ray.direction) < 0.0f;
  const Float4 direction = absOf(toFloat4(ray.direction)), inverse = kTicksPerCell / direction;
  const Float4 start = select(mirror, -toFloat4(ray.offset), toFloat4(ray.offset));
  const Mask4 origin = (toLanes(ray.origin) ^ mirror) - mirror;
  const Mask4 end = choose(mirror, -toLanes(grid.bounds.min), toLanes(grid.bounds.max));
  const Float4 ahead = toFloats(end - origin + Mask4{0, 0, 0, 1}) - start;
  if (laneBits(ahead <= 0.0f) != 0) return false;

  const Mask4 first = origin + (start < 0.0f);
  const Float4 never = splat(kNever * kTicksPerCell), perCell = minOf(inverse, never);
  const Float4 toBorder = minOf((keep(start >= 0.0f, splat(1.0f)) - start) * inverse, never);
  const Float4 rate = maxOf(direction, splat(1.0f / kNever)) * 0x1.000004p34f;
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t ticks = wholeOf(perCell[axis]);
    course.axes[axis] = {first[axis], mirror[axis], ticks,
                         wholeOf(toBorder[axis]) - ticks * static_cast<uint64_t>(first[axis]),
                         wholeOf(rate[axis]) + 1};
  }
  course.mirrorBits = bitIndex(mirror[0], mirror[1], mirror[2]);
  course.limit = wholeOf(minOf(maxDistance * kTicksPerCell, smallest(ahead * inverse)));
  return true;
}

/// Steps out of one empty cube after another, until a block is hit.
[[gnu::noinline]] bool march(const Grid& grid, const Ray& ray, const Course& course, float maxDistance,
                             const BlockSet& seen, GridHit& hit) {
  Axis x = course.axes[0], y = course.axes[1], z = course.axes[2];
  uint64_t ticks = 0;
  // The axis of the last face that was crossed, or -1.
  int face = -1;
  for (;;) {
    const Chunk* chunk = grid.chunks.find(chunkKey(x.cell ^ x.mirror, y.cell ^ y.mirror, z.cell ^ z.mirror));
    if (chunk != nullptr && chunk->block != 0 && !seen.has(chunk->block)) chunk = nullptr;
    const ChunkBits* bits = chunk != nullptr ? chunk->bits : nullptr;
    int changes = 0;
    do {
      // One less than the side of the empty cube around the cell.
      int mask = kChunkSide - 1;
      bool filled = chunk != nullptr;
      if (bits != nullptr) {
        const int index = brickIndex(x.cell, y.cell, z.cell) ^ course.mirrorBits,
                  bit = bitIndex(x.cell, y.cell, z.cell) ^ course.mirrorBits;
        const uint64_t brick = bits->bricks[index];
        mask = (brick == 0 ? 3 : 0) | isCubeEmpty(brick, bit) | isCubeEmpty(bits->occupied, index) << 2;
        filled = ((brick >> bit) & 1) != 0;
      }
      if (filled) {
        mask = 0;
        const Cell cell(x.cell ^ x.mirror, y.cell ^ y.mirror, z.cell ^ z.mirror);
        const uint8_t block = filledBlock(*chunk, cell.x, cell.y, cell.z);
        if (seen.has(block)) {
          const Mask4 onFace = Mask4{0, 1, 2, 3} == face;
          const Vec3 normal =
              toVec3(keep(onFace, select(toFloat4(ray.direction) < 0.0f, splat(1.0f), splat(-1.0f))));
          hit = {static_cast<float>(static_cast<int64_t>(ticks)) / kTicksPerCell, normal, cell, block,
                 face < 0};
          if (!grid.parts.has(block) || hitParts(ray, grid.types->byBlock[block].boxes, maxDistance, hit))
            return true;
        }
      }

      const int lastX = x.cell | mask, lastY = y.cell | mask, lastZ = z.cell | mask;
      const uint64_t exitX = x.exitOf(lastX), exitY = y.exitOf(lastY), exitZ = z.exitOf(lastZ);
      const uint64_t exitXy = exitY < exitX ? exitY : exitX, exit = exitZ < exitXy ? exitZ : exitXy;
      if (exit > course.limit) return false;
      // One face at a time, even through an edge: the ray cannot slip between blocks, and hits an open face.
      const int crossesZ = exitZ < exitXy ? 1 : 0, crossesX = exitX == exit ? 1 : 0,
                crossesY = 1 - crossesX - crossesZ;
      face = crossesY + 2 * crossesZ;
      if (exit < ticks) [[unlikely]] {
        // That axis was behind, and the others are where they should be.
        x.cell |= mask * crossesX;
        y.cell |= mask * crossesY;
        z.cell |= mask * crossesZ;
      } else {
        ticks = exit;
        x.advance(lastX, exitX - exit);
        y.advance(lastY, exitY - exit);
        z.advance(lastZ, exitZ - exit);
      }
      x.cell += crossesX;
      y.cell += crossesY;
      z.cell += crossesZ;
      changes = (x.cell ^ lastX) | (y.cell ^ lastY) | (z.cell ^ lastZ);
    } while ((changes >> 4) == 0);
  }
}

/// Moves the start of a ray from outside the grid's bounds to a cell short of them. False if it misses them.
[[gnu::noinline]] bool approach(const Grid& grid, Ray& ray, double& travelled) {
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

/// For a ray that starts in a block: if open space is within `kTouch`, the ray only touches the block. It
/// then hits a face at once, or its start is moved into that space and the result is true. Faces are tried
/// first, y's before the others, then edges, then corners.
[[gnu::noinline]] bool leaveSurface(const Grid& grid, Ray& ray, const BlockSet& seen, GridHit& hit) {
  hit.normal = -ray.direction;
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
      return true;
    }
    hit.inside = false;
    hit.normal = normal;
    break;
  }
  return false;
}

}  // namespace

bool castGridRay(const Grid& grid, const Cell& origin, const Vec3& offset, const Vec3& direction,
                 float maxDistance, const BlockSet* blocks, GridHit& hit) {
  if (grid.chunks.size() == 0 || maxDistance < 0.0f) return false;
  Ray ray{origin, offset, direction};
  double travelled = 0.0;
  const Float4 start = toFloat4(offset);
  const Mask4 near = (start >= toFloats(toLanes(grid.bounds.min - origin) - kNear)) &
                     (start <= toFloats(toLanes(grid.bounds.max - origin) + kNear)) & (absOf(start) < 1e6f);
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
  for (bool moved = false;; moved = true) {
    Course course;
    if (!aim(grid, ray, left, course) || !march(grid, ray, course, left, seen, hit)) return false;
    if (!hit.inside || !leaveSurface(grid, ray, seen, hit) || moved) break;
  }
  hit.distance = static_cast<float>(travelled + hit.distance);
  return hit.distance <= maxDistance;
}

}  // namespace scree
