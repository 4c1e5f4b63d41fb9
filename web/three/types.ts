import type { Mesh } from "three";
import type { ColliderDesc, ShapeOptions } from "../index.js";

/**
 * What each mesh of an object becomes: its triangles, their convex hull, or a simple shape that is fitted to them.
 * A cylinder or capsule lies along the mesh's own y, as those of three.js do.
 */
export type ObjectShape = "mesh" | "hull" | "box" | "sphere" | "cylinder" | "capsule";

/** How an object's meshes become shapes. */
export interface ObjectShapeOptions {
  /** Default: "hull" on a dynamic collider, else "mesh". "none" makes no shape, and leaves them to `addShape`. */
  shape?: ObjectShape | "none" | undefined;
  /** The settings of every shape. A shape's `userData` is its three.js mesh, unless this gives another. */
  material?: Omit<ShapeOptions, "position" | "rotation"> | undefined;
  /** Returns whether a mesh gets a shape. Default: all do, hidden ones too. */
  filter?: ((mesh: Mesh) => boolean) | undefined;
}

/** A collider whose pose and shapes come from an object. Its `userData` is the object, unless this gives another. */
export interface ObjectDesc
  extends Omit<ColliderDesc, "shapes" | "position" | "rotation">,
    ObjectShapeOptions {
  /** Whether `syncObjects` moves the object. Default: while the collider is dynamic. */
  sync?: boolean | undefined;
}
