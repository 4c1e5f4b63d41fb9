import type { Character, CharacterDesc } from "./character.js";
import type { Collider, Shape } from "./collider.js";
import type { ColliderDesc } from "./collider-desc.js";
import type {
  Contact,
  ContactEventType,
  ListenerOptions,
  StepEventType,
  TriggerEventType,
} from "./events.js";
import type { ConvexGeometry } from "./geometry.js";
import type { Hit, HitOut } from "./hit.js";
import type {
  BallJoint,
  BallJointDesc,
  GenericJoint,
  GenericJointDesc,
  GrabJoint,
  GrabJointDesc,
  HingeJoint,
  HingeJointDesc,
  Joint,
  JointDesc,
  SliderJoint,
  SliderJointDesc,
  SpringJoint,
  SpringJointDesc,
} from "./joint.js";
import type { Filled, Pose, Vec3 } from "./math.js";
import type { CastOptions, QueryOptions, RayBatchResults } from "./query.js";
import type { SaveOptions, Snapshot, StateOptions } from "./snapshot.js";
import type { Vehicle, VehicleDesc } from "./vehicle.js";

/** Hears a trigger. On an exit, a shape may be `destroyed`; its `id` and `userData` stay readable. */
export type TriggerListener = (trigger: Shape, other: Shape) => void;

/** Hears a contact. On an exit, a shape may be `destroyed`; its `id` and `userData` stay readable. */
export type ContactListener = (a: Shape, b: Shape, contact: Contact) => void;

/** What a blast reaches. */
export interface ExplodeOptions {
  /** The layers that it moves, a bit each. Default: all. */
  layerMask?: number | undefined;
  /** Whether static shapes, of any layer, shield what is behind them. Default false. */
  occlude?: boolean | undefined;
}

/** The settings of a new scene. Each can be changed later. */
export interface SceneOptions {
  /** In m/s². Default (0, -9.81, 0). */
  gravity?: Vec3 | undefined;
  /** Solver passes in each 1/60 s of a step, from 1 to 64. More make everything stiffer, and cost time. A strained stack takes more by itself. Default 4. */
  substeps?: number | undefined;
  /** Slower impacts do not bounce, in m/s. Default 1; billiards wants 0.01. */
  bounceThreshold?: number | undefined;
  /** Whether resting bodies fall asleep. Default true. */
  sleep?: boolean | undefined;
  /** Whether two triggers report overlapping each other. Default false. */
  triggersMeetTriggers?: boolean | undefined;
}

/** How `advance` cuts a frame into steps. */
export interface AdvanceOptions {
  /** The length of a step, in seconds. Default 1/60. */
  step?: number | undefined;
  /** The most steps in one call. Time beyond them is dropped, so a slow frame slows the game. Default 4. */
  maxSteps?: number | undefined;
}

/**
 * What a scene holds now, and what its last step cost. The same object is refilled on each read.
 * Reading a clock makes garbage, so steps are timed only for 120 steps after the scene is made or
 * its `stats` are read. After a longer silence, the first read has the times of the last step that was timed.
 */
export interface SceneStats {
  /** All colliders, disabled ones included. */
  readonly colliders: number;
  /** The moving colliders that are not asleep. */
  readonly awake: number;
  /** The pairs of shapes that touch. */
  readonly contacts: number;
  /** All joints, broken ones included. */
  readonly joints: number;
  /** The whole last step, without its listeners, in milliseconds. */
  readonly stepMs: number;
  /** Finding the pairs whose bounds overlap, in milliseconds. */
  readonly broadPhaseMs: number;
  /** Finding contact points, in milliseconds. */
  readonly narrowPhaseMs: number;
  /** Solving contacts and joints, and moving the bodies, in milliseconds. */
  readonly solverMs: number;
  /** The rest: sweeps against moving colliders, triggers, events and sleep, in milliseconds. */
  readonly finishMs: number;
}

/** Line segments that show a scene. */
export interface DebugLines {
  /** Six floats a segment: its two ends, in world space. */
  positions: Float32Array;
  /** Red, green and blue from 0 to 1 for each end, so as many floats as `positions`. */
  colors: Float32Array;
}

/**
 * A world of colliders, joints and characters. The same calls give the same results, bit for bit,
 * on any thread count, build and machine.
 */
