import type { Axes, Quat, Vec3 } from "./math.js";
import type { Shape, ShapeDesc, VoxelShapeDesc } from "./shape.js";
import type { VoxelShape } from "./voxels.js";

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

/** A rigid container of shapes. Setters throw a `TypeError` or `RangeError` on a bad value. */
export interface Collider {
  /** Its shapes, in the order that they were added. An array once read does not change. */
  readonly shapes: readonly Shape[];
  /** Whether it is asleep. A static collider is not. */
  readonly sleeping: boolean;
  /** Whether it, or its scene, was destroyed. */
  readonly destroyed: boolean;
  /** How it moves. @throws RangeError on making it dynamic while it has a plane or voxels. */
  type: ColliderType;
  /** Whether it takes part in steps and queries. A disabled collider keeps its velocity and settings. */
  enabled: boolean;
  /** From 0 to 31. */
  layer: number;
  /** In kg. Once set, it no longer follows the shapes, until `resetMass`. */
  mass: number;
  /** In 1/s: speed decays as exp(-damping * t). */
  linearDamping: number;
  /** In 1/s: spin decays as exp(-damping * t). */
  angularDamping: number;
  /** Multiplies the scene's gravity. */
  gravityScale: number;
  /** Whether it can turn about no axis. For single axes, see `setLockRotation`. */
  lockRotation: boolean;
  /** Whether it is also swept against moving colliders. */
  continuous: boolean;
  /** Caps its spin, in rad/s; Infinity leaves the solver's own cap. */
  maxAngularSpeed: number;
  /** Caps how fast it is pushed out of an overlap, in m/s. */
  maxDepenetrationSpeed: number;
  /** It may sleep once its fastest point stays under this speed, in m/s; 0 never sleeps. */
  sleepSpeed: number;
  /** Whether, while kinematic, it also reports contacts with static and kinematic colliders. */
  reportsAllContacts: boolean;
  /** Anything of the game's. Still readable once destroyed. */
  userData: unknown;

  /** Adds a voxel grid. @throws RangeError if the collider is dynamic. */
  addShape(desc: VoxelShapeDesc): VoxelShape;
  /** Adds a shape. @throws RangeError for a plane or voxels if the collider is dynamic. */
  addShape(desc: ShapeDesc): Shape;

  /** Of its frame, in world space. */
  getPosition(out?: Vec3): Vec3;
  /** Teleports, keeping the rotation. */
  setPosition(position: Vec3): void;
  /** Of its frame, in world space. */
  getRotation(out?: Quat): Quat;
  /** Teleports, keeping the position. */
  setRotation(rotation: Quat): void;
  /** Teleports: it keeps its velocity, wakes, and flings nothing. With no `rotation`, it keeps its own. */
  setTransform(position: Vec3, rotation?: Quat): void;
  /**
   * Arrives there over the next step, pushing and carrying, and then stops.
   * @throws TypeError unless the collider is kinematic.
   */
  moveTo(position: Vec3, rotation?: Quat): void;

  /** Of the centre of mass, in m/s. */
  getLinearVelocity(out?: Vec3): Vec3;
  /** Of the centre of mass, in m/s. It wakes the collider; a static one ignores it. */
  setLinearVelocity(velocity: Vec3): void;
  /** In rad/s, about the world's axes. */
  getAngularVelocity(out?: Vec3): Vec3;
  /** In rad/s, about the world's axes. It wakes the collider; a static one ignores it. */
  setAngularVelocity(velocity: Vec3): void;
  /** The velocity of the collider's material at a point in world space, in m/s. */
  getPointVelocity(worldPoint: Vec3, out?: Vec3): Vec3;

  /** Adds a force in N for the next step, at the centre of mass unless a point is given. Dynamic colliders only feel it. */
  applyForce(force: Vec3, worldPoint?: Vec3): void;
  /** Adds an impulse in N s at once, at the centre of mass unless a point is given. Dynamic colliders only feel it. */
  applyImpulse(impulse: Vec3, worldPoint?: Vec3): void;
  /** Adds a torque in N m, about the world's axes, for the next step. */
  applyTorque(torque: Vec3): void;
  /** Adds an angular impulse in N m s, about the world's axes, at once. */
  applyAngularImpulse(impulse: Vec3): void;

  /** Lets `mass` follow the shapes' densities again. */
  resetMass(): void;
  /** The moments about its own axes through the centre of mass, in kg m². */
  getInertia(out?: Vec3): Vec3;
  /** Sets the principal moments, in kg m², where 0 locks that axis. Null lets them follow the shapes and the mass. */
  setInertia(inertia: Vec3 | null): void;
  /** In the collider's frame. */
  getCenterOfMass(out?: Vec3): Vec3;
  /** In the collider's frame. Null lets it follow the shapes. */
  setCenterOfMass(center: Vec3 | null): void;
  /** The world axes that it cannot turn about. */
  getLockRotation(out?: Axes): Axes;
  /** Locks turning about all, none or some of the world's axes. */
  setLockRotation(lock: boolean | Axes): void;
  /** The world axes that it cannot move along. */
  getLockPosition(out?: Axes): Axes;
  /** Locks moving along all, none or some of the world's axes. */
  setLockPosition(lock: boolean | Axes): void;

  /** Stops it and puts it to sleep, with the bodies that it touches or is joined to. */
  sleep(): void;
  /** Wakes it, with the bodies that it touches or is joined to. */
  wake(): void;
  /** Destroys it with its shapes and joints. A second call does nothing. */
  destroy(): void;
}
