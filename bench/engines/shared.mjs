import { MATERIAL } from "../scenes/common.mjs";

export const materialOf = (shape) => shape?.material ?? MATERIAL;
export const vec = ([x, y, z]) => ({ x, y, z });
export const quat = ([x, y, z, w]) => ({ x, y, z, w });
export const triple = ({ x, y, z }) => [x, y, z];

/** Makes each value once, so that equal bodies share an engine's shape. */
export function memoize(make, keyOf = (argument) => argument) {
  const made = new Map();
  return (argument) => {
    const key = keyOf(argument);
    if (!made.has(key)) made.set(key, make(argument));
    return made.get(key);
  };
}

export const hasVoxelBodies = (data) => data.bodies.some(({ shape }) => shape.type === "voxels");

/** "mesh:16" is per-chunk meshes with chunks 16 cells wide. */
export function parseTerrain(spec) {
  const [kind, size] = spec.split(":");
  return { kind, size: Number(size) };
}

/** The heights with z as the index that runs fastest. */
export const transposed = (heights, samples) =>
  heights.map((_, i) => heights[Math.floor(i / samples) + samples * (i % samples)]);
