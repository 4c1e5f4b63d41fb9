#include "dynamics/voxel_bodies.hpp"

#include "dynamics/bodies.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"
#include "voxels/grid_body.hpp"

namespace scree {
namespace {

bool forEachGrid(const World& world, uint32_t body,
                 const Callback<bool(uint32_t shape, const Grid&)>& visit) {
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const Grid* grid = gridOf(world.placements[shape].geometry);
    if (grid != nullptr && !visit(shape, *grid)) return false;
  }
  return true;
}

}  // namespace

bool editGrid(World& world, uint32_t shape, bool wakes, Change& change, const Callback<bool(Grid&)>& apply) {
  const uint32_t body = world.placements[shape].body;
  const Vec3 spin = world.motions[body].angularVelocity;
  const bool spins = isDynamic(world, body) && spin != kZero;
  const Vec3 center = spins ? Vec3(currentMass(world, body).center) : kZero;
  Grid* grid = ownGrid(world, shape);
  if (grid == nullptr || !apply(*grid)) return false;
  if (hasFluids(*grid)) world.hadFluid = 1;
  if (change.count == 0) return true;
  gridEdited(world, shape, change.range, wakes);
  if (wakes) wake(world, body);
  if (spins) {
    // The velocity is that of the centre of mass, which has moved to another point of the body.
    const Vec3 shift = rotate(world.poses[body].rotation, currentMass(world, body).center - center);
    setLinearVelocity(world, body, world.motions[body].linearVelocity + cross(spin, shift));
  }
  return true;
}

bool setGridsDynamic(World& world, uint32_t body, bool dynamic) {
  const bool done = forEachGrid(world, body, [&](uint32_t shape, const Grid& /*grid*/) {
    Grid* grid = ownGrid(world, shape);
    return grid != nullptr && (!dynamic || addGridBody(*grid));
  });
  if (!done && !dynamic) return false;
  forEachGrid(world, body, [&](uint32_t shape, const Grid& held) {
    if (held.body == nullptr) return true;
    Grid& grid = *ownGrid(world, shape);
    if (done && dynamic) {
      grid.bounds = tightBounds(grid);
    } else {
      removeGridBody(grid);
    }
    return true;
  });
  return done;
}

bool refreshCovers(const World& world, uint32_t body) {
  return !isDynamic(world, body) ||
         forEachGrid(world, body, [](uint32_t /*shape*/, const Grid& grid) { return refreshCover(grid); });
}

}  // namespace scree
