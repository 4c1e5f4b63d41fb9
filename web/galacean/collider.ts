import type { Collider, ColliderType, Pose } from "../index.js";
import type { Backend, HostScene, JointLink, ShapeOwner } from "./backend.js";
import { choice } from "./checks.js";
import type { ICollider } from "./interfaces.js";
import { ONE, type Rotation, Vector } from "./math.js";
import type { NativeShape } from "./shape.js";

export const LAYER_COUNT = 32;

/** A joint's frame on one of its sides. */
export interface Frame extends Pose {
  position: Vector;
  rotation: Rotation;
}

/**
 * An engine collider's settings. The engine makes one outside any scene and moves it between scenes, also
 * those of another `ScreePhysics`, so its Scree collider is made on entering a scene and ends on leaving.
 */
export abstract class NativeCollider implements ICollider, ShapeOwner<NativeShape> {
  scene: HostScene | null = null;
  live: Collider | null = null;
  /** Of its entity, as last sent or read. */
  protected abstract readonly pose: Required<Pose>;
  readonly scale = new Vector().copy(ONE);
  /** Those that it owns and those that are connected to it. */
  readonly joints: JointLink[] = [];
  protected readonly shapes: NativeShape[] = [];
  protected layer = 0;

  constructor(readonly backend: Backend) {}

  /** Engine 2 adds a mesh that has no data yet as null. */
  addShape(shape: NativeShape | null): void {
    if (!shape) return;
    shape.owner?.removeShape(shape);
    shape.setWorldScale(this.scale);
    shape.owner = this;
    this.shapes.push(shape);
    this.shapeChanged(shape);
  }

  removeShape(shape: NativeShape | null): void {
    if (shape?.owner !== this) return;
    this.shapes.splice(this.shapes.indexOf(shape), 1);
    shape.owner = null;
    this.shapeRemoved(shape);
  }

  setCollisionLayer(layer: number): void {
    this.layer = choice("collisionLayer", layer, LAYER_COUNT);
    if (this.live) this.live.layer = layer;
  }

  destroy(): void {
    this.scene?.removeCollider(this);
    for (const shape of [...this.shapes]) this.removeShape(shape);
    // Engines before 1.4 never destroy a joint.
    for (const joint of [...this.joints]) if (joint.owner === this) joint.destroy();
  }

  /** Makes its Scree collider in `scene`, which it has just joined. */
  abstract enter(scene: HostScene): void;
  /** Ends its Scree collider, and keeps what the next one needs. */
  abstract leave(scene: HostScene): void;
  /** A shape was added, or one of its settings changed. */
  abstract shapeChanged(shape: NativeShape): void;
  protected abstract shapeRemoved(shape: NativeShape): void;

  /** The scene's step has a new length. */
  stepChanged(): void {}

  /** Takes a frame from the entity's space to its Scree collider's. */
  toColliderSpace(_frame: Frame): void {}

  /** Answers a getter outside any scene, from a bare collider at the same pose in a scene that lasts as long. */
  withStandIn<Result>(type: ColliderType, read: (standIn: Collider) => Result): Result {
    const scene = this.backend.physics.createScene();
    try {
      return read(scene.addCollider({ type, position: this.pose.position, rotation: this.pose.rotation }));
    } finally {
      scene.destroy();
    }
  }

  /** It was teleported: what is welded to it comes along. */
  carryJoined(): void {
    const { joints, live } = this;
    for (let index = 0; live && index < joints.length; index++) joints[index].carry(live);
  }

  protected makeJoints(): void {
    for (const joint of this.joints) joint.schedule();
  }

  protected endJoints(): void {
    for (const joint of this.joints) joint.release();
  }
}
