import type { Collider } from "./collider.js";
import type { Filled, Pose, Quat, Vec3 } from "./math.js";

/** The kinds of joint. */
export type JointType = "fixed" | "ball" | "hinge" | "spring" | "slider" | "generic" | "grab";

/** The values from `min` to `max`. It need not hold 0. */
export interface Range {
  /** At most `max`. */
  min: number;
  /** At least `min`. */
  max: number;
}

/**
 * A spring and damper that pull a joint's coordinate toward `target` and `velocity`. It replaces the joint's motor
 * while it is set.
 */
export interface Drive<Target = number, Velocity = number> {
  /** In metres or radians, or a ball's rotation. */
  target: Target;
  /** In m/s or rad/s. Give a moving target's own, or the joint lags behind it. Default 0. */
  velocity?: Velocity | undefined;
  /** In Hz, whatever the two sides' masses: a load on an upright slider sags by g / (2π frequency)². Default 10. */
  frequency?: number | undefined;
  /** At 1 it arrives as fast as it can without overshoot; below, it swings. Default 1. */
  dampingRatio?: number | undefined;
  /** In N, or in N m for a turn. Default Infinity. */
  maxForce?: number | undefined;
}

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

/** The half angle of a round cone, or how far an oval one lets a limb turn about `normal` and about axis × normal. */
export type Swing = number | readonly [number, number];

/** Holds two colliders together at a point, and lets them turn, freely or within limits. */
export interface BallJointDesc extends JointOptions {
  /** The kind of joint. */
  type: "ball";
  /** Along the limb, in world space, as the sides stand now. Default: with limits, from `anchor` toward `a`'s position; else x. */
  axis?: Vec3 | undefined;
  /** Across the limb, in world space: it orients an oval cone. Default: some direction across `axis`. */
  normal?: Vec3 | undefined;
  /** The cone that `axis` stays in, in radians up to π. Default: none. */
  swing?: Swing | undefined;
  /** The turn that is left after the swing, anticlockwise about `axis`, in radians. At most a turn wide. Default: free. */
  twist?: Range | undefined;
  /** The torque that it takes to turn the joint, in N m. Default 0. */
  friction?: number | undefined;
  /** Its target is the turn of `a` since now, in the axes that the world has now, carried along by `b`. Default: none. */
  drive?: Drive<Quat, Vec3> | undefined;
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
  /** Toward an angle. Default: none. */
  drive?: Drive | undefined;
  /** What the present pose counts as, in radians. Default 0. */
  angle?: number | undefined;
}

/** Drives a slider's offset at a speed. */
export interface SliderMotor {
  /** In m/s. */
  velocity: number;
  /** In N. It may be Infinity. */
  maxForce: number;
}

/** Lets `a` slide along one axis of `b`, and not turn. */
export interface SliderJointDesc extends JointOptions {
  /** The kind of joint. */
  type: "slider";
  /** In world space, as the sides stand now. */
  axis: Vec3;
  /** Of the offset from the present pose, in metres. Default: none. */
  limits?: Range | undefined;
  /** Default: none. */
  motor?: SliderMotor | undefined;
  /** Toward an offset. Default: none. */
  drive?: Drive | undefined;
}

/** One of a generic joint's six coordinates: an offset along an axis of its frame, or a turn about one. */
export type JointAxis = "x" | "y" | "z" | "turnX" | "turnY" | "turnZ";

/** How far a coordinate may go, in metres or radians. */
export type AxisMotion = "locked" | "free" | Range;

/** What each coordinate may do. One that is left out is locked. */
export type JointAxes = { [Axis in JointAxis]?: AxisMotion | undefined };

/** The drives of a generic joint. One on a locked coordinate does nothing. */
export type JointDrives = { [Axis in JointAxis]?: Drive | undefined };

/** Locks, limits or frees each of the six ways in which `a` can move against `b`. */
export interface GenericJointDesc extends JointOptions {
  /** The kind of joint. */
  type: "generic";
  /** Of the joint's frame, in world space, as the sides stand now. Default: the world's axes. */
  rotation?: Quat | undefined;
  /** What each coordinate may do. */
  axes: JointAxes;
  /** Default: none. */
  drives?: JointDrives | undefined;
}

