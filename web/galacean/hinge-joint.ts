import type { Collider, HingeJoint, HingeLimits, Scene, Vec3 } from "../index.js";
import type { HostScene } from "./backend.js";
import { finite, finiteVector, isZero, maximum, notNegative } from "./checks.js";
import type { IHingeJoint } from "./interfaces.js";
import { FRAMES, LIMITS, MOTOR, NativeJoint } from "./joint.js";
import { DEGREE, ONE, ZERO } from "./math.js";

const LIMIT_FLAG = 1;
const MOTOR_FLAG = 2;
const FREE_SPIN_FLAG = 4;

/** The engine's angle spans a turn each way, so it repeats after two. In radians. */
const ANGLE_PERIOD = 4 * Math.PI;

/**
 * The engine makes a hinge anew on enable, and does not send its limits again. It does pass the same axis
 * object each time, which so names the component.
 */
const limitsByAxis = new WeakMap<Vec3, HingeLimits>();

const motor = { velocity: 0, maxTorque: 0, gearRatio: 1, freeSpin: false };

export class NativeHingeJoint extends NativeJoint<HingeJoint> implements IHingeJoint {
  private engineAxis: Vec3 | null = null;
  /** Of the owner's angle, in radians. */
  private limits: HingeLimits | null = null;
  private flags = 0;
  private driveSpeed = 0;
  private maxDriveImpulse = Infinity;
  private gearRatio = 1;
  /** The owner's, as last read from the Scree joint. */
  private angle = 0;
  private speed = 0;

  setAxis(axis: Vec3): void {
    // A vector that is set one component at a time passes through zero.
    if (!isZero(finiteVector("axis", axis))) this.axisRotation.setFromX(axis);
    this.engineAxis = axis;
    this.limits ??= limitsByAxis.get(axis) ?? null;
    this.schedule(FRAMES | LIMITS);
  }

  setHardLimit(min: number, max: number): void {
    this.setSoftLimit(min, max, 0, 0);
  }

  setSoftLimit(min: number, max: number, stiffness: number, damping: number): void {
    const first = finite("limits.min", min) * this.angleUnit();
    const second = finite("limits.max", max) * this.angleUnit();
    this.limits = {
      min: Math.min(first, second),
      max: Math.max(first, second),
      stiffness: notNegative("limits.stiffness", stiffness),
      damping: notNegative("limits.damping", damping),
    };
    if (this.engineAxis) limitsByAxis.set(this.engineAxis, this.limits);
    this.schedule(LIMITS);
  }

  setDriveVelocity(speed: number): void {
    this.driveSpeed = finite("motor.targetVelocity", speed);
    this.schedule(MOTOR);
  }

  setDriveForceLimit(impulse: number): void {
    this.maxDriveImpulse = maximum("motor.forceLimit", impulse);
    this.schedule(MOTOR);
  }

  setDriveGearRatio(ratio: number): void {
    this.gearRatio = finite("motor.gearRatio", ratio);
    this.schedule(MOTOR);
  }

  setHingeJointFlag(flag: number, isSet: boolean): void {
    this.flags = isSet ? this.flags | flag : this.flags & ~flag;
    this.schedule(flag === LIMIT_FLAG ? LIMITS : MOTOR);
  }

  getAngle(): number {
    this.read();
    // Adding zero turns -0 into 0.
    return (this.angle - this.wholePeriods()) / this.angleUnit() + 0;
  }

  getVelocity(): number {
    this.read();
    return Math.abs(this.speed);
  }

  override stepChanged(): void {
    this.schedule(MOTOR);
  }

  /** The engine reads a hinge as it disables it, which can be after its collider has left. */
  override release(): void {
    this.read();
    super.release();
  }

  protected create(scene: Scene, a: Collider, b: Collider | undefined): HingeJoint {
    return scene.addJoint({ type: "hinge", a, b, anchor: ZERO, axis: ONE });
  }

  protected override publish(live: HingeJoint, stale: number, scene: HostScene): void {
    const { flags, limits } = this;
    if (stale & LIMITS) {
      this.read();
      const turns = this.wholePeriods();
      const isLimited = limits && flags & LIMIT_FLAG;
      live.setLimits(isLimited ? { ...limits, min: limits.min + turns, max: limits.max + turns } : null);
    }
    if (stale & MOTOR) {
      motor.velocity = this.backend.isLegacy ? this.driveSpeed : -this.driveSpeed;
      motor.maxTorque = this.maxDriveImpulse / scene.step;
      motor.gearRatio = this.gearRatio;
      motor.freeSpin = (flags & FREE_SPIN_FLAG) !== 0;
      live.setMotor(flags & MOTOR_FLAG ? motor : null);
    }
  }

  /** The owner's turn in radians for one unit of the engine's angle, which from 1.4 on is the other side's. */
  private angleUnit(): number {
    return this.backend.isLegacy ? 1 : -DEGREE;
  }

  /** What Scree's angle, which counts on for ever, has beyond the engine's. */
  private wholePeriods(): number {
    return ANGLE_PERIOD * Math.round(this.angle / ANGLE_PERIOD);
  }

  private read(): void {
    const { live } = this;
    if (!live || live.destroyed) return;
    this.angle = live.angle;
    this.speed = live.speed;
  }
}
