import type { CapsuleGeometry, Quat, SphereGeometry, Vec3 } from "../index.js";
import type { OutRotation, OutVector } from "./interfaces.js";

export const DEGREE = Math.PI / 180;
export const DEGREES_PER_RADIAN = 180 / Math.PI;

/**
 * The engine keeps transforms in 32-bit matrices, so a scale or position that nobody touched comes back
 * changed by up to about this share.
 */
const ROUNDING = 2e-6;

// These are classes so that their fields hold unboxed numbers, whatever a game stores in its own {x, y, z}.
// The fields start as NaN because V8 lays out a field that starts as a small integer anew at its first fraction,
// and code that has met those several layouts boxes every number that it stores.

export class Vector implements Vec3 {
  x = Number.NaN;
  y = Number.NaN;
  z = Number.NaN;

  constructor() {
    this.set(0, 0, 0);
  }

  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  copy(from: Vec3): this {
    this.x = from.x;
    this.y = from.y;
    this.z = from.z;
    return this;
  }

  /** Adds `other` times a factor. */
  add(other: Vec3, factor: number): this {
    this.x += other.x * factor;
    this.y += other.y * factor;
    this.z += other.z * factor;
    return this;
  }

  scale(factor: number): this {
    this.x *= factor;
    this.y *= factor;
    this.z *= factor;
    return this;
  }

  rotate({ x, y, z, w }: Quat): this {
    const twiceX = 2 * (y * this.z - z * this.y);
    const twiceY = 2 * (z * this.x - x * this.z);
    const twiceZ = 2 * (x * this.y - y * this.x);
    this.x += w * twiceX + y * twiceZ - z * twiceY;
    this.y += w * twiceY + z * twiceX - x * twiceZ;
    this.z += w * twiceZ + x * twiceY - y * twiceX;
    return this;
  }

  equals(other: Vec3): boolean {
    return this.x === other.x && this.y === other.y && this.z === other.z;
  }

  isWithin(length: number): boolean {
    return this.x * this.x + this.y * this.y + this.z * this.z <= length * length;
  }

  /** Equal but for the engine's rounding. */
  isNear({ x, y, z }: Vec3): boolean {
    const error = Math.abs(this.x - x) + Math.abs(this.y - y) + Math.abs(this.z - z);
    return error <= ROUNDING * (Math.abs(this.x) + Math.abs(this.y) + Math.abs(this.z));
  }

  /** Leaves an equal vector alone, since filling an entity's marks its whole subtree as moved. */
  fill<Out extends OutVector>(out: Out): Out {
    if (this.equals(out)) return out;
    if (out.copyFrom) out.copyFrom(this);
    else out.set(this.x, this.y, this.z);
    return out;
  }
}

export class Rotation implements Quat {
  x = Number.NaN;
  y = Number.NaN;
  z = Number.NaN;
  w = Number.NaN;

  constructor() {
    this.set(0, 0, 0, 1);
  }

  set(x: number, y: number, z: number, w: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
    return this;
  }

  copy(from: Quat): this {
    this.x = from.x;
    this.y = from.y;
    this.z = from.z;
    this.w = from.w;
    return this;
  }

  /** Becomes `this * other`, which turns by `other` first. */
  multiply(other: Quat): this {
    const { x, y, z, w } = this;
    this.x = w * other.x + x * other.w + y * other.z - z * other.y;
    this.y = w * other.y + y * other.w + z * other.x - x * other.z;
    this.z = w * other.z + z * other.w + x * other.y - y * other.x;
    this.w = w * other.w - x * other.x - y * other.y - z * other.z;
    return this;
  }

  invert(): this {
    this.w = -this.w;
    return this;
  }

  /** About z by `roll`, then x by `pitch`, then y by `yaw`, in radians. */
  setYawPitchRoll(yaw: number, pitch: number, roll: number): this {
    return this.set(0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2))
      .multiply(factor.set(Math.sin(pitch / 2), 0, 0, Math.cos(pitch / 2)))
      .multiply(factor.set(0, 0, Math.sin(roll / 2), Math.cos(roll / 2)));
  }

  /** The shortest turn that takes +x to `direction`, which is not zero. */
  setFromX({ x, y, z }: Vec3): this {
    const w = Math.hypot(x, y, z) + x;
    const length = Math.hypot(y, z, w);
    return length > 0 ? this.set(0, -z / length, y / length, w / length) : this.set(0, 1, 0, 0);
  }

  equals(other: Quat): boolean {
    return this.x === other.x && this.y === other.y && this.z === other.z && this.w === other.w;
  }

  fill(out: OutRotation): void {
    if (this.equals(out)) return;
    if (out.copyFrom) out.copyFrom(this);
    else out.set(this.x, this.y, this.z, this.w);
  }
}

export class Sphere implements SphereGeometry {
  readonly type = "sphere";
  radius = Number.NaN;
}

export class Capsule implements CapsuleGeometry {
  readonly type = "capsule";
  radius = Number.NaN;
  height = Number.NaN;
}

const factor = new Rotation();

export const ZERO: Readonly<Vector> = new Vector();
export const ONE: Readonly<Vector> = new Vector().set(1, 1, 1);
export const IDENTITY: Readonly<Rotation> = new Rotation();

/** The turns that lay a Scree capsule, which is along y, along x, y and z. */
export const CAPSULE_AXES: readonly Quat[] = [
  new Rotation().set(0, 0, -Math.SQRT1_2, Math.SQRT1_2),
  IDENTITY,
  new Rotation().set(Math.SQRT1_2, 0, 0, Math.SQRT1_2),
];
