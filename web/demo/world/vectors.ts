import type { Quat, Vec3 } from "scree-physics";

export const ZERO: Readonly<Vec3> = { x: 0, y: 0, z: 0 };

export const along = (from: Vec3, direction: Vec3, distance: number): Vec3 => ({
  x: from.x + direction.x * distance,
  y: from.y + direction.y * distance,
  z: from.z + direction.z * distance,
});

/** The cell that holds a point, which is in cells. */
export const cellAt = ({ x, y, z }: Vec3): Vec3 => ({ x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) });

/** A point moved by the same amount along each axis. */
export const plus = ({ x, y, z }: Vec3, amount: number): Vec3 => ({
  x: x + amount,
  y: y + amount,
  z: z + amount,
});

/** A turn about y, in radians. */
export const yawed = (angle: number): Quat => ({
  x: 0,
  y: Math.sin(angle / 2),
  z: 0,
  w: Math.cos(angle / 2),
});

/** The turn about y at which a body's -z points. */
export const yawOf = ({ x, y, z, w }: Quat): number =>
  Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y));
