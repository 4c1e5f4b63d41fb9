import type { Quat, Vec3, Vehicle } from "../index.js";

/** A new car. It faces -z. */
export interface CarOptions {
  /** The centre of its body, in world space. At rest that is about 0.75 m over the ground. */
  position: Vec3;
  /** Default: no rotation. */
  rotation?: Quat | undefined;
  /** Of its body, in metres, from 0.05 to 50. The wheels and struts are sized to it. Default (1.8, 0.6, 4). */
  size?: Vec3 | undefined;
  /** In kg. Default 1,200. */
  mass?: number | undefined;
  /** Of its engine, in watts. Default: 100 for each kilogram. */
  power?: number | undefined;
  /** In m/s. The gears are spread up to it. Default 55. */
  topSpeed?: number | undefined;
  /** The wheels that the engine turns. Default "all". */
  drive?: "all" | "front" | "rear" | undefined;
  /** From 0 to 31. Default 0. */
  layer?: number | undefined;
  /** Anything of the game's: the `userData` of its vehicle and of its chassis. */
  userData?: unknown;
}

/** What the driver does. A number past its range is taken as the end of it, and one that is left out as 0. */
export interface CarInput {
  /** From -1 to 1. Against the way that the car rolls it brakes first, so -1 stops it and then reverses. */
  throttle?: number | undefined;
  /** From -1 to 1; positive is left. Full steer is about as tight a turn as the tyres hold at that speed. */
  steer?: number | undefined;
  /** From 0 to 1. It does not lock the wheels on a good road, and holds the car on a hill. */
  brake?: number | undefined;
  /** Locks the rear wheels. Default false. */
  handbrake?: boolean | undefined;
}

/** A chassis, four wheels, an engine and automatic gears. */
export interface Car {
  /** Its wheels are front left, front right, rear left and rear right. */
  readonly vehicle: Vehicle;
  /** From 1 to 5, or -1 in reverse. */
  readonly gear: number;
  /** The engine's speed, from 1,000 to 6,500 turns a minute: for sound. */
  readonly rpm: number;

  /** Sets the wheels' steering, torques and brakes. Call it once for each step, with that step's `dt`. */
  update(input: CarInput, dt: number): void;
  /** Destroys its chassis and its vehicle. A second call does nothing. */
  destroy(): void;
}
