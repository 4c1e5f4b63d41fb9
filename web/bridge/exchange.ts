// Checked writes to the wasm heap, and reads from it. Every `at` is an index of a 4-byte word.
import type { Heap } from "../runtime/index.js";
import type { Filled, Pose, Quat, Vec3 } from "../types/math.js";
import {
  checkBlock,
  checkInteger,
  checkList,
  checkMemory,
  checkOut,
  enterArgument,
  FINITE,
  isObject,
  isSettingUp,
  leaveArgument,
  refuseComponents,
} from "./checks.js";
import { At, Call, type Core, InBlockSet, InTransform, Limit } from "./layout.js";

/**
 * Adding this and taking it off again turns -0, and all that is under 1e-20, into 0. The core would be
 * slowed a hundredfold by denormal floats, and could not invert them. As an enum it is written in where it is used.
 */
export enum Snap {
  by = 2 ** -14,
}

/** How far from 1 rounding to floats takes the square of a unit length. */
enum UnitError {
  vector = 2e-7,
  quaternion = 4e-7,
}

/**
 * The x, y, z and w that were last loaded, with NaN for one that is no number. Bundlers make a variable of this, which V8
 * checks anew at each use, so a call takes it once and passes it on.
 */
const PARTS = new Float64Array(4);

/**
 * V8 boxes the numbers that it reads at a place where it has seen many forms of object, or one that a spread made.
 * Descs have all sorts, so they are read here, apart from the vectors and rotations of every frame.
 */
function loadFromDesc(value: Partial<Quat>, parts: Float64Array): void {
  const { x, y, z, w } = isObject(value) ? value : ({} as Quat);
  parts[0] = typeof x === "number" ? x : Number.NaN;
  parts[1] = typeof y === "number" ? y : Number.NaN;
  parts[2] = typeof z === "number" ? z : Number.NaN;
  parts[3] = typeof w === "number" ? w : Number.NaN;
}

function loadVector(vector: Vec3, parts: Float64Array): void {
  if (isSettingUp || !isObject(vector)) {
    loadFromDesc(vector, parts);
    return;
  }
  const { x, y, z } = vector;
  parts[0] = typeof x === "number" ? x : Number.NaN;
  parts[1] = typeof y === "number" ? y : Number.NaN;
  parts[2] = typeof z === "number" ? z : Number.NaN;
}

function loadRotation(rotation: Quat, parts: Float64Array): void {
  if (isSettingUp || !isObject(rotation)) {
    loadFromDesc(rotation, parts);
    return;
  }
  const { x, y, z, w } = rotation;
  parts[0] = typeof x === "number" ? x : Number.NaN;
  parts[1] = typeof y === "number" ? y : Number.NaN;
  parts[2] = typeof z === "number" ? z : Number.NaN;
  parts[3] = typeof w === "number" ? w : Number.NaN;
}

/** One wasm instance, as the objects of the API see it. */
export class Exchange {
  // Declared, so that they never start as undefined, which would cost every read a test.
  declare readonly core: Core;
  declare readonly heap: Heap;
  /** Where `At` counts from. */
  readonly base: number;
  /** The exchange as the core starts it. */
  private readonly defaults: Int32Array;
  /** Words put aside while user code runs, which may call the API and so overwrite them. */
  stack = new Int32Array(256);
  /** The stack's first free word. Whoever raises it restores it, also after an exception. */
  top = 0;
  /** Geometry that descs made for themselves in the calls under way, each with a count to give up. */
  readonly owned: number[] = [];
  /** By length. */
  private readonly views = new Map<number, Float32Array>();
  /** The view of the whole heap that they were taken from. */
  declare private viewed: Float32Array;

  constructor(core: Core, heap: Heap) {
    this.core = core;
    this.heap = heap;
    this.viewed = heap.f32;
    this.base = core[Call.locateExchange]() >> 2;
    this.defaults = heap.i32.slice(this.base, this.base + At.words);
  }

  /** Gives every kind of settings its defaults. */
  resetSettings(): void {
    this.heap.i32.set(this.defaults, this.base);
  }

  /** Lets the heap be collected, though the game may hold on to destroyed objects. */
  release(): void {
    Object.assign(this, { core: undefined, heap: undefined, viewed: undefined });
    this.views.clear();
  }

  /** Returns where on the stack the words went. */
  save(from: number, count: number): number {
    const start = this.top;
    if (start + count > this.stack.length) {
      const larger = new Int32Array(2 * (start + count));
      larger.set(this.stack);
      this.stack = larger;
    }
    const { stack } = this;
    const { i32 } = this.heap;
    for (let index = 0; index < count; index++) stack[start + index] = i32[from + index];
    this.top += count;
    return start;
  }

  restore(start: number, to: number, count: number): void {
    const { stack } = this;
    const { i32 } = this.heap;
    for (let index = 0; index < count; index++) i32[to + index] = stack[start + index];
  }

