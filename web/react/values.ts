// Props as React games write them: tuples for vectors, and new but equal objects in each render.
import { Euler, type Object3D } from "three";
import type { Vec3 } from "../index.js";
import type { PoseProps, Vector } from "./types.js";

const euler = new Euler();

export function toVec3(vector: Vector): Vec3 {
  return "x" in vector
    ? { x: vector.x, y: vector.y, z: vector.z }
    : { x: vector[0], y: vector[1], z: vector[2] };
}

const isPlain = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (Object(value) === value && Object.getPrototypeOf(value) === Object.prototype);

/**
 * A copy to compare later props with, since a game may change a vector and pass it again. Typed arrays, `userData`
 * and objects of classes other than three.js's vectors and rotations are not looked into.
 */
function remember(value: unknown): unknown {
  if (Object(value) !== value) return value;
  const { isVector3, isEuler, isQuaternion } = value as Record<string, unknown>;
  if (isVector3 || isEuler || isQuaternion) return [...(value as Iterable<unknown>)];
  if (!isPlain(value)) return value;
  return Object.entries(value).map(([key, part]) => [
    key,
    key === "userData" ? new Opaque(part) : remember(part),
  ]);
}

class Opaque {
  constructor(readonly value: unknown) {}
}

function areEqual(first: unknown, second: unknown): boolean {
  if (first instanceof Opaque && second instanceof Opaque) return Object.is(first.value, second.value);
  if (!Array.isArray(first) || !Array.isArray(second)) return Object.is(first, second);
  return first.length === second.length && first.every((part, index) => areEqual(part, second[index]));
}

/** Tells which values differ from when it was last shown them. At first all are taken to have been undefined. */
export class Changes {
  private readonly seen = new Map<string, unknown>();

  has(name: string, value: unknown): boolean {
    const copy = remember(value);
    if (areEqual(this.seen.get(name), copy)) return false;
    this.seen.set(name, copy);
    return true;
  }
}

export function setPosition(object: Object3D, { position = [0, 0, 0] }: PoseProps): void {
  object.position.copy(toVec3(position));
}

export function setRotation(object: Object3D, { rotation = [0, 0, 0], quaternion }: PoseProps): void {
  if (!quaternion) object.quaternion.setFromEuler("x" in rotation ? rotation : euler.set(...rotation));
  else if ("x" in quaternion) object.quaternion.copy(quaternion);
  else object.quaternion.set(...quaternion);
}

export function setScale(object: Object3D, { scale = 1 }: PoseProps): void {
  if (typeof scale === "number") object.scale.setScalar(scale);
  else object.scale.copy(toVec3(scale));
}
