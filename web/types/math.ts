/** A vector or a point, read by property, so that any engine's vector class passes as it is. */
export interface Vec3 {
  /** The component along x. */
  x: number;
  /** The component along y, which is up under the default gravity. */
  y: number;
  /** The component along z. */
  z: number;
}

/** A rotation. One that is passed in is normalised, and must not be zero. */
export interface Quat {
  /** The axis's x, times the sine of half the angle. */
  x: number;
  /** The axis's y, times the sine of half the angle. */
  y: number;
  /** The axis's z, times the sine of half the angle. */
  z: number;
  /** The cosine of half the angle. */
  w: number;
}

/** A place and an orientation. */
export interface Pose {
  /** In metres. */
  position: Vec3;
  /** Default: no rotation. */
  rotation?: Quat | undefined;
}

/** A choice among the world's axes. One that is left out is not chosen. */
export interface Axes {
  /** Whether the x axis is chosen. */
  x?: boolean | undefined;
  /** Whether the y axis is chosen. */
  y?: boolean | undefined;
  /** Whether the z axis is chosen. */
  z?: boolean | undefined;
}

/**
 * What a getter returns: the type of its `out`, or the plain type if it is given none. It is `Out` itself, written
 * so that TypeScript infers it from the argument alone, and never from where the result goes.
 */
export type Filled<Out> = [Out][Out extends unknown ? 0 : never];
