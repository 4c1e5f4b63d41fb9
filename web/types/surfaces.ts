// Triangle meshes and height fields.
import type { Vec3 } from "./math.js";

/** Triangles as an exporter wrote them: welded or not, with either winding. Those with no area are skipped. */
export interface MeshData {
  /** x, y and z of each vertex, in metres. */
  positions: ArrayLike<number>;
  /** Three vertices for each triangle. Default: every three positions are a triangle. */
  indices?: ArrayLike<number> | undefined;
}

/** Immutable triangles, which any shapes of any scenes of one `Physics` can share. */
export interface Mesh {
  /** How many triangles it holds. Those that were skipped for having no area do not count. */
  readonly triangleCount: number;
  /** Whether this handle was given up, or its `Physics` destroyed. */
  readonly destroyed: boolean;
  /** Gives up this handle. Shapes keep what they use. A second call does nothing. */
  destroy(): void;
}

/** How a shape uses a mesh. It is a surface with no inside. Not on dynamic colliders. */
export interface MeshOptions {
  /** The kind of geometry. */
  type: "mesh";
  /** By axis, before the shape's rotation and position. It may be negative, but not zero. Default 1. */
  scale?: Vec3 | undefined;
  /** Whether only the side collides from which a triangle runs anticlockwise, before `scale`. Default false. */
  oneSided?: boolean | undefined;
}

/** A shared mesh, or the data for one of the shape's own. */
export type MeshGeometry = MeshOptions &
  (
    | {
        /** From `Physics.createMesh`. */
        mesh: Mesh;
      }
    | MeshData
  );

/**
 * A grid of heights that is solid below. Sample (c, r) lies at `(c * scale.x, height * scale.y, r * scale.z)`, and
 * a cell is cut from its corner (c + 1, r) to (c, r + 1). Not on dynamic colliders.
 */
export interface HeightFieldGeometry {
  /** The kind of geometry. */
  type: "heightField";
  /** The samples along x, from 2 to 8,193. */
  columns: number;
  /** The samples along z, from 2 to 8,193. */
  rows: number;
  /** Sample (c, r) is `heights[c + columns * r]`. */
  heights: ArrayLike<number>;
  /** By axis, before the shape's rotation and position. It may be negative, but not zero. Default 1. */
  scale?: Vec3 | undefined;
  /** How far under its surface it is solid, in metres. Lower it to leave room for caves. Default 1000. */
  thickness?: number | undefined;
}

/** The members of a mesh shape. */
export interface MeshSurface {
  /** Whether only the fronts of its triangles collide. */
  oneSided: boolean;
  /** A new handle to its mesh, for other shapes to share. Destroy it when it is no longer needed. */
  getMesh(): Mesh;
  /** Has it use another mesh. */
  setMesh(mesh: Mesh): void;
}

/** The members of a height field. An edit shows in the next query and step, and wakes what it affects. */
export interface HeightGrid {
  /** The samples along x. */
  readonly columns: number;
  /** The samples along z. */
  readonly rows: number;
  /** How far under its surface it is solid, in metres. */
  thickness: number;
  /** Of one sample, before the scale. */
  getHeight(column: number, row: number): number;
  /** Replaces a rectangle of samples, from the given one on. `heights` has `columns * rows` items, by rows. */
  setHeights(column: number, row: number, columns: number, rows: number, heights: ArrayLike<number>): void;
  /** Whether the cell whose lowest corner is this sample is a hole. */
  isHole(column: number, row: number): boolean;
  /** Opens or closes the cell whose lowest corner is this sample. Nothing is solid under a hole. */
  setHole(column: number, row: number, hole: boolean): void;
}
