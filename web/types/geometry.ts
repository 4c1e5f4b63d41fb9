import type { Fluid } from "./fluid.js";
import type { HullGeometry, HullPointsGeometry } from "./hull.js";
import type { Quat, Vec3 } from "./math.js";
import type { HeightFieldGeometry, MeshGeometry } from "./surfaces.js";

/** A ball about its centre. */
export interface SphereGeometry {
  /** The kind of geometry. */
  type: "sphere";
  /** In metres. */
  radius: number;
}

/** A box about its centre. */
export interface BoxGeometry {
  /** The kind of geometry. */
  type: "box";
  /** Full extents, in metres. */
  size: Vec3;
}

/** A cylinder along y with round caps, about its centre. */
export interface CapsuleGeometry {
  /** The kind of geometry. */
  type: "capsule";
  /** In metres. */
  radius: number;
  /** Between the caps' centres, in metres. */
  height: number;
}

/** A truly round cylinder along y, about its centre. */
export interface CylinderGeometry {
  /** The kind of geometry. */
  type: "cylinder";
  /** In metres. */
  radius: number;
  /** From cap to cap, in metres. */
  height: number;
}

/** A truly round cone, with its base at y = -height / 2 and its tip at y = height / 2. */
export interface ConeGeometry {
  /** The kind of geometry. */
  type: "cone";
  /** Of its base, in metres. */
  radius: number;
  /** In metres. */
  height: number;
}

/** All the space below local y = 0. Not on dynamic colliders. */
export interface PlaneGeometry {
  /** The kind of geometry. */
  type: "plane";
}

/** A sparse grid of blocks, empty at first. */
export interface VoxelGeometry {
  /** The kind of geometry. */
  type: "voxels";
  /** The edge of a cell, in metres. Default 1. */
  voxelSize?: number | undefined;
}

/** What a character can be. */
export type CharacterGeometry = SphereGeometry | BoxGeometry | CapsuleGeometry;

/** A convex geometry as a shape gives it back: a hull always as a `Hull`. */
export type ShapeGeometry = CharacterGeometry | CylinderGeometry | ConeGeometry | HullGeometry;

/** What can be cast, tested for overlap, or put on a dynamic collider. */
export type ConvexGeometry = ShapeGeometry | HullPointsGeometry;

/** The kinds of shape. */
export type ShapeType =
  "sphere" | "box" | "capsule" | "cylinder" | "cone" | "hull" | "plane" | "voxels" | "mesh" | "heightField";

/** How two shapes' coefficients make the pair's. Where they differ, the later in this list wins. */
export type CombineMode = "average" | "min" | "multiply" | "max";

/** What every kind of shape has. Each setting can be changed later. */
export interface ShapeOptions {
  /** In the collider's frame. Default: its origin. */
  position?: Vec3 | undefined;
  /** In the collider's frame. Default: no rotation. */
  rotation?: Quat | undefined;
  /** In kg/m³. Default 1000. */
  density?: number | undefined;
  /** Coulomb's coefficient while sliding. Default 0.6. */
  friction?: number | undefined;
  /** Coulomb's coefficient until it slips. Default: it follows `friction`. */
  staticFriction?: number | undefined;
  /** The share of the approach speed that a bounce gives back; above 1 it gains speed. Default 0. */
  restitution?: number | undefined;
  /** Brakes what rolls: a ball stays on a slope whose tangent is less. A pair uses the greater. Default 0. */
  rollingResistance?: number | undefined;
  /** Makes it a conveyor belt: how its surface moves, in its own frame, in m/s. Default: not at all. */
  surfaceVelocity?: Vec3 | undefined;
  /** How a pair's friction is found. Default "average". */
  frictionCombine?: CombineMode | undefined;
  /** How a pair's restitution is found. Default "average". */
  restitutionCombine?: CombineMode | undefined;
  /** Whether it only reports overlaps, and neither collides nor weighs. Default false. */
  isTrigger?: boolean | undefined;
  /** What fills a trigger box or plane: dynamic colliders float in it. Default: none. */
  fluid?: Fluid | null | undefined;
  /** Anything of the game's. */
  userData?: unknown;
}

/** A new voxel grid. */
export type VoxelShapeDesc = VoxelGeometry & ShapeOptions;

/** A new mesh shape. */
export type MeshShapeDesc = MeshGeometry & ShapeOptions;

/** A new height field. */
export type HeightFieldShapeDesc = HeightFieldGeometry & ShapeOptions;

/** A new shape. */
export type ShapeDesc = (
  | ConvexGeometry
  | PlaneGeometry
  | VoxelGeometry
  | MeshGeometry
  | HeightFieldGeometry
) &
  ShapeOptions;
