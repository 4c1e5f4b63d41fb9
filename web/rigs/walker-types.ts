import type { Character, Filled, Vec3 } from "../index.js";

/** A new walker. It stands against the scene's gravity. Its character has further settings. */
export interface WalkerOptions {
  /** Of its feet, in world space. */
  position: Vec3;
  /** In metres, no less than `width`. Default 1.8. */
  height?: number | undefined;
  /** In metres. Default 0.6. */
  width?: number | undefined;
  /** The weight that it puts on what it stands on, in kg. Default 75. */
  mass?: number | undefined;
  /** The most force with which it pushes a body, in N. Default: no limit. */
  maxPushForce?: number | undefined;
  /** In metres. Default 1.25. */
  jumpHeight?: number | undefined;
  /** From 0 to 31. Default 0. */
  layer?: number | undefined;
  /** Anything of the game's: its character's `userData`. */
  userData?: unknown;
}

/** What the player does. */
export interface WalkerInput {
  /** Over what it stands on, in m/s. Only the sideways part counts. */
  velocity: Vec3;
  /** Whether to jump, if it is on the ground. Default false. */
  jump?: boolean | undefined;
}

/** A capsule character with gravity and a jump, which platforms carry. */
export interface Walker {
  /** Read its position and ground from this, and set its `stepHeight`, `maxSlope` and the rest. */
  readonly character: Character;
  /** In metres, over what it jumps from. */
  jumpHeight: number;

  /**
   * Moves it. Call it once for each step, with that step's `dt`.
   * @returns what stopped it, as `Character.move` does.
   */
  update(input: WalkerInput, dt: number): number;
  /** What it has besides the input's velocity: that of its platform, its jump and its fall, in m/s. */
  getVelocity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out>;
  /** Throws it with this velocity, as a jump pad or a blast does. Zero ends a fall, after a teleport. */
  launch(velocity: Vec3): void;
  /** Destroys its character. A second call does nothing. */
  destroy(): void;
}
