import type { Collider } from "./collider.js";

/** A moment of one scene, for `Scene.restore`. It holds memory in the engine until it is destroyed. */
export interface Snapshot {
  /** The size of its own copy of the scene. Geometry and voxels, which it shares, are not counted. */
  readonly byteLength: number;
  /** Whether it, or its scene, was destroyed. */
  readonly destroyed: boolean;
  /** Frees its memory. A second call does nothing. */
  destroy(): void;
}

/** What `Scene.save` keeps of the game's own. */
export interface SaveOptions {
  /**
   * Gives what to save for each `userData` that is not a string, a number or undefined. It must not change the
   * scene. Default: those are left out.
   */
  userData?: ((value: unknown) => string | number | undefined) | undefined;
}

/** How long `Scene.addState` lasts. */
export interface StateOptions {
  /** The numbers go when this collider is destroyed, and come back with it in a restore. Default: they stay. */
  owner?: Collider | undefined;
}