/** Pulls `anchor`, on `a`, toward a target in the world, as the mouse or a hand does. It has no `b`. */
export interface GrabJointDesc extends JointOptions {
  /** The kind of joint. */
  type: "grab";
  /** In Hz. Default 5. */
  frequency?: number | undefined;
  /** Default 1. */
  dampingRatio?: number | undefined;
  /** In N. Default: 500 for each kg of `a`, and 50 for each kg that is joined to it. */
  maxForce?: number | undefined;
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
export type JointDesc =
  | FixedJointDesc
  | BallJointDesc
  | HingeJointDesc
  | SpringJointDesc
  | SliderJointDesc
  | GenericJointDesc
  | GrabJointDesc;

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
   * ball joint their origins. A hinge turns about their x axes, a slider moves along them and a ball twists
   * about them. Every angle and offset is 0 where the frames coincide.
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
  /**
   * How far `a` has turned about the axis, relative to `b`, in radians. It counts on past ±π. Setting it moves
   * nothing: it changes what the present pose counts as.
   */
  angle: number;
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
  /** A copy of the drive, or null. */
  getDrive(): Drive | null;
  /** Replaces the drive; null removes it. It allocates nothing. */
  setDrive(drive: Drive | null): void;
}

/** A joint at a point, with optional limits, friction and a drive. */
export interface BallJoint extends Joint {
  /** How far the axis on `a` is tilted from that on `b`, in radians from 0 to π. */
  readonly swingAngle: number;
  /** The turn about the axis that is left after the swing, in radians within π of the middle of its range. */
  readonly twistAngle: number;
  /** The torque that it takes to turn the joint, in N m. */
  friction: number;
  /** The axis on `a`, in world space now. */
  getAxis<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Turns the axis, on both sides, to a direction in world space. Angles and the drive's target count from this pose. */
  setAxis(axis: Vec3): void;
  /** The normal on `a`, in world space now. */
  getNormal<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Turns the normal, on both sides, toward a direction in world space. Angles and the drive's target count from this pose. */
  setNormal(normal: Vec3): void;
  /** The cone: a number if it is round. Null if there is none. */
  getSwing(): number | [number, number] | null;
  /** Replaces the cone; null removes it. */
  setSwing(swing: Swing | null): void;
  /** A copy of the twist's range, or null. */
  getTwist(): Range | null;
  /** Replaces the twist's range; null removes it. */
  setTwist(twist: Range | null): void;
  /** A copy of the drive, or null. */
  getDrive(): Drive<Quat, Vec3> | null;
  /** Replaces the drive; null removes it. It allocates nothing. */
  setDrive(drive: Drive<Quat, Vec3> | null): void;
}

/** A joint along one axis. */
export interface SliderJoint extends Joint {
  /** How far `a` has moved along the axis, relative to `b`, in metres. */
  readonly offset: number;
  /** How fast `offset` grows, in m/s. */
  readonly speed: number;
  /** The axis, in world space now. */
  getAxis<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Turns the axis to a direction in world space, about the anchor on `b`. */
  setAxis(axis: Vec3): void;
  /** A copy of the limits, or null. */
  getLimits(): Range | null;
  /** Replaces the limits; null removes them. */
  setLimits(limits: Range | null): void;
  /** A copy of the motor, or null. */
  getMotor(): SliderMotor | null;
  /** Replaces the motor; null removes it. */
  setMotor(motor: SliderMotor | null): void;
  /** A copy of the drive, or null. */
  getDrive(): Drive | null;
  /** Replaces the drive; null removes it. It allocates nothing. */
  setDrive(drive: Drive | null): void;
}

/** A joint of six coordinates. */
export interface GenericJoint extends Joint {
  /** One coordinate now, in metres or radians. */
  getOffset(axis: JointAxis): number;
  /** How fast one coordinate grows, in m/s or rad/s. */
  getSpeed(axis: JointAxis): number;
  /** The rotation of the joint's frame on `b`, in world space now. */
  getRotation<Out extends Quat = Quat>(out?: Out): Filled<Out>;
  /** Turns the frame, on both sides, to a rotation in world space. The turns count from this pose. */
  setRotation(rotation: Quat): void;
  /** A copy of what each coordinate may do. */
  getAxes(): Record<JointAxis, AxisMotion>;
  /** Replaces what all six may do. */
  setAxes(axes: JointAxes): void;
  /** A copy of all the drives. */
  getDrives(): JointDrives;
  /** Replaces all the drives. */
  setDrives(drives: JointDrives): void;
  /** A copy of one coordinate's drive, or null. */
  getDrive(axis: JointAxis): Drive | null;
  /** Replaces one coordinate's drive; null removes it. It allocates nothing. */
  setDrive(axis: JointAxis, drive: Drive | null): void;
}

/** The mouse, or a hand. */
export interface GrabJoint extends Joint {
  /** In Hz. */
  frequency: number;
  /** At 1 it does not overshoot. */
  dampingRatio: number;
  /** In N. Its torque is at most this times the distance from `a`'s centre of mass to its farthest point. */
  maxForce: number;
  /** The point that it pulls toward, in world space. */
  getTarget<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Pulls the anchor toward `position`, and turns `a` to `rotation` or else leaves it free to turn. It allocates nothing. */
  setTarget(position: Vec3, rotation?: Quat): void;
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