  /** Room for bulk data, until `closeTransfer`. The heap may grow. */
  openTransfer(bytes: number): number {
    return checkMemory(bytes < 2 ** 31 ? this.core[Call.openStage](bytes) : -1) >> 2;
  }

  closeTransfer(): void {
    this.core[Call.closeStage]();
  }

  /** A part of the heap, to copy from in one go. It is kept, since a new one for each copy would be garbage. */
  view(at: number, length: number): Float32Array {
    const { f32 } = this.heap;
    if (this.viewed !== f32) this.views.clear();
    this.viewed = f32;
    let view = this.views.get(length);
    if (view?.byteOffset !== at * 4) {
      view = f32.subarray(at, at + length);
      this.views.set(length, view);
    }
    return view;
  }

  /** The first word of the items that the last call counted. */
  list(): number {
    return this.heap.i32[this.base + At.list] >> 2;
  }

  // The writes below go to the exchange: their `at` is one of `At`.

  putInteger(at: number, value: number): void {
    this.heap.i32[this.base + at] = value;
  }

  putFloat(at: number, value: number): void {
    this.heap.f32[this.base + at] = value + Snap.by - Snap.by;
  }

  putVector(at: number, name: string, vector: Vec3, max: number, min = -max): void {
    const parts = PARTS;
    loadVector(vector, parts);
    const x = parts[0];
    const y = parts[1];
    const z = parts[2];
    if (!(x >= min && x <= max && y >= min && y <= max && z >= min && z <= max))
      refuseComponents(name, vector, "xyz", min, max);
    const { f32 } = this.heap;
    const to = this.base + at;
    f32[to] = x + Snap.by - Snap.by;
    f32[to + 1] = y + Snap.by - Snap.by;
    f32[to + 2] = z + Snap.by - Snap.by;
  }

  putPoint(at: number, name: string, point: Vec3): void {
    this.putVector(at, name, point, Limit.coordinate, -Limit.coordinate);
  }

  /** A force, a velocity or the like. */
  putQuantity(at: number, name: string, quantity: Vec3): void {
    this.putVector(at, name, quantity, Limit.magnitude, -Limit.magnitude);
  }

  /** At unit length, from any finite length but zero. */
  putDirection(at: number, name: string, direction: Vec3): void {
    const parts = PARTS;
    loadVector(direction, parts);
    parts[3] = 0;
    if (!this.putUnit(at, parts, 3)) refuseComponents(name, direction, "xyz", -FINITE, FINITE);
  }

  /** The start and the direction of a cast. */
  putRay(origin: Vec3, direction: Vec3): void {
    if (isObject(origin) && isObject(direction) && this.putUnitRay(origin, direction)) return;
    this.putPoint(At.origin, "origin", origin);
    this.putDirection(At.direction, "direction", direction);
  }

  /** The usual ray, sound and of unit length already, in one call. Writes nothing of any other, and returns false. */
  private putUnitRay({ x, y, z }: Vec3, { x: dx, y: dy, z: dz }: Vec3): boolean {
    if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number") return false;
    if (typeof dx !== "number" || typeof dy !== "number" || typeof dz !== "number") return false;
    const isNear = x * x + y * y + z * z < Limit.coordinate ** 2;
    if (!(isNear && Math.abs(dx * dx + dy * dy + dz * dz - 1) < UnitError.vector)) return false;
    const { f32 } = this.heap;
    let to = this.base + At.origin;
    f32[to] = x + Snap.by - Snap.by;
    f32[to + 1] = y + Snap.by - Snap.by;
    f32[to + 2] = z + Snap.by - Snap.by;
    to = this.base + At.direction;
    f32[to] = dx + Snap.by - Snap.by;
    f32[to + 1] = dy + Snap.by - Snap.by;
    f32[to + 2] = dz + Snap.by - Snap.by;
    return true;
  }

  /** At unit length, from any finite length but zero. */
  putRotation(at: number, name: string, rotation: Quat): void {
    const parts = PARTS;
    loadRotation(rotation, parts);
    if (!this.putUnit(at, parts, 4)) refuseComponents(name, rotation, "xyzw", -FINITE, FINITE);
  }

