import type { Collider, ColliderType, Quat, Vec3 } from "../index.js";
import type { HostScene, StepTask } from "./backend.js";
import { choice, finiteVector, maximum, notNegative, validRotation } from "./checks.js";
import type { IDynamicCollider, OutRotation, OutVector } from "./interfaces.js";
import { DEGREE, DEGREES_PER_RADIAN, ONE, Rotation, Vector, ZERO } from "./math.js";
import { mayTouchBody } from "./nearness.js";
import type { NativeShape } from "./shape.js";
import { NativeStaticCollider } from "./static-collider.js";

/** Stands for PhysX's mass 0, which is infinite. In kg. */
const IMMOVABLE_MASS = 1e9;
/** Scree's own cap on the speed that parts overlaps, in m/s. The engine's default is no cap. */
const MAX_DEPENETRATION_SPEED = 3;
/** Detection modes from this one on also sweep against moving colliders. */
const CONTINUOUS_DYNAMIC = 2;
/** PhysX lets a body sleep under this share of the speed that has the threshold's kinetic energy. Measured. */
const SLEEP_SPEED_SHARE = 1 / 12;
/** The sum of two default contact offsets, in metres: how far ahead of a kinematic body PhysX looks. */
const CONTACT_REACH = 0.04;

const MOVES_POSITION = 1;
const MOVES_ROTATION = 2;

const scratch = new Vector();
const scratchRotation = new Rotation();

/** The rate whose exp(-rate * step) is PhysX's factor for a step, max(0, 1 - damping * step). */
function decayRate(damping: number, step: number): number {
  return Math.abs(Math.log(Math.max(1 - damping * step, 1e-30))) / step;
}

function axesOf(flags: number) {
  return { x: (flags & 1) !== 0, y: (flags & 2) !== 0, z: (flags & 4) !== 0 };
}

/** The engine never sends a default, so each field starts as the engine's. */
export class NativeDynamicCollider extends NativeStaticCollider implements IDynamicCollider, StepTask {
  scheduledIn: HostScene | null = null;
  /** `live`, while Scree moves it: not kinematic, and not in a lite scene. */
  private body: Collider | null = null;
  /** These two, in m/s and rad/s, and `isAsleep` hold the state while there is no `body`. */
  private readonly linearVelocity = new Vector();
  private readonly angularVelocity = new Vector();
  private isAsleep = false;
  private mass = 1;
  /** Null follows the shapes. Engines before 1.4 never ask for that. */
  private inertia: Vector | null = new Vector().copy(ONE);
  private centerOfMass: Vector | null = new Vector();
  private linearDamping = 0;
  private angularDamping = 0.05;
  private maxAngularSpeed = 100;
  private maxDepenetrationSpeed = MAX_DEPENETRATION_SPEED;
  private sleepThreshold = 0.005;
  private isContinuous = false;
  private usesGravity = true;
  private isKinematic = false;
  private constraints = 0;
  /** Which parts of the target `move` has given since the last step. */
  private moves = 0;
  private readonly targetPosition = new Vector();
  private readonly targetRotation = new Rotation();
  /** Whether `move`, rather than a teleport, took it to where it is. */
  private isDriven = false;
  private movedAtStep = -2;

  override setWorldTransform(position: Vec3, rotation: Quat): void {
    if (
      this.isDriven &&
      !this.moves &&
      !(this.pose.position.isNear(position) && this.pose.rotation.equals(rotation))
    ) {
      this.setDriven(false);
    }
    this.readPose();
    super.setWorldTransform(position, rotation);
  }

  override getWorldTransform(outPosition: OutVector, outRotation: OutRotation): void {
    const { body } = this;
    if (!body) {
      super.getWorldTransform(outPosition, outRotation);
      return;
    }
    // Its own `pose` is left stale: in a large scene that is not in the cache.
    body.getPosition(scratch);
    body.getRotation(scratchRotation);
    scratch.fill(outPosition);
    scratchRotation.fill(outRotation);
  }

