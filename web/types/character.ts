import type { Collider } from "./collider.js";
import type { CharacterGeometry, ConvexGeometry } from "./geometry.js";
import type { Hit, HitOut } from "./hit.js";
import type { Filled, Vec3 } from "./math.js";

/** A new character. Each setting can be changed later. */
export interface CharacterDesc {
  /** Its body; local y is turned to `up`. */
  shape: ConvexGeometry;
  /** The shape's centre, in world space. */
  position: Vec3;
  /** The highest ledge that it climbs, from the ground only, in metres. Default 0.5. */
  stepHeight?: number | undefined;
  /** How far it is pulled down to stay grounded on slopes and steps, in metres. Default 0. */
  snapDistance?: number | undefined;
  /** Whether it stops before a drop of more than `stepHeight`. Default false. */
  keepOnLedge?: boolean | undefined;
  /** Whether it pushes the dynamic bodies that stop it, or keeps its gap from them. Default true. */
  pushesBodies?: boolean | undefined;
  /** The weight that it puts on a dynamic body that it stands on, in kg. Default 0. */
  mass?: number | undefined;
  /** The most force with which it pushes a body, in N. It never uses over eight times that body's weight. Default Infinity. */
  maxPushForce?: number | undefined;
  /** The steepest slope that it walks up, in radians, up to π/2. Default π/4. */
  maxSlope?: number | undefined;
  /** Whether a downward move slides down slopes steeper than `maxSlope`, or stands on them. Default true. */
  slideOnSteepSlopes?: boolean | undefined;
  /** The gap that it keeps from surfaces, in metres. Default 0.01. */
  skinWidth?: number | undefined;
  /** Default (0, 1, 0). */
  up?: Vec3 | undefined;
  /** From 0 to 31. Default 0. */
  layer?: number | undefined;
  /** Of the layers that it collides with, those that stop it; bit i is layer i. Default: all. */
  blockMask?: number | undefined;
  /** Anything of the game's. It is also its collider's `userData`. */
  userData?: unknown;
}

/**
 * A body that a game moves by hand and that slides along what it meets. It has no gravity of its own.
 * Setters throw a `TypeError` or `RangeError` on a bad value.
 */
export interface Character {
  /** Kinematic: it fires triggers, is hit by queries, and pushes in the next step. Destroying it destroys the character. */
  readonly collider: Collider;
  /** Whether the last move left it standing on walkable ground. */
  readonly grounded: boolean;
  /** Whether its last move found no clear way out of what overlaps it, so that it stayed. */
  readonly crushed: boolean;
  /** Whether it, its collider or its scene was destroyed. */
  readonly destroyed: boolean;
  /** The highest ledge that it climbs, in metres. */
  stepHeight: number;
  /** How far it is pulled down to stay grounded, in metres. */
  snapDistance: number;
  /** Whether it stops before a drop of more than `stepHeight`. */
  keepOnLedge: boolean;
  /** Whether it pushes the dynamic bodies that stop it. */
  pushesBodies: boolean;
  /** The weight that it puts on what it stands on, in kg. */
  mass: number;
  /** The most force with which it pushes a body, in N. */
  maxPushForce: number;
  /** The steepest slope that it walks up, in radians. */
  maxSlope: number;
  /** Whether a downward move slides down slopes steeper than `maxSlope`. */
  slideOnSteepSlopes: boolean;
  /** The gap that it keeps from surfaces, in metres. */
  skinWidth: number;
  /** Its collider's layer, from 0 to 31. */
  layer: number;
  /** Of the layers that it collides with, those that stop it; bit i is layer i. */
  blockMask: number;
  /** Its collider's `userData`. Still readable once destroyed. */
  userData: unknown;

  /**
   * Moves at once by `displacement`, in metres, sliding along what it meets. It first frees itself from overlaps.
   * @returns where it was stopped, as flags: 1 sides, 2 up, 4 down.
   */
  move(displacement: Vec3): number;
  /** What the last move left it standing on, or null. */
  getGround(out?: HitOut): Hit | null;
  /** What the last move met. `out` is overwritten, and the hits in it are reused. */
  getHits(out?: HitOut[]): Hit[];
  /** A copy of its geometry. */
  getShape(): CharacterGeometry;
  /**
   * Changes its geometry and keeps the feet in place, as for crouching.
   * @returns false, with nothing changed, if there is no room.
   */
  setShape(shape: ConvexGeometry): boolean;
  /** The shape's centre, in world space. */
  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Teleports the shape's centre. */
  setPosition(position: Vec3): void;
  /** Of unit length. */
  getUp<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Turns it about its centre so that local y points along `up`. */
  setUp(up: Vec3): void;
  /** Destroys it with its collider. A second call does nothing. */
  destroy(): void;
}
