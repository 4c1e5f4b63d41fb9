// Colliders and shapes, which refer to each other. What one kind of shape adds is declared in a file of its own.
import type { ColliderType } from "./collider-desc.js";
import type { Contact, ContactEventType, ListenerOptions, TriggerEventType } from "./events.js";
import type { FilledFluid, Fluid } from "./fluid.js";
import type {
  CombineMode,
  ConvexGeometry,
  HeightFieldShapeDesc,
  MeshShapeDesc,
  ShapeDesc,
  ShapeGeometry,
  ShapeType,
  VoxelShapeDesc,
} from "./geometry.js";
import type { Axes, Filled, Quat, Vec3 } from "./math.js";
import type { HeightGrid, MeshSurface } from "./surfaces.js";
import type { SplitOptions, VoxelGrid } from "./voxels.js";

/** A rigid container of shapes. Setters throw a `TypeError` or `RangeError` on a bad value. */
export interface Collider {
  /** A 32-bit number for `Scene.getCollider`. A loaded scene has the same, and a restore rewinds the next one. Still readable once destroyed. */
  readonly id: number;
  /** Its shapes, in the order that they were added. An array once read does not change. */
  readonly shapes: readonly Shape[];
  /** Whether it is asleep. A static collider is not. */
  readonly sleeping: boolean;
  /** Whether it, or its scene, was destroyed. */
  readonly destroyed: boolean;
  /** How it moves. @throws RangeError on making it dynamic while it has a plane, a mesh, a height field, or a grid that is too large. */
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

  /** Adds a voxel grid. */
  addShape(desc: VoxelShapeDesc): VoxelShape;
  /** Adds a mesh. @throws RangeError if the collider is dynamic. */
  addShape(desc: MeshShapeDesc): MeshShape;
  /** Adds a height field. @throws RangeError if the collider is dynamic. */
  addShape(desc: HeightFieldShapeDesc): HeightFieldShape;
  /** Adds a shape. @throws RangeError for a plane, a mesh or a height field if the collider is dynamic. */
  addShape(desc: ShapeDesc): Shape;

  /** Of its frame, in world space. */
  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Teleports, keeping the rotation. */
  setPosition(position: Vec3): void;
  /** Of its frame, in world space. */
  getRotation<Out extends Quat = Quat>(out?: Out): Filled<Out>;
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
  getLinearVelocity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Of the centre of mass, in m/s. It wakes the collider; a static one ignores it. */
  setLinearVelocity(velocity: Vec3): void;
  /** In rad/s, about the world's axes. */
  getAngularVelocity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** In rad/s, about the world's axes. It wakes the collider; a static one ignores it. */
  setAngularVelocity(velocity: Vec3): void;
  /** The velocity of the collider's material at a point in world space, in m/s. */
  getPointVelocity<Out extends Vec3 = Vec3>(worldPoint: Vec3, out?: Out): Filled<Out>;

  /** Adds a force in N for the next step, at the centre of mass unless a point is given. Dynamic colliders only feel it. */
  applyForce(force: Vec3, worldPoint?: Vec3): void;
  /** Adds an impulse in N s at once, at the centre of mass unless a point is given. Dynamic colliders only feel it. */
  applyImpulse(impulse: Vec3, worldPoint?: Vec3): void;
  /** Adds a torque in N m, about the world's axes, for the next step. */
  applyTorque(torque: Vec3): void;
  /** Adds an angular impulse in N m s, about the world's axes, at once. */
  applyAngularImpulse(impulse: Vec3): void;

  /** The solid shapes of other colliders that the last step left touching it, asleep too. `out` is overwritten. */
  getContacts(out?: Shape[]): Shape[];
  /**
   * As `Scene.on`, for this collider's contacts alone. Its own shape comes first, and normals point away from it.
   * @returns the function that unsubscribes.
   */
  on(
    type: ContactEventType,
    listener: (own: Shape, other: Shape, contact: Contact) => void,
    options?: ListenerOptions,
  ): () => void;
  /**
   * As `Scene.on`, for the overlaps of this collider alone. Its own shape comes first, whichever is the trigger.
   * @returns the function that unsubscribes.
   */
  on(
    type: TriggerEventType,
    listener: (own: Shape, other: Shape) => void,
    options?: ListenerOptions,
  ): () => void;

  /** Lets `mass` follow the shapes' densities again. */
  resetMass(): void;
  /** The moments about its own axes through the centre of mass, in kg m². */
  getInertia<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Sets the principal moments, in kg m², where 0 locks that axis. Null lets them follow the shapes and the mass. */
  setInertia(inertia: Vec3 | null): void;
  /** In the collider's frame. */
  getCenterOfMass<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** In the collider's frame. Null lets it follow the shapes. */
  setCenterOfMass(center: Vec3 | null): void;
  /** The world axes that it cannot turn about. */
  getLockRotation<Out extends Axes = Axes>(out?: Out): Filled<Out> & Axes;
  /** Locks turning about all, none or some of the world's axes. */
  setLockRotation(lock: boolean | Axes): void;
  /** The world axes that it cannot move along. */
  getLockPosition<Out extends Axes = Axes>(out?: Out): Filled<Out> & Axes;
  /** Locks moving along all, none or some of the world's axes. */
  setLockPosition(lock: boolean | Axes): void;

  /** Stops it and puts it to sleep, with the bodies that it touches or is joined to. */
  sleep(): void;
  /** Wakes it, with the bodies that it touches or is joined to. */
  wake(): void;
  /** Destroys it with its shapes and joints. A second call does nothing. */
  destroy(): void;
}

