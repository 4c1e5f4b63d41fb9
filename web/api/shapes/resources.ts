// Hulls, meshes and height fields, which the core keeps in one store and counts: a count for each handle, shape
// and snapshot that uses one.
import { checkInteger, checkNumber, failure, isObject, place, refuse } from "../../bridge/checks.js";
import { type Exchange, Snap } from "../../bridge/exchange.js";
import { Call, InGeometry, Limit } from "../../bridge/layout.js";
import type { BaseRecord, RecordKind } from "../../bridge/records.js";
import { checkRecord } from "../../bridge/shell.js";
import type { Vec3 } from "../../types/math.js";

/** The core divides by a scale. */
const MIN_SCALE = 1e-6;

/** What a user's handle, such as a `Mesh`, holds: one count of a resource. */
export class HandleRecord implements BaseRecord {
  constructor(
    readonly kind: RecordKind<HandleRecord>,
    readonly exchange: Exchange,
    /** In the store, or -1 once the handle is given up. */
    public resource: number,
  ) {}

  /** It ends with its engine. */
  get index(): number {
    return this.exchange.core ? this.resource : -1;
  }
}

export const handleKind = (noun: string): RecordKind<HandleRecord> => ({
  noun,
  remove(handle) {
    handle.exchange.core[Call.releaseGeometry](handle.resource);
    handle.resource = -1;
  },
});

/** Checks the member of a geometry that is a handle, and returns its resource. */
export function checkHandle(exchange: Exchange, kind: RecordKind<HandleRecord>, value: unknown): number {
  return checkRecord(kind.noun, value, kind, exchange).resource;
}

/** A record with a count of its own, for the resource of the geometry at `at` in the heap. */
export function retainAt(exchange: Exchange, at: number, kind: RecordKind<HandleRecord>): HandleRecord {
  const resource = exchange.heap.u32[at + InGeometry.kind] >>> 8;
  exchange.core[Call.retainGeometry](resource);
  return new HandleRecord(kind, exchange, resource);
}

/** Into the geometry at `at` in the heap, which has none yet. */
export function putResource(exchange: Exchange, at: number, resource: number): void {
  exchange.heap.u32[at + InGeometry.kind] |= resource << 8;
}

/**
 * As `putResource`, for one that a desc made for itself. Its first count lasts until `releaseOwned`, which the
 * public call runs however it ends, with the length that `exchange.owned` had when it began.
 */
export function putOwnResource(exchange: Exchange, at: number, resource: number): void {
  exchange.owned.push(resource);
  putResource(exchange, at, resource);
}

export function releaseOwned({ owned, core }: Exchange, length: number): void {
  while (owned.length > length) core[Call.releaseGeometry](owned.pop() as number);
}

/** Into the geometry at `at` in the heap. Undefined is 1 on each axis. */
export function putScale(exchange: Exchange, at: number, scale: Vec3 | undefined): void {
  const to = at + InGeometry.half;
  if (scale === undefined) exchange.heap.f32.fill(1, to, to + 3);
  else exchange.putVector(to - exchange.base, "scale", scale, Limit.size);
  for (let axis = 0; axis < 3; axis++) {
    const part = exchange.heap.f32[to + axis];
    if (Math.abs(part) < Math.fround(MIN_SCALE))
      refuse(`scale.${"xyz"[axis]}`, `at least ${MIN_SCALE} in size, of either sign`, part, true);
  }
}

/** Checks that `values` has a length, of `min` to `max` groups of `stride` items, and returns that of groups. */
export function checkGroups(
  name: string,
  values: ArrayLike<number>,
  stride: number,
  min: number,
  max: number,
): number {
  if (!isObject(values) || typeof values.length !== "number") refuse(name, "an array of numbers", values);
  const { length } = values;
  // Asked first, since the name would be garbage.
  if (!(length >= min * stride && length <= max * stride))
    checkInteger(`${name}.length`, length, min * stride, max * stride);
  if (length % stride !== 0) refuse(`${name}.length`, `a multiple of ${stride}`, length, true);
  return length / stride;
}

/** Copies the first `count` of `values` to `to` in the heap, each of which must be within `max` of zero. */
export function putFloats(
  exchange: Exchange,
  to: number,
  name: string,
  values: ArrayLike<number>,
  count: number,
  max: number,
): void {
  const { f32 } = exchange.heap;
  for (let index = 0; index < count; index++) {
    const value = values[index];
    if (!(typeof value === "number" && value >= -max && value <= max))
      checkNumber(`${name}[${index}]`, value, -max, max);
    f32[to + index] = value + Snap.by - Snap.by;
  }
}

/** Refuses the geometry at `at` in the heap, which is in the exchange, if its scale makes it too large. */
export function checkScaledSize(exchange: Exchange, at: number): void {
  if (!exchange.core[Call.isValidGeometry](at - exchange.base))
    throw failure(`${place("scale")} makes the shape reach far past ${Limit.size} m`, RangeError);
}
