// Every check of an argument. An error names the call, the argument and the value.
import { Limit } from "./layout.js";

let call = "";
let parent = "";
let item = -1;
/** Whether the call under way reads a desc, and so is none that a game makes every frame. */
export let isSettingUp = false;

export function beginSettingUp(): void {
  isSettingUp = true;
}

/** Names the public call that is under way, for the errors below. */
export function begin(name: string): void {
  call = name;
  isSettingUp = false;
  parent = "";
}

/**
 * Until `leaveArgument` or the next call, names are those of the members of the argument `name`, or of its item at
 * `index`, and "" is that argument or item itself. No string is built unless a check fails.
 */
export function enterArgument(name: string, index = -1): void {
  parent = name;
  item = index;
}

export function leaveArgument(): void {
  parent = "";
}

/** The full name of a member of the argument that was entered. */
export function place(name: string): string {
  return parent ? `${parent}${item < 0 ? "" : `[${item}]`}${name && "."}${name}` : name;
}

export function failure(message: string, kind: ErrorConstructor = Error): Error {
  return new kind(`${call}: ${message}`);
}

export function warn(message: string): void {
  console.warn(`scree-physics: ${call}: ${message}`);
}

function show(value: unknown, nested = false): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (!isObject(value)) return String(value);
  const kind = value.constructor?.name ?? "Object";
  if ("length" in value) return `${kind}(${show(value.length, true)})`;
  if (nested || kind !== "Object") return `an object (${kind})`;
  const members = Object.entries(value).slice(0, 6);
  return `{${members.map(([key, member]) => `${key}: ${show(member, true)}`).join(", ")}}`;
}

/** A value of the right type that is refused all the same gets a `RangeError`. */
export function refuse(name: string, wanted: string, value: unknown, hasRightType = false): never {
  throw failure(
    `${place(name)} must be ${wanted}, got ${show(value)}`,
    hasRightType ? RangeError : TypeError,
  );
}

/** The result of a call into the core, which is negative if memory ran out. */
export function checkMemory(result: number): number {
  if (result < 0) throw failure("out of memory");
  return result;
}

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function isArray(value: object): boolean {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

export function checkObject<T>(name: string, value: T): T & object {
  return isObject(value) && !isArray(value) ? value : refuse(name, "an object", value);
}

/** An object that may be a vector. In some maths libraries that is an array which also has x, y and z. */
export function checkVectorLike<T>(name: string, value: T, wanted = "an object"): T & object {
  if (isObject(value) && (!isArray(value) || Reflect.get(value, "x") !== undefined)) return value;
  return refuse(name, isObject(value) ? `${wanted} (with named members, not an array)` : wanted, value);
}

/** Null is accepted, so that the result of the last cast can be passed to the next. */
export function checkOut<T>(out: T | undefined, name = "out"): T | undefined {
  if (out === undefined || out === null) return undefined;
  // V8 inlines only the calls that have been made, and only so much code. This leaves it more for the caller.
  return typeof out === "object" && !isArray(out) ? out : checkVectorLike(name, out);
}

/** The list to fill: `out`, or a new one. */
export function checkOutList<T>(out: T[] | undefined): T[] {
  const list = out ?? [];
  checkList("out", list);
  return list;
}

/** Trims a list that was given as `out`. Setting its length would also give up its room. */
export function trimList(list: unknown[], length: number): void {
  while (list.length > length) list.pop();
}

export function checkFunction<T>(name: string, value: T): T {
  return typeof value === "function" ? value : refuse(name, "a function", value);
}

export function checkFlag(name: string, value: unknown): number {
  return typeof value === "boolean" ? +value : refuse(name, "true or false", value);
}

/** Returns the index of `value` among `choices`. */
export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): number {
  const index = choices.indexOf(value);
  return index < 0
    ? refuse(name, `one of "${choices.join('", "')}"`, value, typeof value === "string")
    : index;
}

function showBound(bound: number): string | number {
  if (bound % 1 !== 0) return +bound.toPrecision(7);
  return bound !== 0 && bound % 1e6 === 0 ? bound.toExponential() : bound;
}

function refuseNumber(
  name: string,
  value: unknown,
  kind: string,
  min: number,
  max: number,
  slip?: string,
): never {
  const range = max === FINITE ? `a finite ${kind}` : `a ${kind} from ${showBound(min)} to ${showBound(max)}`;
  refuse(name, slip ? `${range} (${slip})` : range, value, typeof value === "number");
}

/** The `max` of a number that has only to be finite. */
export const FINITE = Number.MAX_VALUE;

/** Names the usual mistake that gives this bad value, if there is one. */
export type Slip = (value: unknown) => string | undefined;

/** For an angle that is at most a turn. */
export const DEGREES: Slip = (value) =>
  typeof value === "number" && Math.abs(value) > 2 && Math.abs(value) <= 360
    ? "radians, not degrees"
    : undefined;

/** Infinity passes only as `max`. */
export function checkNumber(name: string, value: unknown, min: number, max: number, slip?: Slip): number {
  return typeof value === "number" && value >= min && value <= max
    ? value
    : refuseNumber(name, value, "number", min, max, slip?.(value));
}

export function checkInteger(name: string, value: unknown, min: number, max: number): number {
  return typeof value === "number" && Number.isInteger(value) && value >= min && value <= max
    ? value | 0
    : refuseNumber(name, value, "whole number", min, max);
}

export function checkLayer(name: string, value: unknown): number {
  return checkInteger(name, value, 0, Limit.layers - 1);
}

/** Signed or not, since JavaScript's bit operators give both. */
export function checkMask(name: string, value: unknown): number {
  return checkInteger(name, value, -(2 ** 31), 2 ** 32 - 1);
}

export function checkBlock(name: string, value: unknown): number {
  return checkInteger(name, value, 0, 255);
}

/** For the w of a rotation. */
const EULER_ANGLES: Slip = (w) =>
  w === undefined ? "a rotation is a quaternion, not Euler angles" : undefined;

/**
 * Throws for the first bad component of a vector or quaternion that a hot path has found fault with.
 * Those test in line, because a number that is passed to a function may have to be boxed.
 */
export function refuseComponents(
  name: string,
  value: unknown,
  keys: string,
  min: number,
  max: number,
  check = checkNumber,
): never {
  checkVectorLike(name, value, `{${[...keys].join(", ")}}`);
  const components = [...keys].map((key) => (value as Record<string, unknown>)[key]);
  for (const [index, component] of components.entries()) {
    check(`${name}.${keys[index]}`, component, min, max, index === 3 ? EULER_ANGLES : undefined);
  }
  throw failure(`${place(name)} must not be zero, got (${components.join(", ")})`, RangeError);
}

export function checkList<T>(name: string, value: readonly T[]): readonly T[] {
  return Array.isArray(value) ? value : refuse(name, "an array", value);
}

/** By tag, since an array from another realm, such as a frame, is no instance of this one's class. */
export function checkTypedArray<T extends ArrayLike<number> & { [Symbol.toStringTag]: string }>(
  name: string,
  value: T,
  type: T[typeof Symbol.toStringTag],
  length: number,
): T {
  const hasRightType = ArrayBuffer.isView(value) && value[Symbol.toStringTag] === type;
  return hasRightType && value.length >= length
    ? value
    : refuse(name, `a ${type} of at least ${length} items`, value, hasRightType);
}
