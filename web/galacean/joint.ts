import type { Collider, Joint, Quat, Scene, Vec3 } from "../index.js";
import type { Backend, HostScene, JointLink, StepTask } from "./backend.js";
import { finiteVector, maximum, notNegative, validRotation } from "./checks.js";
import type { Frame, NativeCollider } from "./collider.js";
import { NativeController } from "./controller.js";
import type { IJoint } from "./interfaces.js";
import { Rotation, Vector } from "./math.js";

/** The groups of settings that can be out of date in the Scree joint. */
export const FRAMES = 1;
const STRENGTH = 2;
export const LIMITS = 4;
export const MOTOR = 8;
const EVERYTHING = FRAMES | STRENGTH | LIMITS | MOTOR;

/** Scree takes no mass scale of 0 or infinity. One beyond this acts the same. */
const LARGEST_SCALE = 1e6;

const frame: Frame = { position: new Vector(), rotation: new Rotation() };
const facing = new Rotation();

function clampScale(scale: number): number {
  return Math.min(Math.max(scale, 1 / LARGEST_SCALE), LARGEST_SCALE);
}

/**
 * An engine joint's settings, with the owner as Scree's side `a`. The engine sends them one at a time, and
 * before the colliders' poses, so they reach the Scree joint together just before a step. That joint exists
 * while both sides are in one scene.
 */
export abstract class NativeJoint<Live extends Joint = Joint> implements IJoint, JointLink, StepTask {
  scheduledIn: HostScene | null = null;
  protected live: Live | null = null;
  /** Turns the frames' x to a hinge's axis. */
  protected readonly axisRotation = new Rotation();
  protected connected: NativeCollider | null = null;
  private stale = EVERYTHING;
  /** Broken or destroyed. */
  private hasEnded = false;
  private readonly anchor = new Vector();
  private readonly connectedAnchor = new Vector();
  /** The owner's rotation at rest, in the connected entity's frame. */
  private readonly restRotation = new Rotation();
  /** The owner's world rotation at the step after `setRotation`. */
  private readonly restWorldRotation = new Rotation();
  private awaitsRestRotation = false;
  private massScale = 1;
  private connectedMassScale = 1;
  private inertiaScale = 1;
  private connectedInertiaScale = 1;
  private breakForce = Infinity;
  private breakTorque = Infinity;

  constructor(
    protected readonly backend: Backend,
    readonly owner: NativeCollider,
  ) {
    owner.joints.push(this);
    this.schedule();
  }

  setConnectedCollider(collider: NativeCollider | null | undefined): void {
    if (collider === this.owner)
      throw new RangeError("ScreePhysics: a joint cannot connect a collider to itself");
    if ((collider ?? null) === this.connected) return;
    this.release();
    this.unlistFrom(this.connected);
    this.connected = collider ?? null;
    collider?.joints.push(this);
    this.schedule();
  }

  // The engine sends both anchors again whenever it takes an entity's scale to have changed.

  setAnchor(anchor: Vec3): void {
    if (this.anchor.isNear(anchor)) return;
    this.anchor.copy(finiteVector("anchor", anchor));
    this.schedule(FRAMES);
  }

  setConnectedAnchor(anchor: Vec3): void {
    if (this.connectedAnchor.isNear(anchor)) return;
    this.connectedAnchor.copy(finiteVector("connectedAnchor", anchor));
    this.schedule(FRAMES);
  }

  setSwingOffset(anchor: Vec3): void {
    this.setAnchor(anchor);
  }

  setRotation(rotation: Quat): void {
    // With no connected collider, the engine works it out from a stale temporary.
    if (this.connected) this.restRotation.copy(validRotation("a joint's rotation", rotation));
    this.awaitsRestRotation = true;
    this.schedule(FRAMES);
  }

  setMassScale(scale: number): void {
    this.massScale = clampScale(notNegative("massScale", scale));
    this.schedule(STRENGTH);
  }

