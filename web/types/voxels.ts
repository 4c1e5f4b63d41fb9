import type { Fluid } from "./fluid.js";
import type { Filled, Vec3 } from "./math.js";

/** A solid part of a cell. */
export interface BlockBox {
  /** The low corner, within 0 to 1 of the cell. */
  min: Vec3;
  /** The high corner, within 0 to 1 of the cell. */
  max: Vec3;
}

/** How the cells of one block type collide. What is left out takes its default. */
export interface BlockType {
  /** Default: the shape's. */
  friction?: number | undefined;
  /** Default: the shape's. */
  restitution?: number | undefined;
  /** In kg/m³, on a dynamic collider. Default: the shape's. */
  density?: number | undefined;
  /** Whether `split` leaves all that is joined to such a cell in place, unless the collider is dynamic. Default false. */
  anchor?: boolean | undefined;
  /** What fills the cell, up to the top of its first box if it has `boxes`. Such a type is not solid. Default: none. */
  fluid?: Fluid | null | undefined;
  /** If false, nothing collides with it, and only queries that list it in `blocks` see it. Default true. */
  solid?: boolean | undefined;
  /** The solid part of the cell, for slabs, stairs and posts. Default: all of it. */
  boxes?: readonly BlockBox[] | undefined;
}

/** A range of cells. */
export interface CellBounds {
  /** The lowest cell on each axis. */
  min: Vec3;
  /** One past the highest. */
  max: Vec3;
}

/** Which pieces `split` makes. */
export interface SplitOptions {
  /** A piece of fewer cells is removed, and returned as crumbs. Default 1. */
  minCells?: number | undefined;
  /** On a static or kinematic collider, a piece of more cells stays. Default 2^18. */
  maxCells?: number | undefined;
}

/** Narrows `fillSphere`. */
export interface FillSphereOptions {
  /** The block types that may be replaced; the others are spared. Default: all. */
  only?: readonly number[] | undefined;
}

/** How `setRegion` treats zeros. */
export interface SetRegionOptions {
  /** Whether zeros leave a cell as it is, which stamps a model on what is there. Default false. */
  skipEmpty?: boolean | undefined;
}

/** The members that a `VoxelShape` has beyond those of every shape. */
export interface VoxelGrid {
  /** The edge of a cell, in metres. */
  voxelSize: number;
  /** How many cells are solid. Reading it counts them. */
  readonly cellCount: number;
  /** The smallest range that holds every cell that is not empty, or null if there is none. */
  getBounds(): CellBounds | null;
  /** A point in world space, in cells of the grid and not rounded: what `fillSphere` takes. */
  toCells<Out extends Vec3 = Vec3>(worldPoint: Vec3, out?: Out): Filled<Out>;
  /** A cell's block type. */
  get(x: number, y: number, z: number): number;
  /** Sets a cell's block type. */
  set(x: number, y: number, z: number, block: number): void;
  /** Sets the cells from `min` up to, but not including, `max`. */
  fill(min: Vec3, max: Vec3, block: number): void;
  /**
   * Sets the cells whose centres are within `radius` of `center`, both in cells.
   * @returns how many cells changed.
   */
  fillSphere(center: Vec3, radius: number, block: number, options?: FillSphereOptions): number;
  /** Copies `blocks` into the `size` cells from `min`. The index is `x + size.x * (y + size.y * z)`. */
  setRegion(min: Vec3, size: Vec3, blocks: Uint8Array, options?: SetRegionOptions): void;
  /** Empties the cells from `min` up to `max` and wakes nothing: for streaming. */
  unload(min: Vec3, max: Vec3): void;
  /** Copies out the `size` cells from `min`, indexed as for `setRegion`. */
  getRegion(min: Vec3, size: Vec3, out?: Uint8Array): Uint8Array;
  /** Says how a block type, from 1 to 255, collides. It applies to existing cells too. */
  setBlockType(block: number, type: BlockType): void;
}
