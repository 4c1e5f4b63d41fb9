import { failure } from "../../bridge/checks.js";
import { InGeometry, Limit, ShapeKind } from "../../bridge/layout.js";
import { float } from "../../bridge/settings.js";
import type { VoxelGeometry } from "../../types/geometry.js";
import type { GeometryKind } from "./geometry.js";

/** In m. In this range every cell is within reach of a float, and a float resolves a cell's parts. */
export const VOXEL_SIZE = float(1e-3, 1e3);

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
    VOXEL_SIZE.write(exchange, at - exchange.base + InGeometry.radius, "voxelSize", voxelSize);
  },
};
