// The little arithmetic that ragdolls need. It uses no trigonometry of `Math`, whose last bit differs by browser.
import type { Quat, Vec3 } from "../index.js";

export const IDENTITY: Quat = { x: 0, y: 0, z: 0, w: 1 };
export const ZERO: Vec3 = { x: 0, y: 0, z: 0 };

/** Of a position on each axis, in m, as for a collider's. */
export const MAX_COORDINATE = 1e7;

export const vec = (x: number, y: number, z: number): Vec3 => ({ x, y, z });

/** `a + factor * b`. */
export const along = (a: Vec3, b: Vec3, factor = 1): Vec3 =>
  vec(a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z);

export const dot = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const length = (a: Vec3): number => Math.sqrt(dot(a, a));
export const distance = (a: Vec3, b: Vec3): number => length(along(a, b, -1));

const cross = (a: Vec3, b: Vec3): Vec3 =>
  vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);

/** By a rotation of any length but zero. */
export function rotate(rotation: Quat, vector: Vec3): Vec3 {
  const twice = along(ZERO, cross(rotation, vector), 2 / (dot(rotation, rotation) + rotation.w * rotation.w));
  return along(along(vector, twice, rotation.w), cross(rotation, twice));
}

export const inverse = ({ x, y, z, w }: Quat): Quat => ({ x, y, z, w: -w });

/** The rotation `q`, then `p`. */
export function compose(p: Quat, q: Quat): Quat {
  // With no spread, whose form of object would have V8 box the numbers of every rotation that a query reads.
  const { x, y, z } = along(along(cross(p, q), q, p.w), p, q.w);
  return { x, y, z, w: p.w * q.w - dot(p, q) };
}

/** A rotation, not of unit length, that lays the y axis along `direction` or against it. */
export function layAlong(direction: Vec3): Quat {
  const sign = direction.y < 0 ? -1 : 1;
  return { x: sign * direction.z, y: 0, z: -sign * direction.x, w: length(direction) + sign * direction.y };
}
