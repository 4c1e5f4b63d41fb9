#include "voxels/placement.hpp"

namespace scree {
namespace {

/// What rounding can do to a coordinate, as a share of it.
constexpr float kBlur = 1e-6f;

/// A box that moves along a line.
struct Sweep {
  Float4 center, half, inverse;

  /// Narrows the distances `from` and `to` to those at which it touches another box. False if there are none.
  bool narrow(Float4 otherCenter, Float4 otherHalf, float& from, float& to) const {
    const Float4 offset = otherCenter - center;
    const Float4 middle = offset * inverse,
                 reach = (half + otherHalf + kBlur * absOf(offset)) * absOf(inverse);
    from = maxOf(from, xyz::largest(middle - reach));
    to = minOf(to, xyz::smallest(middle + reach));
    return from <= to;
  }
};

}  // namespace

void forEachBoxAlong(const Grid& grid, const CoverBox& moving, Float4 direction, float maxDistance,
                     Cell4 origin, const BlockSet* blocks,
                     const Callback<float(Float4 center, Float4 half)>& visit) {
  // Touching counts, whichever way the caller's floats round.
  const Float4 half = moving.half + (1e-3f + kBlur * xyz::largest(absOf(moving.center) + moving.half));
  const Sweep sweep{moving.center, half, clampOf(1.0f / direction, splat(-1e15f), splat(1e15f))};
  const Float4 gridHalf = 0.5f * (grid.bounds.max - grid.bounds.min).floats();
  float from = 0.0f, end = maxDistance;
  if (!sweep.narrow((grid.bounds.min - origin).floats() + gridHalf, gridHalf, from, end)) return;

  // A stretch as long as the box gives what it meets about twice. Stretches grow while they find nothing.
  const float shortest = 2.0f * maxOf(1.0f, xyz::dot(half, absOf(direction)));
  const float longest = maxOf(kChunkSide, 2.0f * xyz::largest(half));
  float stretch = shortest;
  do {
    const float to = minOf(from + stretch + kBlur * from, end);
    const Float4 path = 0.5f * (to - from) * direction;
    const CellRange range =
        cellsUnder(moving.center + from * direction + path, half + absOf(path) + kBlur * to, origin);
    if (stretch < longest) stretch *= 2.0f;
    forEachBox(grid, range, origin, blocks, [&](Float4 center, Float4 boxHalf) {
      stretch = shortest;
      float enter = 0.0f, leave = end;
      if (sweep.narrow(center, boxHalf, enter, leave)) end = minOf(end, visit(center, boxHalf));
      return end >= 0.0f;
    });
    from = to;
  } while (from < end);
}

}  // namespace scree