/**
 * What every kind of shape has. A change shows in the next query and step, also while in contact.
 * Setters throw a `TypeError` or `RangeError` on a bad value.
 */
export interface ShapeBase {
  /** A 32-bit number for `Scene.getShape`, given out as `Collider.id` is. Still readable once destroyed. */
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
  /** Brakes what rolls: a ball stays on a slope whose tangent is less. A pair uses the greater. */
  rollingResistance: number;
  /** How a pair's friction is found. */
  frictionCombine: CombineMode;
  /** How a pair's restitution is found. */
  restitutionCombine: CombineMode;
  /** Of a sphere, capsule, cylinder or cone, in metres; else 0. @throws TypeError if set on another kind. */
  radius: number;
  /**
   * Of a cylinder or cone, or between the centres of a capsule's caps, in metres; else 0.
   * @throws TypeError if set on another kind.
   */
  height: number;
  /** Anything of the game's. Still readable once destroyed. */
  userData: unknown;

  /** A box's full extents, in metres. @throws TypeError on another kind. */
  getSize<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Resizes a box to these full extents, in metres. @throws TypeError on another kind. */
  setSize(size: Vec3): void;
  /** Of a shape whose desc has a `scale`, such as a hull. @throws TypeError on another kind. */
  getScale<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** By axis, before its rotation and position. A negative one mirrors. @throws TypeError on a kind with none. */
  setScale(scale: Vec3): void;
  /**
   * A copy of a convex shape's geometry. For a hull it holds a new `Hull` handle, which is yours to destroy.
   * @throws TypeError on a shape that is not convex.
   */
  getGeometry(): ShapeGeometry;
  /** Makes a convex shape into any other. @throws TypeError on a shape that is not convex. */
  setGeometry(geometry: ConvexGeometry): void;
  /** In the collider's frame. */
  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** In the collider's frame. */
  setPosition(position: Vec3): void;
  /** In the collider's frame. */
  getRotation<Out extends Quat = Quat>(out?: Out): Filled<Out>;
  /** In the collider's frame. */
  setRotation(rotation: Quat): void;
  /** A copy of the fluid that fills it, or null. */
  getFluid(): FilledFluid | null;
  /** Fills it with a fluid, which acts while it is a trigger box or plane. @throws TypeError if it is not one now. */
  setFluid(fluid: Fluid | null): void;
  /** How its surface moves as a conveyor belt, in its own frame, in m/s. */
  getSurfaceVelocity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Makes it a conveyor belt. Friction carries what touches it; the part along a contact's normal has no effect. */
  setSurfaceVelocity(velocity: Vec3): void;
  /**
   * The point of the shape that is nearest to `worldPoint`, in world space: that point itself if it is
   * inside. Null only for a voxel grid or a height field with no solid cell.
   */
  getClosestPoint<Out extends Vec3 = Vec3>(worldPoint: Vec3, out?: Out): Filled<Out> | null;
  /** Of a trigger: the shapes that the last step left in it. Any other shape has none. `out` is overwritten. */
  getOverlaps(out?: Shape[]): Shape[];
  /** Takes it off its collider for good. A second call does nothing. */
  destroy(): void;
}

/**
 * A sparse grid of blocks. Cell (x, y, z) spans `[x, x + 1) * voxelSize` on each axis of the shape's
 * frame. Coordinates are whole numbers of either sign, up to 2^20 in size. A cell holds a block type
 * from 0 to 255, and 0 is empty. An edit shows in the next query and step, and wakes what it affects.
 * An edit that is too large to do at once throws a `RangeError` that states the limit. On a dynamic
 * collider the cells span at most 1,024 on each axis, and its mass follows them.
 */
export interface VoxelShape extends ShapeBase, VoxelGrid {
  /** Its kind. */
  readonly type: "voxels";
  /**
   * Breaks off what edits have cut loose. It looks at the solid cells, joined by their faces, that lie next to
   * cells emptied since its last call; `unload` does not count. On a static or kinematic collider a piece stays if
   * it holds a cell of an `anchor` type, or more than `maxCells` cells. On a dynamic one the largest stays.
   * Every cell keeps its place and its velocity, and a joint follows the cell at its anchor.
   */
  split(options?: SplitOptions): SplitResult;
}

/** What a `split` broke off. */
export interface SplitResult {
  /**
   * Each is on a new dynamic collider, with the parent's frame, cell coordinates and block types. They are in the
   * order of their lowest cells, by y, z, then x.
   */
  pieces: VoxelShape[];
  /** The x, y, z and block type of each cell of the pieces under `minCells`. These cells are removed. */
  crumbs: Int32Array;
}

/** Triangles: a surface with no inside. */
export interface MeshShape extends ShapeBase, MeshSurface {
  /** Its kind. */
  readonly type: "mesh";
}

/** A grid of heights, solid below, that can be edited and have holes. */
export interface HeightFieldShape extends ShapeBase, HeightGrid {
  /** Its kind. */
  readonly type: "heightField";
}

/** A shape of a kind that has no members of its own. */
export type PlainShape = ShapeBase & {
  /** Its kind. */
  readonly type: Exclude<ShapeType, "voxels" | "mesh" | "heightField">;
};

/** A piece of a collider. A test of its `type` narrows it: after `shape.type === "voxels"` it is a `VoxelShape`. */
export type Shape = PlainShape | VoxelShape | MeshShape | HeightFieldShape;
