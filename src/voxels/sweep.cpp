#include "voxels/grid.hpp"

namespace scree {
namespace {

/// Bounds that move along a line. Doubles, so that a long way does not blur a cell.
struct Sweep {
  double low[3], high[3], direction[3];

  /// Narrows the distances `from` and `to` to those at which the bounds touch `box`. False if there are none.
  bool narrow(const Aabb& box, double& from, double& to) const {
    for (int axis = 0; axis < 3; ++axis) {
      const double ahead = at(box.min, axis) - high[axis], behind = at(box.max, axis) - low[axis];
      if (direction[axis] == 0.0) {
        if (ahead > 0.0 || behind < 0.0) return false;
        continue;
      }
      const bool forward = direction[axis] > 0.0;
      const double enter = (forward ? ahead : behind) / direction[axis];
      const double leave = (forward ? behind : ahead) / direction[axis];
      if (enter > from) from = enter;
      if (leave < to) to = leave;
    }
    return from <= to;
  }
};

int cellOf(double coordinate) {
  constexpr double kFar = 1e9;
  return static_cast<int>(__builtin_floor(coordinate < -kFar  ? -kFar
                                          : coordinate > kFar ? kFar
                                                              : coordinate));
}

}  // namespace

void forEachBoxAlong(const Grid& grid, const Aabb& bounds, const Vec3& direction, float maxDistance,
                     const Cell& origin, const BlockSet* blocks, const Callback<float(const Aabb&)>& visit) {
  // Touching counts, whichever way the caller's floats round.
  const double margin = 1e-3 + 1e-6 * largest(maxOf(absOf(bounds.min), absOf(bounds.max)));
  Sweep sweep{};
  for (int axis = 0; axis < 3; ++axis) {
    sweep.low[axis] = at(bounds.min, axis) - margin;
    sweep.high[axis] = at(bounds.max, axis) + margin;
    sweep.direction[axis] = at(direction, axis);
  }
  double from = 0.0, end = maxDistance;
  if (grid.bounds.empty() ||
      !sweep.narrow({Vec3(grid.bounds.min - origin), Vec3(grid.bounds.max - origin)}, from, end)) {
    return;
  }

  // A stretch as long as the bounds gives a box about twice. Stretches grow while they find nothing.
  const Vec3 size = bounds.max - bounds.min;
  const double shortest = maxOf(2.0f, dot(size, absOf(direction))) + margin;
  const double longest = maxOf(kChunkSide, largest(size));
  double stretch = shortest;
  do {
    const double to = from + stretch < end ? from + stretch : end;
    CellRange range{origin, origin + 1};
    for (int axis = 0; axis < 3; ++axis) {
      const double along = sweep.direction[axis];
      at(range.min, axis) += cellOf(sweep.low[axis] + along * (along > 0.0 ? from : to));
      at(range.max, axis) += cellOf(sweep.high[axis] + along * (along > 0.0 ? to : from));
    }
    if (stretch < longest) stretch *= 2.0;
    forEachBox(grid, range, origin, blocks, [&](const Aabb& box) {
      stretch = shortest;
      double enter = 0.0, leave = end;
      if (!sweep.narrow(box, enter, leave)) return true;
      const double wanted = visit(box);
      if (wanted < end) end = wanted;
      return end >= 0.0;
    });
    from = to;
  } while (from < end);
}

}  // namespace scree