export interface Scene {
  /** Solver passes in each 1/60 s of a step, from 1 to 64. */
  substeps: number;
  /** Slower impacts do not bounce, in m/s. */
  bounceThreshold: number;
  /** Whether resting bodies fall asleep. Turning it off wakes them all. */
  sleep: boolean;
  /** Whether two triggers report overlapping each other. */
  triggersMeetTriggers: boolean;
  /** Counts, and the last step's milliseconds by phase. */
  readonly stats: SceneStats;
  /**
   * The living colliders, those of characters too, in the order of their creation. Like the three lists below, an
   * array once read does not change, and each read gives the same one until the objects do.
   */
  readonly colliders: readonly Collider[];
  /** The living joints, broken ones too, in the order of their creation. */
  readonly joints: readonly Joint[];
  /** The living characters, in the order of their creation. */
  readonly characters: readonly Character[];
  /** The living vehicles, in the order of their creation. */
  readonly vehicles: readonly Vehicle[];
  /** Whether this scene, or its `Physics`, was destroyed. */
  readonly destroyed: boolean;

  /** In m/s². */
  getGravity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** In m/s². A change wakes every body. */
  setGravity(gravity: Vec3): void;
  /** Whether two layers, from 0 to 31, meet in contacts and triggers. At first all do. */
  getLayerCollision(layerA: number, layerB: number): boolean;
  /** Lets two layers, from 0 to 31, meet or pass through each other. It holds for touching pairs too. */
  setLayerCollision(layerA: number, layerB: number, collide: boolean): void;
  /** False if `setPairCollision` has parted two colliders. It says nothing of their layers. */
  getPairCollision(a: Collider, b: Collider): boolean;
  /**
   * With false, two colliders pass through each other whatever their layers: in contacts, triggers and the moves
   * of a character. True undoes that. It holds for touching pairs too.
   */
  setPairCollision(a: Collider, b: Collider, collide: boolean): void;

  /** Adds a collider with its shapes: all of it, or on an error none. */
  addCollider(desc: ColliderDesc): Collider;
  /** Adds a hinge. @throws RangeError if it joins a collider to itself or to another scene. */
  addJoint(desc: HingeJointDesc): HingeJoint;
  /** Adds a spring, rod or rope. @throws RangeError if it joins a collider to itself or to another scene. */
  addJoint(desc: SpringJointDesc): SpringJoint;
  /** Adds a ball joint. */
  addJoint(desc: BallJointDesc): BallJoint;
  /** Adds a slider. */
  addJoint(desc: SliderJointDesc): SliderJoint;
  /** Adds a joint of six axes. */
  addJoint(desc: GenericJointDesc): GenericJoint;
  /** Adds a grab. */
  addJoint(desc: GrabJointDesc): GrabJoint;
  /** Adds a joint. @throws RangeError if it joins a collider to itself or to another scene. */
  addJoint(desc: JointDesc): Joint;
  /** Adds a character, with a kinematic collider of its own. */
  addCharacter(desc: CharacterDesc): Character;
  /** Puts wheels on a dynamic collider. */
  addVehicle(desc: VehicleDesc): Vehicle;

  /**
   * Runs one step of `dt` seconds, then delivers that step's events. 0 does nothing.
   * @throws what a listener threw, once the other events are delivered.
   * @throws Error if called from one of this scene's listeners or filters, or if memory runs out.
   */
  update(dt: number): void;
  /**
   * For a render loop: runs the fixed steps that `elapsed` seconds cover, and keeps the remainder. `elapsed` may not
   * be negative, as a browser's first frame can be: pass `Math.max(0, delta)`.
   * @returns the `alpha` for `readPoses` and `readMatrices`, from 0 to 1.
   * @throws as `update` does. The steps after the one that threw are left for the next call, within its `maxSteps`.
   */
  advance(elapsed: number, options?: AdvanceOptions): number;
  /**
   * Moves the origin to `offset`: every position loses it, and contacts, joints, sleep and blending
   * go on as they were. Floats hold a millimetre to 4 km; call this in a larger world.
   */
  shiftOrigin(offset: Vec3): void;

