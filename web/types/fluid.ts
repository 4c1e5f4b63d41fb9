import type { Vec3 } from "./math.js";

/** It lifts a dynamic collider by the weight of what that displaces, at that volume's centre, and drags it. */
export interface Fluid {
  /** In kg/m³. Default 1000. */
  density?: number | undefined;
  /** How fast a collider that is wholly under takes on the fluid's velocity, in 1/s. 0 is none. Default 2. */
  drag?: number | undefined;
  /** The fluid's velocity in world space, in m/s. Default: zero. */
  flow?: Vec3 | undefined;
}

/** A fluid with every member. */
export interface FilledFluid {
  /** In kg/m³. */
  density: number;
  /** How fast a body that is wholly under takes on the flow, in 1/s. */
  drag: number;
  /** In m/s, along the world's axes. */
  flow: Vec3;
}
