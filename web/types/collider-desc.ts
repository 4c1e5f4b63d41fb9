import type { ShapeDesc } from "./geometry.js";
import type { Axes, Quat, Vec3 } from "./math.js";

/** A static collider never moves, a kinematic one goes where it is told, and a dynamic one obeys forces. */
export type ColliderType = "static" | "kinematic" | "dynamic";

/** A new collider. Each setting can be changed later. */
export interface ColliderDesc {
  /** How it moves. */
  type: ColliderType;
  /** In world space. Default: the origin. */
  position?: Vec3 | undefined;
  /** Default: no rotation. */
  rotation?: Quat | undefined;
  /** Of the centre of mass, in m/s. Speed is capped at 400 m/s. Default 0. */
  linearVelocity?: Vec3 | undefined;
  /** In rad/s, about the world's axes. Default 0. */
  angularVelocity?: Vec3 | undefined;
  /** Its shapes. Default: none. */
  shapes?: readonly ShapeDesc[] | undefined;
  /** In kg; automatic inertia scales with it. Default: from the shapes' densities. */
  mass?: number | undefined;
  /** The moments about the collider's own axes, in kg m²; 0 locks that axis. Default: from the shapes. */
  inertia?: Vec3 | undefined;
  /** In the collider's frame. Default: from the shapes. */
  centerOfMass?: Vec3 | undefined;
  /** In 1/s: speed decays as exp(-damping * t). Default 0. */
  linearDamping?: number | undefined;
  /** In 1/s: spin decays as exp(-damping * t). Default 0. */
  angularDamping?: number | undefined;
  /** Multiplies the scene's gravity. Default 1. */
  gravityScale?: number | undefined;
  /** The world axes that it cannot turn about. True on an unrotated box makes an AABB body. Default: none. */
  lockRotation?: boolean | Axes | undefined;
  /** The world axes that it cannot move along. Default: none. */
  lockPosition?: Axes | undefined;
  /** Also sweep against moving colliders; static ones are never tunnelled anyway. Default false. */
  continuous?: boolean | undefined;
  /** Caps its spin, in rad/s. Default Infinity, which leaves the solver's own cap. */
  maxAngularSpeed?: number | undefined;
  /** Caps how fast it is pushed out of an overlap, in m/s. Default 3. */
  maxDepenetrationSpeed?: number | undefined;
  /** It may sleep once its fastest point stays under this speed, in m/s; 0 never sleeps. Default 0.05. */
  sleepSpeed?: number | undefined;
  /** While kinematic, also report contacts with static and kinematic colliders, with zero impulse. Default false. */
  reportsAllContacts?: boolean | undefined;
  /** Whether it takes part in steps and queries. Default true. */
  enabled?: boolean | undefined;
  /** From 0 to 31. Default 0. */
  layer?: number | undefined;
  /** Anything of the game's. */
  userData?: unknown;
}