  /**
   * Hears overlaps with triggers. Every enter gets exactly one exit, also when a side is destroyed,
   * disabled or moved to another layer. A listener may change or destroy anything.
   * @returns the function that unsubscribes.
   */
  on(type: TriggerEventType, listener: TriggerListener, options?: ListenerOptions): () => void;
  /**
   * Hears contacts between shapes. Every enter gets exactly one exit; sleep pauses `contactStay`.
   * A listener may change or destroy anything.
   * @returns the function that unsubscribes.
   */
  on(type: ContactEventType, listener: ContactListener, options?: ListenerOptions): () => void;
  /**
   * Runs around every step, also those of `advance`: where a game applies forces and moves platforms. The listener
   * is given the step's length in seconds, and may change or destroy anything.
   * @returns the function that unsubscribes.
   */
  on(type: StepEventType, listener: (dt: number) => void): () => void;
  /**
   * Hears joints that break under their `breakForce` or `breakTorque`.
   * @returns the function that unsubscribes.
   */
  on(type: "jointBreak", listener: (joint: Joint) => void): () => void;

  /**
   * The nearest shape along a ray, or null. `direction` need not be of unit length. Like every query,
   * it sees all changes so far, with no `update` in between, and never alters the simulation.
   */
  raycast(origin: Vec3, direction: Vec3, options?: CastOptions, out?: HitOut): Hit | null;
  /** Every shape along a ray: one hit a shape, nearest first. */
  raycastAll(origin: Vec3, direction: Vec3, options?: CastOptions): Hit[];
  /** The first shape that `shape` meets when moved from `pose` along `direction`, or null. */
  shapeCast(
    shape: ConvexGeometry,
    pose: Pose,
    direction: Vec3,
    options?: CastOptions,
    out?: HitOut,
  ): Hit | null;
  /** The shapes that `shape` overlaps at `pose`. Merely touching does not count. `out` is overwritten. */
  overlap(shape: ConvexGeometry, pose: Pose, options?: QueryOptions, out?: Shape[]): Shape[];
  /**
   * Casts many rays on all threads. `rays` has 7 floats a ray: origin, direction, max distance.
   * @throws RangeError if a ray is bad or an array of `out` is short; nothing is written then.
   */
  raycastBatch(rays: Float32Array, out: RayBatchResults, options?: Omit<QueryOptions, "filter">): void;
  /**
   * Gives each dynamic collider in reach one impulse away from `center`, at its nearest point. The impulse fades
   * evenly from `impulse` N s at the centre to nothing at `radius`, in metres. A negative one pulls.
   */
  explode(center: Vec3, radius: number, impulse: number, options?: ExplodeOptions): void;
  /** The living shape of this scene with that `id`, if there is one. */
  getShape(id: number): Shape | undefined;
  /** The living collider of this scene with that `id`, if there is one. */
  getCollider(id: number): Collider | undefined;

  /**
   * Keeps this moment, for `restore`. With `into`, that snapshot is overwritten and returned, and its memory used again.
   * @throws Error if called from one of this scene's listeners, but for those of `beforeStep` and `afterStep`.
   */
  snapshot(into?: Snapshot): Snapshot;
  /**
   * Goes to the moment of a snapshot of this scene, and on from there bit for bit. Objects that were destroyed since
   * live again, and those made since are destroyed. Listeners and `userData` stay as they are, and no event fires.
   * @throws Error if called from one of this scene's listeners or filters.
   */
  restore(snapshot: Snapshot): void;
  /**
   * Has later snapshots hold the game's own numbers, such as a score, and `restore` write them back into `values`.
   * Saves do not hold them.
   * @returns the function that stops both.
   */
  addState(values: Float64Array, options?: StateOptions): () => void;
  /** The whole scene, geometry included, as bytes for `Physics.loadScene`. */
  save(options?: SaveOptions): Uint8Array;

  /**
   * Writes 7 floats a collider, position then rotation, in the order of `colliders`. `alpha` blends
   * from the pose before the last step (0) to the one after it (1, the default). A teleport is not blended.
   */
  readPoses(colliders: readonly Collider[], out: Float32Array, alpha?: number): void;
  /** As `readPoses`, but 16 floats a collider: a column-major matrix. */
  readMatrices(colliders: readonly Collider[], out: Float32Array, alpha?: number): void;
  /** Visits the colliders that the last step moved or put to sleep. `visit` may change anything. */
  forEachMoved(visit: (collider: Collider) => void): void;

  /** A hash of all that a later motion or id depends on: settings, motion, geometry, contacts and sleep. */
  stateHash(): string;
  /** Outlines of shapes, contacts and joints, in new arrays. */
  debugLines(): DebugLines;
  /** Destroys the scene and all that it holds. A second call does nothing. */
  destroy(): void;
}
