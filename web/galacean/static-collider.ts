import type { Collider, ColliderType, Quat, Vec3, VoxelShape } from "../index.js";
import type { Backend, HostScene } from "./backend.js";
import { finiteVector, validRotation } from "./checks.js";
import { NativeCollider } from "./collider.js";
import type { IStaticCollider, OutRotation, OutVector } from "./interfaces.js";
import { Rotation, Vector } from "./math.js";
import { StoredPose } from "./pose.js";
import type { NativeShape } from "./shape.js";
import { isEngine11 } from "./version.js";

const sentPosition = new Vector();
const sentRotation = new Rotation();

/** A collider that is where its entity is. `NativeDynamicCollider` adds motion to it. */
export class NativeStaticCollider extends NativeCollider implements IStaticCollider {
  protected readonly pose = new StoredPose();
  /** Whether the engine has sent a pose since it made the collider. */
  private isPlaced = false;
  /** Its Scree collider while it is disabled, if that holds a grid, whose cells are nowhere else. */
  private parked: Collider | null = null;
  private parkedIn: HostScene | null = null;
  /** The Lite backend of engine 1.1 pairs static colliders too. */
  private readonly pairsWithStatics: boolean;

  constructor(backend: Backend, position: Vec3, rotation: Quat) {
    super(backend);
    sentPosition.copy(finiteVector("an entity's position", position));
    this.pose.set(sentPosition, sentRotation.copy(validRotation("an entity's rotation", rotation)));
    this.pairsWithStatics = backend.isLite && isEngine11(backend, position, rotation);
  }

  setWorldTransform(position: Vec3, rotation: Quat): void {
    // The engine's vectors have accessors: read them once.
    sentPosition.copy(position);
    sentRotation.copy(rotation);
    if (this.isPlaced && this.pose.position.equals(sentPosition) && this.pose.rotation.equals(sentRotation))
      return;
    finiteVector("an entity's position", sentPosition);
    validRotation("an entity's rotation", sentRotation);
    this.live?.setTransform(sentPosition, sentRotation);
    this.pose.set(sentPosition, sentRotation);
    this.isPlaced = true;
    if (this.joints.length > 0 && this.live?.type !== "dynamic") this.carryJoined();
  }

  getWorldTransform(outPosition: OutVector, outRotation: OutRotation): void {
    this.pose.position.fill(outPosition);
    this.pose.rotation.fill(outRotation);
  }

  override destroy(): void {
    super.destroy();
    this.dropParked();
  }

  enter(scene: HostScene): void {
    if (this.parkedIn !== scene) this.dropParked();
    const { layer, parked } = this;
    const { position, rotation } = this.pose;
    const live = parked ?? scene.live.addCollider({ type: this.typeIn(scene), position, rotation, layer });
    this.live = live;
    this.parked = this.parkedIn = null;
    if (parked) {
      live.setTransform(position, rotation);
      live.layer = layer;
      live.enabled = true;
    }
    for (const shape of this.shapes) this.publishShape(shape);
    this.makeJoints();
  }

  leave(scene: HostScene): void {
    const { live } = this;
    this.endJoints();
    this.live = null;
    const keepsGrid = live?.destroyed === false && this.hasGrid();
    for (const shape of this.shapes) {
      if (keepsGrid && shape.grid) shape.disabledAtStep = scene.stepCount;
      else shape.release()?.destroy();
    }
    if (keepsGrid) {
      live.enabled = false;
      this.parked = live;
      this.parkedIn = scene;
    } else {
      live?.destroy();
    }
  }

  shapeChanged(shape: NativeShape): void {
    this.publishShape(shape);
  }

  attachGrid(shape: NativeShape, voxelSize: number): VoxelShape | undefined {
    const { live, scene } = this;
    return live && scene ? shape.attachGrid(live, voxelSize, scene.isLite || shape.isTrigger) : undefined;
  }

  protected shapeRemoved(shape: NativeShape): void {
    shape.release()?.destroy();
  }

  protected typeIn(scene: HostScene): ColliderType {
    return scene.isLite && this.pairsWithStatics ? "kinematic" : "static";
  }

  protected hasGrid(): boolean {
    return this.shapes.some((shape) => shape.grid?.destroyed === false);
  }

  /** Makes or updates a shape's Scree shape. A plane or a triangle mesh waits for as long as its collider is dynamic. */
  protected publishShape(shape: NativeShape): void {
    const { live, scene } = this;
    if (!live || !scene) return;
    const isTrigger = scene.isLite || shape.isTrigger;
    if (shape.live) shape.publish(isTrigger);
    else if (shape.canBeDynamic() || live.type !== "dynamic") shape.adopt(shape.addTo(live, isTrigger));
  }

  private dropParked(): void {
    if (!this.parked) return;
    for (const shape of this.shapes) shape.release();
    this.parked.destroy();
    this.parked = this.parkedIn = null;
  }
}