  getLinearVelocity<Out extends OutVector>(out: Out): Out {
    this.body?.getLinearVelocity(this.linearVelocity);
    return this.linearVelocity.fill(out);
  }

  setLinearVelocity(velocity: Vec3): void {
    if (this.isKinematic) return;
    this.linearVelocity.copy(finiteVector("linearVelocity", velocity));
    this.body?.setLinearVelocity(this.linearVelocity);
  }

  getAngularVelocity<Out extends OutVector>(out: Out): Out {
    this.body?.getAngularVelocity(this.angularVelocity);
    scratch.copy(this.angularVelocity);
    if (!this.backend.isLegacy) scratch.scale(DEGREES_PER_RADIAN);
    return scratch.fill(out);
  }

  setAngularVelocity(velocity: Vec3): void {
    if (this.isKinematic) return;
    this.angularVelocity.copy(finiteVector("angularVelocity", velocity));
    if (!this.backend.isLegacy) this.angularVelocity.scale(DEGREE);
    this.body?.setAngularVelocity(this.angularVelocity);
  }

  getCenterOfMass<Out extends OutVector>(out: Out): Out {
    return this.currentCenterOfMass().fill(out);
  }

  setCenterOfMass(center: Vec3): void {
    this.centerOfMass = new Vector().copy(finiteVector("centerOfMass", center));
    this.publishMass();
  }

  getInertiaTensor<Out extends OutVector>(out: Out): Out {
    return this.currentInertia().fill(out);
  }

  setInertiaTensor({ x, y, z }: Vec3): void {
    notNegative("inertiaTensor", Math.min(x, y, z));
    this.inertia = new Vector().copy(finiteVector("inertiaTensor", { x, y, z }));
    this.publishMass();
  }

  setMass(mass: number): void {
    notNegative("mass", mass);
    this.inertia ??= new Vector().copy(this.currentInertia());
    this.centerOfMass ??= new Vector().copy(this.currentCenterOfMass());
    this.mass = mass || IMMOVABLE_MASS;
    this.publishMass();
  }

  setMassAndUpdateInertia(mass: number): void {
    this.mass = notNegative("mass", mass) || IMMOVABLE_MASS;
    this.inertia = this.centerOfMass = null;
    this.publishMass();
  }

  setLinearDamping(damping: number): void {
    this.linearDamping = notNegative("linearDamping", damping);
    this.stepChanged();
  }

  setAngularDamping(damping: number): void {
    this.angularDamping = notNegative("angularDamping", damping);
    this.stepChanged();
  }

  setMaxAngularVelocity(speed: number): void {
    this.maxAngularSpeed = maximum("maxAngularVelocity", speed) * (this.backend.isLegacy ? 1 : DEGREE);
    this.publishSettings();
  }

  setMaxDepenetrationVelocity(speed: number): void {
    this.maxDepenetrationSpeed = Math.min(
      maximum("maxDepenetrationVelocity", speed),
      MAX_DEPENETRATION_SPEED,
    );
    this.publishSettings();
  }

  setSleepThreshold(energy: number): void {
    this.sleepThreshold = notNegative("sleepThreshold", energy);
    this.publishSettings();
  }

  /** Scree solves every body with its scene's `substeps`. */
  setSolverIterations(): void {}

  setCollisionDetectionMode(mode: number): void {
    this.isContinuous = choice("collisionDetectionMode", mode, 4) >= CONTINUOUS_DYNAMIC;
    this.publishSettings();
  }

  setUseGravity(usesGravity: boolean): void {
    this.usesGravity = usesGravity;
    this.publishSettings();
  }

  setConstraints(flags: number): void {
    this.constraints = flags;
    this.publishSettings();
  }

