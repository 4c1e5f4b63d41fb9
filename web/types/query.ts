import type { Collider, Shape } from "./collider.js";
import type { Vec3 } from "./math.js";

/** Which shapes a query sees. */
export interface QueryOptions {
  /** The layers to see; bit i is layer i. Default: all. */
  layerMask?: number | undefined;
  /** Whether to see triggers. Default false. */
  includeTriggers?: boolean | undefined;
  /** A collider to pass through, such as the shooter's. */
  ignore?: Collider | undefined;
  /** Returns whether to see a shape. It may read and query the scene; changing it throws an `Error`. */
  filter?: ((shape: Shape) => boolean) | undefined;
  /** The block types to see, such as water. Default: the solid ones. */
  blocks?: readonly number[] | undefined;
}

/** Which shapes a cast sees, and how far it goes. */
export interface CastOptions extends QueryOptions {
  /** In metres. Default Infinity. */
  maxDistance?: number | undefined;
}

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
}

/** The arrays that `raycastBatch` fills. Only those that are given cost time. */
export interface RayBatchResults {
  /** One a ray, in metres; -1 for a miss. */
  distances: Float32Array;
  /** Three a ray; zeros for a miss. */
  normals?: Float32Array | undefined;
  /** One a ray, for `Scene.getShape`; 0, which is no shape's id, for a miss. */
  shapeIds?: Uint32Array | undefined;
  /** Three a ray: the cell, where a voxel grid was hit; else zeros. */
  voxels?: Int32Array | undefined;
}
