#include "voxels/ray.hpp"

#include "math/float4.hpp"

namespace scree {
namespace {

/// A start this near a face, in cells, is on it.
constexpr float kTouch = 1e-4f;
/// A start this near the grid's bounds, in cells, is quicker stepped from than moved up to them.
constexpr int kNear = 32;
/// Adding it to a float under 2^22 in size rounds that to an integer, which the sum's low bits then hold.
constexpr float kRounder = 12582912.0f;

SCREE_INLINE Cell4 nearestOf(Float4 v) { return Cell4(bitsOf(v + kRounder) - bitsOf(splat(kRounder))); }

/// A ray that starts within half a cell of the corner `origin`, where floats are finest.
struct Ray {
  Cell4 origin;
  Float4 offset, direction;

  /// Of a face that it meets across an axis. Zero for the axis -1.
  [[nodiscard]] SCREE_INLINE Float4 normalOn(int axis) const {
    return keep(Mask4{0, 1, 2, 3} == axis, select(direction < 0.0f, splat(1.0f), splat(-1.0f)));
  }
};

/// Finds the nearest of a part block's boxes. `hit` holds the cell.
[[gnu::noinline]] bool hitParts(const Ray& ray, const BlockType& type, float maxDistance, GridHit& hit) {
  const Float4 corner = (hit.cell - ray.origin).floats();
  const Mask4 still = ray.direction == 0.0f;
  bool found = false;
  for (const PackedAabb* box = type.boxes; box != type.boxes + type.boxCount; ++box) {
    const Float4 low = corner + box->min.lanes() - ray.offset, high = corner + box->max.lanes() - ray.offset;
    const Float4 toLow = low / ray.direction, toHigh = high / ray.direction;
    const Float4 firsts = keep(~still, minOf(toLow, toHigh));
    const float enter = largest(firsts), leave = smallest(select(still, splat(kHuge), maxOf(toLow, toHigh)));
    if (onAnyAxis(still & ((low > 0.0f) | (high <= 0.0f))) || leave <= 0.0f ||
        enter > minOf(leave, maxDistance))
      continue;
    found = true;
    hit.inside = enter <= 0.0f;
    maxDistance = hit.distance = absOf(enter);
    hit.normal = ray.normalOn(__builtin_ctz(laneBits(firsts == enter)));
  }
  return found;
}

// Each step of a ray waits for the one before, so its speed is the latency of a step. That is least in plain
// integers: distances are in ticks of 2^-24 cells, and sums of them never drift.
constexpr float kTicksPerCell = 0x1p24f;
/// Longer than any ray within a grid, in cells. An axis without motion takes this long to cross a cell.
constexpr float kNever = 0x1p22f;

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
  /// Each turns the index of a mirrored cell or brick into the true one.
  int mirrorCell, mirrorBrick;
  uint64_t limit;
};

/// For a start within `kNear` of the grid's bounds. False if the ray has left them behind.
SCREE_INLINE bool aim(const Grid& grid, const Ray& ray, float maxDistance, Course& course) {
  const Mask4 mirror = ray.direction < 0.0f;
  const Float4 direction = absOf(ray.direction), inverse = kTicksPerCell / direction;
  const Float4 start = select(mirror, -ray.offset, ray.offset);
  const Mask4 origin = (ray.origin.lanes ^ mirror) - mirror;
  const Cell4 end = select(mirror, Cell4(-grid.bounds.min.lanes), grid.bounds.max);
  const Float4 ahead = (end - Cell4(origin)).floats() - start;
  if (onAnyAxis(ahead <= 0.0f)) return false;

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
  course.mirrorCell = cellIndex(mirror[0], mirror[1], mirror[2]);
  course.mirrorBrick = brickIndex(mirror[0], mirror[1], mirror[2]);
  course.limit = wholeOf(minOf(maxDistance * kTicksPerCell, xyz::smallest(ahead * inverse)));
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
      const int index = cellIndex(x.cell, y.cell, z.cell) ^ course.mirrorCell;
      if (bits != nullptr) {
        const int brick = brickIndex(x.cell, y.cell, z.cell) ^ course.mirrorBrick;
        // The aligned cubes of one brick and of 2³ bricks.
        mask = ((bits->occupied >> brick & 1) == 0 ? 3 : 0) |
               ((bits->occupied >> (brick & 0x2A) & 0x330033) == 0 ? 4 : 0);
        filled = (bits->filled.words[index >> 6] >> (index & 63) & 1) != 0;
      }
      if (filled) {
        mask = 0;
        const uint8_t block = filledBlock(*chunk, index);
        if (seen.has(block)) {
          hit = {static_cast<float>(static_cast<int64_t>(ticks)) / kTicksPerCell,
                 ray.normalOn(face),
                 {x.cell ^ x.mirror, y.cell ^ y.mirror, z.cell ^ z.mirror},
                 block,
                 face < 0};
          if (grid.types == nullptr || !grid.types->parts.has(block) ||
              hitParts(ray, grid.types->byBlock[block], maxDistance, hit)) {
            return true;
          }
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
  const Cell4 low = grid.bounds.min - ray.origin - 1, high = grid.bounds.max - ray.origin + 1;
  double leave = 1e300;
#pragma GCC unroll 1
  for (int axis = 0; axis < 3; ++axis) {
    const double start = ray.offset[axis], along = ray.direction[axis];
    // Without motion on an axis, both are infinite, with opposite signs if the ray is between the faces.
    const double toLow = (low[axis] - start) / along, toHigh = (high[axis] - start) / along;
    const double first = toLow < toHigh ? toLow : toHigh, last = toLow < toHigh ? toHigh : toLow;
    if (first > travelled) travelled = first;
    if (last < leave) leave = last;
  }
  if (!(travelled <= leave)) return false;
#pragma GCC unroll 1
  for (int axis = 0; axis < 3; ++axis) {
    const double moved = ray.offset[axis] + travelled * ray.direction[axis];
    const double inside = moved > high[axis] ? high[axis] : (moved > low[axis] ? moved : low[axis]);
    const double corner = __builtin_floor(inside + 0.5);
    ray.origin.lanes[axis] += static_cast<int>(corner);
    ray.offset[axis] = static_cast<float>(inside - corner);
  }
  return true;
}

/// For a ray that starts in a block: if open space is within `kTouch`, the ray only touches the block. It
/// then hits a face at once, or its start is moved into that space and the result is true. Faces are tried
/// first, y's before the others, then edges, then corners.
[[gnu::noinline]] bool leaveSurface(const Grid& grid, Ray& ray, const BlockSet& seen, GridHit& hit) {
  hit.normal = -ray.direction;
  static constexpr uint8_t kAxisSets[] = {2, 1, 4, 3, 6, 5, 7};
  for (uint32_t attempt = 0; attempt < 7 * 8; ++attempt) {
    const uint32_t axes = kAxisSets[attempt >> 3], negative = attempt & 7;
    if ((negative & ~axes) != 0) continue;
    const Float4 out = keep(axisMask(axes), select(axisMask(negative), splat(-1.0f), splat(1.0f)));
    const Float4 offset = ray.offset + kTouch * out;
    if (blockAt(grid, ray.origin, offset, seen) != 0) continue;
    const uint32_t against = laneBits(out * ray.direction < 0.0f);
    if (against == 0) {
      ray.offset = offset;
      return true;
    }
    hit.inside = false;
    hit.normal = ray.normalOn(31 - __builtin_clz(against));
    break;
  }
  return false;
}

}  // namespace

bool castGridRay(const Grid& grid, Cell4 origin, Float4 offset, Float4 direction, float maxDistance,
                 const BlockSet* blocks, GridHit& hit) {
  if (grid.chunks.size() == 0 || maxDistance < 0.0f) return false;
  const Cell4 whole = nearestOf(keep(absOf(offset) <= 1e6f, offset));
  Ray ray{origin, offset, direction};
  double travelled = 0.0;
  if (!onAnyAxis(absOf(offset) > 1e6f) &&
      contains({grid.bounds.min - kNear, grid.bounds.max + kNear}, origin + whole)) {
    ray.origin = origin + whole;
    ray.offset = offset - whole.floats();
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