  setIsKinematic(isKinematic: boolean): void {
    if (this.isKinematic === Boolean(isKinematic)) return;
    if (!isKinematic && this.hasGrid()) {
      throw new RangeError("ScreePhysics: a collider with voxels must stay kinematic");
    }
    this.readPose();
    this.isKinematic = !this.isKinematic;
    this.linearVelocity.copy(ZERO);
    this.angularVelocity.copy(ZERO);
    this.isAsleep = false;
    this.moves = 0;
    this.setDriven(false);
    const { live, scene } = this;
    if (!live || !scene || scene.isLite) return;
    for (const shape of this.shapes) if (!shape.canBeDynamic() || shape.grid) shape.release()?.destroy();
    live.type = this.typeIn(scene);
    live.setLinearVelocity(ZERO);
    live.setAngularVelocity(ZERO);
    for (const shape of this.shapes) if (!shape.live) this.publishShape(shape);
    this.becomeBody();
  }

  addForce(force: Vec3): void {
    this.body?.applyForce(force);
  }

  addForceAtPosition(force: Vec3, worldPosition: Vec3): void {
    this.body?.applyForce(force, worldPosition);
  }

  addTorque(torque: Vec3): void {
    this.body?.applyTorque(torque);
  }

  /** The target waits for the step, so that the engine's teleport just before it cannot cancel it. */
  move(positionOrRotation: Vec3 | Quat, rotation?: Quat): void {
    const { scene } = this;
    if (!this.isKinematic || !scene || scene.isLite) return;
    const isRotation = "w" in positionOrRotation;
    const targetRotation = isRotation ? positionOrRotation : rotation;
    if (!isRotation) finiteVector("move's position", positionOrRotation);
    if (targetRotation) {
      this.targetRotation.copy(validRotation("move's rotation", targetRotation));
      this.moves |= MOVES_ROTATION;
    }
    if (!isRotation) {
      this.targetPosition.copy(positionOrRotation);
      this.moves |= MOVES_POSITION;
    }
    scene.schedule(this);
  }

  sleep(): void {
    if (this.isKinematic || (this.scene ?? this.backend).isLite) return;
    this.isAsleep = true;
    this.linearVelocity.copy(ZERO);
    this.angularVelocity.copy(ZERO);
    this.body?.sleep();
  }

  isSleeping(): boolean {
    return this.live ? this.live.sleeping : this.isAsleep;
  }

  wakeUp(): void {
    this.isAsleep = false;
    this.body?.wake();
  }

  beforeStep(): void {
    const { live, scene, moves, targetPosition, targetRotation } = this;
    if (this.body && this.shapes.some(isLeftOut)) {
      console.warn(
        "ScreePhysics: a plane or triangle mesh on a DynamicCollider is left out until that is kinematic.",
      );
    }
    if (!live || !scene || !moves) return;
    this.moves = 0;
    if (!(moves & MOVES_POSITION)) targetPosition.copy(this.pose.position);
    if (!(moves & MOVES_ROTATION)) targetRotation.copy(this.pose.rotation);
    if (this.jumps(scene)) live.setTransform(targetPosition, targetRotation);
    else live.moveTo(targetPosition, targetRotation);
    this.movedAtStep = scene.stepCount;
    this.pose.set(targetPosition, targetRotation);
    this.setDriven(true);
  }

  override enter(scene: HostScene): void {
    super.enter(scene);
    this.becomeBody();
  }

  override leave(scene: HostScene): void {
    if (this.body?.destroyed === false) {
      this.readPose();
      this.body.getLinearVelocity(this.linearVelocity);
      this.body.getAngularVelocity(this.angularVelocity);
    }
    // What it slept on may be gone when it returns.
    this.isAsleep = false;
    this.body = null;
    this.moves = 0;
    this.setDriven(false);
    super.leave(scene);
  }

  override shapeChanged(shape: NativeShape): void {
    super.shapeChanged(shape);
    this.publishMass();
    if (this.body && isLeftOut(shape)) this.scene?.schedule(this);
  }

  override stepChanged(): void {
    const { body, scene } = this;
    if (!body || !scene) return;
    body.linearDamping = decayRate(this.linearDamping, scene.step);
    body.angularDamping = decayRate(this.angularDamping, scene.step);
  }

  protected override shapeRemoved(shape: NativeShape): void {
    super.shapeRemoved(shape);
    this.publishMass();
  }

