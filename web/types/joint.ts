import type { Collider } from "./collider.js";
import type { Filled, Pose, Vec3 } from "./math.js";

/** The kinds of joint. */
export type JointType = "fixed" | "ball" | "hinge" | "spring";

/** What every kind of joint has. */
export interface JointOptions {
  /** The first side. Angles, speeds and loads are this side's, relative to the second. */
  a: Collider;
  /** The second side. Default: the world. */
  b?: Collider | undefined;
  /** Where the sides meet, in world space, as they stand now. Angles count from this pose. */
  anchor: Vec3;
  /** It breaks under a larger force, in N. Default Infinity. */
  breakForce?: number | undefined;
  /** It breaks under a larger torque about the anchor, in N m. Default Infinity. */
  breakTorque?: number | undefined;
  /** Whether the two sides still collide with each other. Default false. */
  collideConnected?: boolean | undefined;
  /** Multiplies `a`'s mass within this joint. Default 1. */
  massScaleA?: number | undefined;
  /** Multiplies `b`'s mass within this joint. Default 1. */
  massScaleB?: number | undefined;
  /** Multiplies `a`'s inertia within this joint. Default 1. */
  inertiaScaleA?: number | undefined;
  /** Multiplies `b`'s inertia within this joint. Default 1. */
  inertiaScaleB?: number | undefined;
  /** Anything of the game's. */
  userData?: unknown;
}

/** Welds two colliders together. */
export interface FixedJointDesc extends JointOptions {
  /** The kind of joint. */
  type: "fixed";
}

/** Holds two colliders together at a point, and lets them turn freely. */
export interface BallJointDesc extends JointOptions {
  /** The kind of joint. */
  type: "ball";
}

/** The range of a hinge's angle. */
export interface HingeLimits {
  /** In radians, at most `max`. It may pass -π. */
  min: number;
  /** In radians. It may pass π. */
  max: number;
  /** Makes the limits springs, in N m/rad. Default 0: with no damping either, they are hard. */
  stiffness?: number | undefined;
  /** Of soft limits, in N m s/rad. Default 0. */
  damping?: number | undefined;
}

/** Drives `a`'s spin about a hinge's axis, less `gearRatio` times `b`'s, to a speed. */
export interface HingeMotor {
  /** In rad/s. */
  velocity: number;
  /** In N m. It may be Infinity. */
  maxTorque: number;
  /** Whether it only drives and never brakes. Default false. */
  freeSpin?: boolean | undefined;
  /** Default 1. */
  gearRatio?: number | undefined;
}

/** Lets two colliders turn about one axis. */
export interface HingeJointDesc extends JointOptions {
  /** The kind of joint. */
  type: "hinge";
  /** In world space, as the sides stand now. */
  axis: Vec3;
  /** Default: none. */
  limits?: HingeLimits | undefined;
  /** Default: none. */
  motor?: HingeMotor | undefined;
}

/** Holds the distance from `anchor`, on `a`, to `anchorB`, on `b`, between two bounds. */
export interface SpringJointDesc extends JointOptions {
  /** The kind of joint. */
  type: "spring";
  /** The end on `b`, in world space, as the sides stand now. */
  anchorB: Vec3;
  /** In metres. Default: 0 if `maxDistance` is given, else the anchors' distance now. */
  minDistance?: number | undefined;
  /** In metres; it may be Infinity. Default: the anchors' distance now, or `minDistance` if that is more. */
  maxDistance?: number | undefined;
  /** Past a bound, in N/m. Default 0: with no damping either, the bounds are rigid. */
  stiffness?: number | undefined;
  /** Past a bound, in N s/m. Default 0. */
  damping?: number | undefined;
}

/** A new joint. */
export type JointDesc = FixedJointDesc | BallJointDesc | HingeJointDesc | SpringJointDesc;

/**
 * Ties two colliders, or one and the world. A change wakes both sides. Setters throw a `TypeError`
 * or `RangeError` on a bad value.
 */
export interface Joint {
  /** Its kind. */
  readonly type: JointType;
  /** The first side. */
  readonly a: Collider;
  /** The second side, or undefined for the world. */
  readonly b: Collider | undefined;
  /** Whether a load broke it. A broken joint holds nothing, and lives until it is destroyed. Still readable then. */
  readonly broken: boolean;
  /** Whether it, one of its sides or its scene was destroyed. */
  readonly destroyed: boolean;
  /** It breaks under a larger force, in N. */
  breakForce: number;
  /** It breaks under a larger torque about the anchor, in N m. */
  breakTorque: number;
  /** Whether the two sides still collide with each other. */
  collideConnected: boolean;
  /** Multiplies `a`'s mass within this joint. */
  massScaleA: number;
  /** Multiplies `b`'s mass within this joint. */
  massScaleB: number;
  /** Multiplies `a`'s inertia within this joint. */
  inertiaScaleA: number;
  /** Multiplies `b`'s inertia within this joint. */
  inertiaScaleB: number;
  /** Anything of the game's. Still readable once destroyed. */
  userData: unknown;

  /** The anchor on `a`, in world space now. */
  getAnchor<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Moves the anchor to a point in world space: on both sides, but for a spring on `a` alone. */
  setAnchor(anchor: Vec3): void;
  /** The joint's frame on `a`, in `a`'s frame. */
  getFrameA<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out>;
  /**
   * Places the joint's frame on `a`, in `a`'s frame. A fixed joint holds the two frames together and a
   * ball joint their origins. A hinge turns about their x axes, and its angle is 0 where they coincide.
   */
  setFrameA(frame: Pose): void;
  /** The joint's frame on `b`, in `b`'s frame, or in world space with no `b`. */
  getFrameB<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out>;
  /** Places the joint's frame on `b`, in `b`'s frame, or in world space with no `b`. */
  setFrameB(frame: Pose): void;
  /** The force that it put on `a` in the last step, in N, in world space. */
  getForce<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** The torque about the anchor that it put on `a` in the last step, in N m, in world space. */
  getTorque<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Frees both sides. A second call does nothing. */
  destroy(): void;
}

/** A joint about one axis. */
export interface HingeJoint extends Joint {
  /** How far `a` has turned about the axis, relative to `b`, in radians. It counts on past ±π. */
  readonly angle: number;
  /** How fast `angle` grows, in rad/s. */
  readonly speed: number;
  /** The axis on `a`, in world space now. */
  getAxis<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Turns the axis, on both sides, to a direction in world space. The angle counts from this pose. */
  setAxis(axis: Vec3): void;
  /** A copy of the limits, or null. */
  getLimits(): HingeLimits | null;
  /** Replaces the limits; null removes them. */
  setLimits(limits: HingeLimits | null): void;
  /** A copy of the motor, or null. */
  getMotor(): HingeMotor | null;
  /** Replaces the motor; null removes it. */
  setMotor(motor: HingeMotor | null): void;
}

/** A spring, a rod or a rope. */
export interface SpringJoint extends Joint {
  /** Between the two anchors now, in metres. */
  readonly distance: number;
  /** In metres. Setting it above `maxDistance` raises that too. */
  minDistance: number;
  /** In metres; it may be Infinity. Setting it below `minDistance` lowers that too. */
  maxDistance: number;
  /** Past a bound, in N/m. With 0, and no damping either, the bounds are rigid. */
  stiffness: number;
  /** Past a bound, in N s/m. */
  damping: number;
  /** The end on `b`, in world space now. */
  getAnchorB<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Moves the end on `b` to a point in world space. */
  setAnchorB(anchor: Vec3): void;
}