  /** Writes the first `count` of `parts` at unit length. False if they are all zero, or one is not finite. */
  private putUnit(at: number, parts: Float64Array, count: number): boolean {
    let x = parts[0];
    let y = parts[1];
    let z = parts[2];
    let w = parts[3];
    let squared = x * x + y * y + z * z + w * w;
    if (!(squared > 1e-200 && squared < 1e200)) {
      const largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z), Math.abs(w));
      x /= largest;
      y /= largest;
      z /= largest;
      w /= largest;
      squared = x * x + y * y + z * z + w * w;
      if (!(squared > 0)) return false;
    }
    // One that is of unit length as floats go is kept bit for bit, so that a pose can be read and set back, and a cast
    // need not wait for the root and the division.
    const scale =
      Math.abs(squared - 1) < (count === 4 ? UnitError.quaternion : UnitError.vector)
        ? 1
        : 1 / Math.sqrt(squared);
    const { f32 } = this.heap;
    const to = this.base + at;
    f32[to] = x * scale + Snap.by - Snap.by;
    f32[to + 1] = y * scale + Snap.by - Snap.by;
    f32[to + 2] = z * scale + Snap.by - Snap.by;
    if (count === 4) f32[to + 3] = w * scale + Snap.by - Snap.by;
    return true;
  }

  /** Leaves what is there for each part that is undefined. */
  putPose(
    at: number,
    prefix: string,
    position: Vec3 | undefined,
    rotation: Quat | undefined,
    reach: number,
  ): void {
    if (position !== undefined)
      this.putVector(at + InTransform.position, `${prefix}position`, position, reach);
    if (rotation !== undefined) this.putRotation(at + InTransform.rotation, `${prefix}rotation`, rotation);
  }

  putCell(at: number, name: string, cell: Vec3, min: number, max: number): void {
    if (isObject(cell)) {
      const { x, y, z } = cell;
      const isWhole = Number.isInteger(x) && Number.isInteger(y) && Number.isInteger(z);
      if (isWhole && Math.min(x, y, z) >= min && Math.max(x, y, z) <= max) {
        const { i32 } = this.heap;
        const to = this.base + at;
        i32[to] = x;
        i32[to + 1] = y;
        i32[to + 2] = z;
        return;
      }
    }
    refuseComponents(name, cell, "xyz", min, max, checkInteger);
  }

  /** A set of block types at `at`, and whether there is one at `flagAt`. */
  putBlocks(flagAt: number, at: number, name: string, blocks: readonly number[] | undefined): void {
    this.putInteger(flagAt, +(blocks !== undefined));
    if (blocks === undefined) return;
    const { i32 } = this.heap;
    const to = this.base + at;
    for (let word = 0; word < InBlockSet.words; word++) i32[to + word] = 0;
    for (let index = 0, count = checkList(name, blocks).length; index < count; index++) {
      enterArgument(name, index);
      const block = checkBlock("", blocks[index]);
      i32[to + (block >> 5)] |= 1 << block;
    }
    leaveArgument();
  }

  // The reads below are from anywhere in the heap.

  // Each branch loads for itself: a number that both used would be boxed for the literal's sake in either.

  vector<Out extends Vec3 = Vec3>(at: number, out?: Out): Filled<Out> {
    const { f32 } = this.heap;
    const vector = checkOut(out);
    if (!vector) return { x: f32[at], y: f32[at + 1], z: f32[at + 2] } as Out;
    vector.x = f32[at];
    vector.y = f32[at + 1];
    vector.z = f32[at + 2];
    return vector;
  }

  rotation<Out extends Quat = Quat>(at: number, out?: Out): Filled<Out> {
    const { f32 } = this.heap;
    const rotation = checkOut(out);
    if (!rotation) return { x: f32[at], y: f32[at + 1], z: f32[at + 2], w: f32[at + 3] } as Out;
    rotation.x = f32[at];
    rotation.y = f32[at + 1];
    rotation.z = f32[at + 2];
    rotation.w = f32[at + 3];
    return rotation;
  }

  /** The vector that the last call left in the exchange. */
  result<Out extends Vec3 = Vec3>(out?: Out, at = At.vector): Filled<Out> {
    return this.vector(this.base + at, out);
  }

  /** The number that the last call left in the exchange. */
  number(): number {
    return this.heap.f32[this.base + At.number];
  }

  /** The transform at `at`. */
  pose<Out extends Required<Pose> = Required<Pose>>(at: number, out?: Out): Filled<Out> {
    const position = this.vector(at + InTransform.position, checkOut(out)?.position);
    const rotation = this.rotation(at + InTransform.rotation, out?.rotation);
    if (!out) return { position, rotation } as Out;
    out.position = position;
    out.rotation = rotation;
    return out;
  }

  /** A vector that was set by hand, times `factor`, as it was written. */
  setting<Out extends Vec3 = Vec3>(at: number, out?: Out, factor = 1): Filled<Out> {
    const vector = checkOut(out) ?? ({ x: 0, y: 0, z: 0 } as Out);
    const { f32 } = this.heap;
    for (let axis = 0; axis < 3; axis++) {
      DECIMALS[axis] = f32[at + axis] * factor;
      shorten(axis);
    }
    vector.x = DECIMALS[0];
    vector.y = DECIMALS[1];
    vector.z = DECIMALS[2];
    return vector;
  }
}

/** Numbers on their way through `shorten`, which as arguments and results might be boxed. */
const DECIMALS = new Float64Array(3);

function shorten(index: number): void {
  const float = DECIMALS[index];
  for (let scale = 1; scale < 1e13; scale *= 10) {
    DECIMALS[index] = Math.round(float * scale) / scale;
    if (Math.fround(DECIMALS[index]) === float) return;
  }
  DECIMALS[index] = float;
}

/** The shortest decimal that gives this float: 0.6, and not 0.6000000238. */
export function asWritten(float: number): number {
  DECIMALS[0] = float;
  shorten(0);
  return DECIMALS[0];
}
