// Checks of the arguments that the rigs read themselves. The engine checks those that they hand on.
import type { Quat, Vec3 } from "../index.js";

function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}

/** A value of the right type that is refused all the same gets a `RangeError`. */
export function refuse(
  call: string,
  name: string,
  wanted: string,
  value: unknown,
  hasRightType = false,
): never {
  throw new (hasRightType ? RangeError : TypeError)(`${call}: ${name} must be ${wanted}, got ${show(value)}`);
}

export function checkObject(call: string, name: string, value: unknown): void {
  if (typeof value !== "object" || value === null) refuse(call, name, "an object", value);
}

export function checkNumber(call: string, name: string, value: unknown, min: number, max: number): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  return refuse(call, name, `a number from ${min} to ${max}`, value, typeof value === "number");
}

export function checkFlag(call: string, name: string, value: unknown): void {
  if (typeof value !== "boolean") refuse(call, name, "true or false", value);
}

export function checkVector(call: string, name: string, vector: Vec3, min: number, max: number): void {
  checkObject(call, name, vector);
  const { x, y, z } = vector;
  // Tested in line first, because a number that is passed to a function may have to be boxed.
  const areNumbers = typeof x === "number" && typeof y === "number" && typeof z === "number";
  if (areNumbers && Math.min(x, y, z) >= min && Math.max(x, y, z) <= max) return;
  for (const axis of ["x", "y", "z"] as const) checkNumber(call, `${name}.${axis}`, vector[axis], min, max);
}

export function checkRotation(call: string, name: string, rotation: Quat): void {
  checkVector(call, name, rotation, -1e100, 1e100);
  const { x, y, z } = rotation;
  const w = checkNumber(call, `${name}.w`, rotation.w, -1e100, 1e100);
  if (x * x + y * y + z * z + w * w === 0)
    refuse(call, name, "a quaternion that is not zero", rotation, true);
}

/** In s, as for a scene's step. */
export const MAX_STEP = 10;

const warned = new Set<string>();

/** Warns once of each key that is left over once a call has taken those that it knows. */
export function warnOfUnknownKeys(call: string, rest: object): void {
  for (const [key, value] of Object.entries(rest)) {
    const message = `scree-physics: ${call}: ${key} is ignored, as there is no such option.`;
    if (value !== undefined && !warned.has(message)) console.warn(message);
    warned.add(message);
  }
}