  protected override typeIn(scene: HostScene): ColliderType {
    return this.isKinematic || scene.isLite ? "kinematic" : "dynamic";
  }

  /**
   * Whether its target is a jump from rest that PhysX would not see coming: that finds contacts before the move, so
   * what lies in the way is eased out afterwards and not struck at the jump's speed.
   */
  private jumps(scene: HostScene): boolean {
    if (this.movedAtStep === scene.stepCount - 1 || this.joints.length > 0) return false;
    if (scratch.copy(this.targetPosition).add(this.pose.position, -1).isWithin(CONTACT_REACH)) return false;
    for (const shape of this.shapes) if (mayTouchBody(scene.live, shape)) return false;
    return true;
  }

  /** Hands its state to `live`, if Scree is to move it. */
  private becomeBody(): void {
    const body = this.live?.type === "dynamic" ? this.live : null;
    this.body = body;
    if (!body) return;
    this.publishMass();
    this.publishSettings();
    this.stepChanged();
    body.setLinearVelocity(this.linearVelocity);
    body.setAngularVelocity(this.angularVelocity);
    if (this.isAsleep) body.sleep();
    if (this.shapes.some(isLeftOut)) this.scene?.schedule(this);
  }

  private readPose(): void {
    const { body } = this;
    if (!body) return;
    this.pose.set(body.getPosition(scratch), body.getRotation(scratchRotation));
  }

  private setDriven(isDriven: boolean): void {
    if (this.isDriven === isDriven) return;
    this.isDriven = isDriven;
    if (this.live?.destroyed === false) this.live.reportsAllContacts = isDriven;
  }

  private publishSettings(): void {
    const { body } = this;
    if (!body) return;
    body.maxAngularSpeed = this.maxAngularSpeed;
    body.maxDepenetrationSpeed = this.maxDepenetrationSpeed;
    // The threshold is kinetic energy per kilogram: v² / 2.
    body.sleepSpeed = SLEEP_SPEED_SHARE * Math.sqrt(2 * this.sleepThreshold);
    body.continuous = this.isContinuous;
    body.gravityScale = this.usesGravity ? 1 : 0;
    body.setLockPosition(axesOf(this.constraints));
    body.setLockRotation(axesOf(this.constraints >> 3));
  }

  private publishMass(body = this.body): void {
    if (!body) return;
    body.mass = this.mass;
    const inertia = this.inertia ?? (this.shapes.some(isWeighty) ? null : ONE);
    body.setInertia(inertia);
    if (this.centerOfMass && !inertia) {
      // PhysX keeps the moments about the shapes' own centre, with no parallel-axis term for the one that is set.
      body.setCenterOfMass(null);
      body.setInertia(readInertia(body));
    }
    body.setCenterOfMass(this.centerOfMass);
    for (const joint of this.joints) joint.massChanged();
  }

  /** Valid until the next call, as is `currentCenterOfMass`. */
  private currentInertia(): Vector {
    return this.inertia ?? this.weigh(readInertia);
  }

  private currentCenterOfMass(): Vector {
    return this.centerOfMass ?? this.weigh(readCenterOfMass);
  }

  private weigh(read: (body: Collider) => Vector): Vector {
    return this.body ? read(this.body) : this.weighStandIn(read);
  }

  private weighStandIn(read: (body: Collider) => Vector): Vector {
    return this.withStandIn("dynamic", (standIn) => {
      for (const shape of this.shapes) if (shape.isWeighty()) shape.addTo(standIn, false);
      this.publishMass(standIn);
      return read(standIn);
    });
  }
}

function isLeftOut(shape: NativeShape): boolean {
  return !shape.canBeDynamic();
}

function isWeighty(shape: NativeShape): boolean {
  return shape.isWeighty();
}

function readInertia(body: Collider): Vector {
  body.getInertia(scratch);
  return scratch;
}

function readCenterOfMass(body: Collider): Vector {
  body.getCenterOfMass(scratch);
  return scratch;
}
