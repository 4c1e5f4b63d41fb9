import { add, addGrid, cross, rotate, scale, vec } from "../api/support.js";

export const all = (value) => vec(value, value, value);
export const subtract = (a, b) => add(a, scale(b, -1));

/** A grid on a dynamic collider, with `ranges` of `[min, max, block = 1]` filled. */
export function addVoxelBody(scene, ranges, shape = {}, collider = {}) {
  const grid = addGrid(scene, shape, { type: "dynamic", ...collider });
  for (const [min, max, block = 1] of ranges) grid.fill(min, max, block);
  return grid;
}

/** Every cell that is not empty, as `[x, y, z, block]`, by y, z and x. */
export function cellsOf(grid) {
  const bounds = grid.getBounds();
  if (!bounds) return [];
  const { min, max } = bounds;
  const size = subtract(max, min);
  const blocks = grid.getRegion(min, size);
  const cells = [];
  for (let y = 0; y < size.y; y++) {
    for (let z = 0; z < size.z; z++) {
      for (let x = 0; x < size.x; x++) {
        const block = blocks[x + size.x * (y + size.y * z)];
        if (block) cells.push([min.x + x, min.y + y, min.z + z, block]);
      }
    }
  }
  return cells;
}

/** A point of a collider's frame, in the world. */
export const inWorld = (collider, point) =>
  add(collider.getPosition(), rotate(collider.getRotation(), point));

export const worldCenter = (collider) => inWorld(collider, collider.getCenterOfMass());

/** The mass, momentum and angular momentum about the origin of grids of whole cells, summed cell by cell. */
export function momentaOf(grids, densityOf) {
  let [mass, linear, angular] = [0, vec(), vec()];
  for (const grid of grids) {
    const { collider, voxelSize } = grid;
    const spin = collider.getAngularVelocity();
    for (const [x, y, z, block] of cellsOf(grid)) {
      const point = inWorld(collider, scale(vec(x + 0.5, y + 0.5, z + 0.5), voxelSize));
      const weight = densityOf(block) * voxelSize ** 3;
      const momentum = scale(collider.getPointVelocity(point), weight);
      mass += weight;
      linear = add(linear, momentum);
      angular = add(angular, add(cross(point, momentum), scale(spin, (weight * voxelSize ** 2) / 6)));
    }
  }
  return { mass, linear, angular };
}

/** Cells of 0.25 m: a slab of 2 by 0.5 by 2 m, with a ragged top that cuts it into many boxes. */
export function addRaggedSlab(scene, position, shape = {}, collider = {}) {
  const grid = addVoxelBody(
    scene,
    [[vec(-4, 0, -4), vec(4, 1, 4)]],
    { voxelSize: 0.25, ...shape },
    { position, ...collider },
  );
  for (let cell = 0; cell < 64; cell += 3) grid.set((cell % 8) - 4, 1, (cell >> 3) - 4, 1);
  return grid;
}
