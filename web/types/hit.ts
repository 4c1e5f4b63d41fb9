import type { Shape } from "./collider.js";
import type { Vec3 } from "./math.js";

/**
 * Where a cast met a shape. A cast that starts inside a shape hits it at distance 0, with the normal
 * opposite the direction. Merely touching is not inside.
 */
export interface Hit {
  /** The shape that was hit. */
  shape: Shape;
  /** How far the cast went, in metres. */
  distance: number;
  /** On the shape that was hit, in world space. */
  point: Vec3;
  /** Of unit length, out of the shape that was hit, in world space. */
  normal: Vec3;
  /** The cell that was hit, or null if the shape is no voxel grid. */
  voxel: Vec3 | null;
  /** That cell's block type, or 0. */
  block: number;
  /** The triangle that was hit, counted as in the data that the mesh was made from. -1 if the shape is no mesh. */
  triangle: number;
}

/** An object to be filled with a hit. */
export type HitOut = Omit<Hit, "triangle"> & Partial<Hit>;
