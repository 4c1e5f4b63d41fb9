// A value set outside a scene reaches Scree only when its collider is enabled. These refuse a bad one at
// the setter, under the name that the game used.
import type { Quat, Vec3 } from "../index.js";

/** Scree takes no finite value above this. PhysX users write `Number.MAX_VALUE` for "no limit". */
const LARGEST = 1e18;

function refuse(name: string, rule: string, value: unknown): never {
  throw new RangeError(`ScreePhysics: ${name} must be ${rule}, not ${value}`);
}

export function finite(name: string, value: number): number {
  return Number.isFinite(value) ? value : refuse(name, "a finite number", value);
}

export function notNegative(name: string, value: number): number {
  return finite(name, value) >= 0 ? value : refuse(name, "at least 0", value);
}

/** An upper limit, where anything vast means none. */
export function maximum(name: string, value: number): number {
  return value >= LARGEST ? Infinity : notNegative(name, value);
}

export function choice(name: string, value: number, count: number): number {
  const isValid = Number.isInteger(value) && value >= 0 && value < count;
  return isValid ? value : refuse(name, `a whole number from 0 to ${count - 1}`, value);
}

export function finiteVector(name: string, value: Vec3): Vec3 {
  if (Number.isFinite(value.x + value.y + value.z)) return value;
  return refuse(name, "finite", `(${value.x}, ${value.y}, ${value.z})`);
}

export function validRotation(name: string, value: Quat): Quat {
  const { x, y, z, w } = value;
  const square = x * x + y * y + z * z + w * w;
  if (square > 0 && square < Infinity) return value;
  return refuse(name, "a finite quaternion that is not zero", `(${x}, ${y}, ${z}, ${w})`);
}

export function isZero({ x, y, z }: Vec3): boolean {
  return x === 0 && y === 0 && z === 0;
}
