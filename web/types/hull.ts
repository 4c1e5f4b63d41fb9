import type { Vec3 } from "./math.js";

/** How to build a hull. */
export interface HullOptions {
  /** From 4 to 256. Past it, the points that stand out least are left out. Default 64. */
  maxVertices?: number | undefined;
}

/** The surface of a hull, for drawing. */
export interface HullTriangles {
  /** The x, y and z of each vertex, in the frame that its points were given in. */
  positions: Float32Array;
  /** Three vertices for each triangle, anticlockwise from outside. */
  indices: Uint32Array;
}

/** The smallest convex solid around some points. It never changes, and any shapes of any scenes may share it. */
export interface Hull {
  /** In m³, before any scale. */
  readonly volume: number;
  /** Whether this handle was given up, or its physics destroyed. */
  readonly destroyed: boolean;
  /** A copy of its surface. */
  getTriangles(): HullTriangles;
  /** Gives up this handle. Shapes keep the hull for as long as they use it. A second call does nothing. */
  destroy(): void;
}

/** A hull that other shapes may share. */
export interface HullGeometry {
  /** The kind of geometry. */
  type: "hull";
  /** From `Physics.createHull`. */
  hull: Hull;
  /** By axis, before the shape's rotation and position. A negative one mirrors. Default 1 on each axis. */
  scale?: Vec3 | undefined;
}

/** A hull of the shape's own, with at most 64 vertices. It is built anew each time that it is given. */
export interface HullPointsGeometry {
  /** The kind of geometry. */
  type: "hull";
  /** The x, y and z of each point, in metres. */
  points: ArrayLike<number>;
  /** By axis, before the shape's rotation and position. A negative one mirrors. Default 1 on each axis. */
  scale?: Vec3 | undefined;
}
