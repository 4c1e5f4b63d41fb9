// MagicaVoxel files in the demo's world.
import type { Vec3, VoxelShape } from "scree-physics";
import { parseVox, type VoxFile } from "scree-physics/vox";
import { fillBox, SEABED } from "./blocks.js";
import { along } from "./vectors.js";

/** The most cells of the box around a level, all of which the view looks through. */
const MAX_VOLUME = 2 ** 27;

export interface VoxLevel extends VoxFile {
  /** The box around its models, in cells. */
  min: Vec3;
  size: Vec3;
  /** A block type that no model uses, for the ground under them. */
  ground: number;
}

export function readVoxLevel(bytes: ArrayBuffer): VoxLevel {
  const file = parseVox(bytes);
  const { models, palette } = file;
  if (models.length === 0) throw new Error("it has no visible model");
  const [min, size] = [{ ...models[0].min }, { ...models[0].size }];
  for (const axis of ["x", "y", "z"] as const) {
    min[axis] = models.reduce((low, model) => Math.min(low, model.min[axis]), Infinity);
    size[axis] = models.reduce(
      (most, model) => Math.max(most, model.min[axis] + model.size[axis] - min[axis]),
      0,
    );
  }
  if (size.x * size.y * size.z > MAX_VOLUME || Math.max(size.x, size.y, size.z) > 2048) {
    throw new Error(
      `its models spread over ${size.x} × ${size.y} × ${size.z} cells, which is too many to draw`,
    );
  }
  const isUsed = new Uint8Array(256);
  for (const { blocks } of models) for (const block of blocks) isUsed[block] = 1;
  const unused = isUsed.lastIndexOf(0);
  if (unused > 0) palette.set([0xec, 0xd9, 0xa0], 4 * unused);
  return { ...file, min, size, ground: unused > 0 ? unused : 255 };
}

/** Copies a level into a grid, with the middle of its base at `foot`. */
export function stampLevel(grid: VoxelShape, { models, min, size }: VoxLevel, foot: Vec3): void {
  const shift = { x: foot.x - min.x - (size.x >> 1), y: foot.y - min.y, z: foot.z - min.z - (size.z >> 1) };
  for (const model of models)
    grid.setRegion(along(model.min, shift, 1), model.size, model.blocks, { skipEmpty: true });
}

/** Sets a level on a quay of its own. @returns a place on the quay to see it from. */
export function raiseLevel(grid: VoxelShape, level: VoxLevel): Vec3 {
  const { size, ground } = level;
  const [across, back] = [(size.x >> 1) + 4, (size.z >> 1) + 4];
  const front = back + (size.y >> 1) + 2;
  // The file says nothing of what its blocks are made of, so all of them float.
  grid.density = 600;
  grid.setBlockType(ground, { anchor: true });
  fillBox(grid, [-across, SEABED, -back], [2 * across, 1 - SEABED, back + front], ground);
  stampLevel(grid, level, { x: 0, y: 1, z: 0 });
  return { x: 0.5, y: 2, z: front - 2 };
}
