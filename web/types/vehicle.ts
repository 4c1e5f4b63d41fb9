import type { Collider } from "./collider.js";
import type { Hit, HitOut } from "./hit.js";
import type { Filled, Pose, Vec3 } from "./math.js";

/** A wheel on a strut, in the chassis's frame: y is up, and the vehicle faces -z. Each setting can be changed later. */
export interface WheelDesc {
  /** The top of the strut, in metres. The hub can rise this high, and no higher. */
  position: Vec3;
  /** In metres. */
  radius: number;
  /** In metres. Default: 0.6 times the radius. */
  width?: number | undefined;
  /** How far the hub hangs below `position` with no load, in metres. Default 0.3. */
  travel?: number | undefined;
  /** Of the strut's spring, under an equal share of the chassis's mass, in hertz. Default 1.5. */
  frequency?: number | undefined;
  /** Of the strut's damper: 1 settles without a bounce. Default 0.5. */
  dampingRatio?: number | undefined;
  /** The greatest tyre force over the load, on ground of friction 0.6 or more; less in proportion below. Default 1.2. */
  grip?: number | undefined;
}

/** A new vehicle. */
export interface VehicleDesc {
  /** A dynamic collider that is not a vehicle's already. */
  chassis: Collider;
  /** From 1 to 32. */
  wheels: readonly WheelDesc[];
  /** Anything of the game's. */
  userData?: unknown;
}

/** A dynamic collider on sprung wheels. It has no engine: a game sets each wheel's steering, torque and brake. */
export interface Vehicle {
  /** Destroying it destroys the vehicle. Still readable once destroyed. */
  readonly chassis: Collider;
  /** In the order of the desc. Still readable once destroyed. */
  readonly wheels: readonly Wheel[];
  /** The chassis's velocity along its own -z, in m/s: negative in reverse. */
  readonly speed: number;
  /** Whether it, its chassis or its scene was destroyed. */
  readonly destroyed: boolean;
  /** Anything of the game's. Still readable once destroyed. */
  userData: unknown;

  /** Takes the wheels away, and leaves the chassis. A second call does nothing. */
  destroy(): void;
}

/** One wheel of a vehicle. A setter that changes a value wakes the chassis, and one given a bad value throws. */
export interface Wheel {
  /** In radians, from -π to π; positive turns left. It holds until changed, as do `torque` and `brake`. */
  steer: number;
  /** In N m; positive drives forward. */
  torque: number;
  /** The most torque with which the brake resists the wheel's spin, in N m. */
  brake: number;
  /** In metres. */
  radius: number;
  /** In metres. */
  width: number;
  /** How far the hub hangs below the top of the strut with no load, in metres. */
  travel: number;
  /** Of the strut's spring, in hertz. */
  frequency: number;
  /** Of the strut's damper. */
  dampingRatio: number;
  /** The greatest tyre force over the load. */
  grip: number;
  /** Whether the last step left it on the ground. */
  readonly grounded: boolean;
  /** In rad/s; positive rolls forward. */
  readonly spin: number;
  /** The force with which it pressed on the ground over the last step, in N. */
  readonly load: number;
  /** The speed of the tread over the ground, in m/s: for skid marks and sound. Zero in the air. */
  readonly slip: number;

  /** The top of the strut, in the chassis's frame. */
  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Moves the top of the strut. */
  setPosition(position: Vec3): void;
  /** The hub in the world, steered and spun. Its x axis is the axle. */
  getPose<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out>;
  /** The same in the chassis's frame, for a wheel that is drawn as a child of the chassis. */
  getLocalPose<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out>;
  /** What it stood on as the last step began, or null unless it is `grounded`. `distance` is the strut's length. */
  getGround(out?: HitOut): Hit | null;
}
