import type { Character } from "./character.js";
import type { Collider, Shape } from "./collider.js";

/** Which shapes a query sees. */
export interface QueryOptions {
  /** The layers to see; bit i is layer i. Default: all. */
  layerMask?: number | undefined;
  /** Whether to see triggers. Default false. */
  includeTriggers?: boolean | undefined;
  /** What to pass through, such as the shooter: one collider or character, or a list of them. */
  ignore?: Collider | Character | readonly (Collider | Character)[] | undefined;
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
