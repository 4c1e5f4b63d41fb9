// What the backend's objects know of each other. The classes depend on these, and on each other one way only:
// shape, collider, joint, scene.
import type { Collider, ColliderType, Physics, Scene } from "../index.js";
import type { Vector } from "./math.js";

/** What the objects that one `ScreePhysics` makes know of it. */
export interface Backend {
  readonly physics: Physics;
  readonly isLite: boolean;
  /** Whether its engine is older than 1.4, and so speaks radians and has other calls. */
  readonly isLegacy: boolean;
  /** The engine's `version`, if the game gave it. */
  readonly engineVersion: string | undefined;
  readonly doublesFriction: boolean;
}

/** Work that has to wait until the engine has sent the poses for a step. */
export interface StepTask {
  /** The scene whose next step runs it. */
  scheduledIn: HostScene | null;
  beforeStep(): void;
}

/** A scene, as what is in it sees it. */
export interface HostScene {
  readonly live: Scene;
  readonly isLite: boolean;
  /** The length of the current or last step, in seconds. */
  readonly step: number;
  /** The steps begun so far. */
  readonly stepCount: number;
  schedule(task: StepTask): void;
  removeCollider(collider: object): void;
}

/** A collider, as its shapes see it. */
export interface ShapeOwner<Shape> {
  readonly scale: Vector;
  removeShape(shape: Shape): void;
  shapeChanged(shape: Shape): void;
  withStandIn<Result>(type: ColliderType, read: (standIn: Collider) => Result): Result;
}

/** A joint, as its colliders see it. */
export interface JointLink {
  readonly owner: object;
  /** Has the next step make its Scree joint, or place that joint's frames again. */
  schedule(): void;
  /** Ends its Scree joint. */
  release(): void;
  destroy(): void;
  /** The scene's step has a new length. */
  stepChanged(): void;
  /** One of its sides has a new mass. */
  massChanged(): void;
  /** Brings its other side along with `side`, which was teleported, if it holds the two rigidly. */
  carry(side: Collider): void;
}
