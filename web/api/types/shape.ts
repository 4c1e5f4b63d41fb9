import type { Collider } from "./collider.js";
import type { Quat, Vec3 } from "./math.js";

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

/** All the space below local y = 0. Not on dynamic colliders. */
export interface PlaneGeometry {
  /** The kind of geometry. */
  type: "plane";
}

/** A sparse grid of blocks, empty at first. Not on dynamic colliders. */
export interface VoxelGeometry {
  /** The kind of geometry. */
  type: "voxels";
  /** The edge of a cell, in metres. Default 1. */
  voxelSize?: number | undefined;
}

/** What can be cast, tested for overlap, or given to a character. */
export type ConvexGeometry = SphereGeometry | BoxGeometry | CapsuleGeometry;

/** The kinds of shape. */
export type ShapeType = "sphere" | "box" | "capsule" | "plane" | "voxels";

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
  /** How a pair's friction is found. Default "average". */
  frictionCombine?: CombineMode | undefined;
  /** How a pair's restitution is found. Default "average". */
  restitutionCombine?: CombineMode | undefined;
  /** Whether it only reports overlaps, and neither collides nor weighs. Default false. */
  isTrigger?: boolean | undefined;
  /** Anything of the game's. */
  userData?: unknown;
}

/** A new voxel grid. */
export type VoxelShapeDesc = VoxelGeometry & ShapeOptions;

/** A new shape. */
export type ShapeDesc = (ConvexGeometry | PlaneGeometry | VoxelGeometry) & ShapeOptions;

/**
 * A piece of a collider. A change shows in the next query and step, also while in contact.
 * Setters throw a `TypeError` or `RangeError` on a bad value.
 */
export interface Shape {
  /** A 32-bit number for `Scene.getShape`, unique in its scene. Still readable once destroyed. */
  readonly id: number;
  /** Its kind. */
  readonly type: ShapeType;
  /** The collider that holds it. Still readable once destroyed. */
  readonly collider: Collider;
  /** Whether it, its collider or its scene was destroyed. */
  readonly destroyed: boolean;
  /** Whether it only reports overlaps, and neither collides nor weighs. */
  isTrigger: boolean;
  /** In kg/m³. */
  density: number;
  /** Coulomb's coefficient while sliding. */
  friction: number;
  /** Coulomb's coefficient until it slips. It follows `friction` until it is set. */
  staticFriction: number;
  /** The share of the approach speed that a bounce gives back; above 1 it gains speed. */
  restitution: number;
  /** How a pair's friction is found. */
  frictionCombine: CombineMode;
  /** How a pair's restitution is found. */
  restitutionCombine: CombineMode;
  /** Of a sphere or capsule, in metres; else 0. @throws TypeError if set on another kind. */
  radius: number;
  /** Of a capsule, between the caps' centres, in metres; else 0. @throws TypeError if set on another kind. */
  height: number;
  /** Anything of the game's. Still readable once destroyed. */
  userData: unknown;

  /** A box's full extents, in metres. @throws TypeError on another kind. */
  getSize(out?: Vec3): Vec3;
  /** Resizes a box to these full extents, in metres. @throws TypeError on another kind. */
  setSize(size: Vec3): void;
  /** A copy of a sphere's, box's or capsule's geometry. @throws TypeError on a plane or voxels. */
  getGeometry(): ConvexGeometry;
  /** Makes a sphere, box or capsule into any of the three. @throws TypeError on a plane or voxels. */
  setGeometry(geometry: ConvexGeometry): void;
  /** In the collider's frame. */
  getPosition(out?: Vec3): Vec3;
  /** In the collider's frame. */
  setPosition(position: Vec3): void;
  /** In the collider's frame. */
  getRotation(out?: Quat): Quat;
  /** In the collider's frame. */
  setRotation(rotation: Quat): void;
  /**
   * The point of the shape that is nearest to `worldPoint`, in world space: that point itself if it is
   * inside. Null only for a voxel grid with no solid cell.
   */
  getClosestPoint(worldPoint: Vec3, out?: Vec3): Vec3 | null;
  /** Takes it off its collider for good. A second call does nothing. */
  destroy(): void;
}
