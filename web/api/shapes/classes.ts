import type { ShapeRecord } from "../../bridge/records.js";
import type * as api from "../../types/collider.js";
import type { ShapeType } from "../../types/geometry.js";
import { Shape } from "./shape.js";
import { HeightFieldShape, MeshShape } from "./surfaces.js";
import { VoxelShape } from "./voxels.js";

/** The kinds of shape that have members of their own. */
const CLASSES: Partial<Record<ShapeType, typeof Shape>> = {
  voxels: VoxelShape,
  mesh: MeshShape,
  heightField: HeightFieldShape,
};

export function createShapeShell(record: ShapeRecord, userData: unknown): api.Shape {
  return new (CLASSES[record.type] ?? Shape)(record, userData) as api.Shape;
}