  setConnectedMassScale(scale: number): void {
    this.connectedMassScale = clampScale(notNegative("connectedMassScale", scale));
    this.schedule(STRENGTH);
  }

  setInertiaScale(scale: number): void {
    this.inertiaScale = this.inertiaFactor(notNegative("inertiaScale", scale));
    this.schedule(STRENGTH);
  }

  setConnectedInertiaScale(scale: number): void {
    this.connectedInertiaScale = this.inertiaFactor(notNegative("connectedInertiaScale", scale));
    this.schedule(STRENGTH);
  }

  setBreakForce(force: number): void {
    this.breakForce = maximum("breakForce", force);
    this.schedule(STRENGTH);
  }

  setBreakTorque(torque: number): void {
    this.breakTorque = maximum("breakTorque", torque);
    this.schedule(STRENGTH);
  }

  destroy(): void {
    this.release();
    this.hasEnded = true;
    this.unlistFrom(this.owner);
    this.unlistFrom(this.connected);
  }

  /** Marks groups of settings for the next step to send. */
  schedule(groups = FRAMES): void {
    this.stale |= groups;
    this.owner.scene?.schedule(this);
  }

  stepChanged(): void {}

  massChanged(): void {}

  carry(_side: Collider): void {}

  /** Ends the Scree joint. Unless it broke, it is made again once both sides are in one scene. */
  release(): void {
    if (this.live?.broken) this.hasEnded = true;
    this.live?.destroy();
    this.live = null;
    this.stale = EVERYTHING;
  }

  beforeStep(): void {
    const { owner, connected, stale } = this;
    const { scene } = owner;
    if (this.hasEnded || this.live?.broken || !scene || scene.isLite || !owner.live) return;
    if (connected && (connected.scene !== scene || !connected.live)) return;
    this.live ??= this.create(scene.live, owner.live, connected?.live ?? undefined);
    const { live } = this;
    this.stale = 0;
    if (stale & FRAMES) this.publishFrames(live, owner.live);
    if (stale & STRENGTH) {
      live.massScaleA = this.massScale;
      live.massScaleB = this.connectedMassScale;
      live.inertiaScaleA = this.inertiaScale;
      live.inertiaScaleB = this.connectedInertiaScale;
      live.breakForce = this.breakForce;
      live.breakTorque = this.breakTorque;
    }
    this.publish(live, stale, scene);
  }

  protected abstract create(scene: Scene, a: Collider, b: Collider | undefined): Live;

  /** Sends those of the `stale` groups that belong to this kind of joint. */
  protected publish(_live: Live, _stale: number, _scene: HostScene): void {}

  private publishFrames(live: Live, liveOwner: Collider): void {
    const { connected, restWorldRotation } = this;
    const { position, rotation } = frame;
    if (this.awaitsRestRotation) liveOwner.getRotation(restWorldRotation);
    this.awaitsRestRotation = false;

    position.copy(this.anchor);
    rotation.copy(this.axisRotation);
    this.owner.toColliderSpace(frame);
    live.setFrameA(frame);

    position.copy(this.connectedAnchor);
    if (connected instanceof NativeController) {
      // The engine never sends a controller's rotation, but the owner's two rest rotations differ by it.
      position.rotate(facing.copy(restWorldRotation).multiply(rotation.copy(this.restRotation).invert()));
    }
    const turnsWithConnected = connected && !(connected instanceof NativeController);
    rotation.copy(turnsWithConnected ? this.restRotation : restWorldRotation).multiply(this.axisRotation);
    connected?.toColliderSpace(frame);
    live.setFrameB(frame);
  }

  /** From 1.4 on, the engine's inertia scale divides. */
  private inertiaFactor(scale: number): number {
    return clampScale(this.backend.isLegacy ? scale : 1 / scale);
  }

  private unlistFrom(collider: NativeCollider | null): void {
    const index = collider?.joints.indexOf(this) ?? -1;
    if (index >= 0) collider?.joints.splice(index, 1);
  }
}
