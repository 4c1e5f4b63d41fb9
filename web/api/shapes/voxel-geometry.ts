import { checkNumber, failure } from "../../bridge/checks.js";
import { InGeometry, Limit, ShapeKind } from "../../bridge/layout.js";
import type { VoxelGeometry } from "../../types/geometry.js";
import type { GeometryKind } from "./geometry.js";

/** With these, every cell is within reach of a float, and a float resolves a cell's parts. In m. */
const MIN_VOXEL_SIZE = 1e-3;
const MAX_VOXEL_SIZE = 1e3;

export function checkVoxelSize(size: unknown): number {
  return checkNumber("voxelSize", size, MIN_VOXEL_SIZE, MAX_VOXEL_SIZE);
}

export function refuseSpan(): never {
  throw failure(`a dynamic grid spans at most ${Limit.dynamicSpan} cells on each axis`, RangeError);
}

export const VOXELS: GeometryKind<VoxelGeometry> = {
  type: "voxels",
  kind: ShapeKind.Voxels,
  isConvex: false,
  mayBeDynamic: true,
  keys: ["voxelSize"],
  write(exchange, at, { voxelSize = 1 }) {
    exchange.heap.f32[at + InGeometry.radius] = checkVoxelSize(voxelSize);
  },
};
