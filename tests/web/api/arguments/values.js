// Good and bad values for arguments, and the ways to combine them.
import { vec } from "../support.js";

/** How an error shows a value. */
function shown(value) {
  if (typeof value === "string") return `"${value}"`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  if ("length" in value) return `${value.constructor.name}(${value.length})`;
  return `{${Object.entries(value)
    .map(([key, member]) => `${key}: ${shown(member)}`)
    .join(", ")}}`;
}

/** A bad value whose error has another `ending` than "got" and the whole value. */
export const ending = (value, text) => ({ value, ending: text });
const toBad = (value) =>
  value?.ending ? [value.value, undefined, value.ending] : [value, undefined, `, got ${shown(value)}`];
export const valuesOf = ({ bad }) => bad.map(([value]) => value);

/**
 * An argument has a `good` value and `bad` ones, as `[value, part, ending]`. The error must name `part` if there is
 * one, else the argument, and end in `ending`, which gives the offending value or the cause. A value that is a
 * function of the fixture is `lazy`.
 */
export const argument = (good, bad) => ({ good, bad: bad.map(toBad) });
export const lazy = (get) => Object.assign(get, { lazy: true });
export const optional = ({ good, bad }) => ({ good, bad: bad.filter(([value]) => value !== undefined) });
export const nullable = ({ good, bad }) => ({ good, bad: bad.filter(([value]) => value !== null) });

export const NOT_NUMBERS = [undefined, null, "1", true, {}, [1], 1n, Symbol("number"), Number.NaN, -Infinity];
export const NOT_OBJECTS = [undefined, null, 5, "text", true];
export const ARRAYS = [[], [true, false, true], [1, 2, 3], new Float32Array(3)];

/** A vector as some maths libraries have it: an array that also has x, y and z. */
export function arrayVector(Base, x = 0, y = 0, z = 0) {
  class Vector extends Base {}
  for (const [index, key] of [..."xyzw"].entries()) {
    Object.defineProperty(Vector.prototype, key, {
      get() {
        return this[index];
      },
      set(value) {
        this[index] = value;
      },
    });
  }
  return Vector.of(x, y, z, 0);
}

export const signed = argument(0.5, [...NOT_NUMBERS, Infinity, 1e300, -1e300]);
export const maximum = argument(Infinity, [...NOT_NUMBERS, -1]);
export const amount = argument(0.5, [...NOT_NUMBERS, Infinity, 1e300, -1, -1e-50]);
export const positive = argument(0.5, [...valuesOf(amount), 0]);
export const whole = (good, ...beyond) => argument(good, [...NOT_NUMBERS, Infinity, 0.5, ...beyond]);
export const layer = whole(3, -1, 32);
export const mask = whole(-1, 2 ** 32, -(2 ** 31) - 1);
export const block = whole(1, -1, 256);
export const coordinate = whole(1, 2 ** 21 + 2, -(2 ** 20) - 1);
export const flag = argument(true, [undefined, null, 0, 1, "true", {}]);
export const choice = (good) => argument(good, [undefined, null, 0, "", "Other", "constructor", {}]);
export const callback = argument(() => true, [undefined, null, 5, "text", {}]);
export const out = argument(undefined, [5, "text", true, ...ARRAYS]);
export const outList = argument(undefined, [5, "text", {}, new Float32Array(3)]);
export const outHits = {
  good: undefined,
  bad: [...outList.bad, ...out.bad.map(([value, , end]) => [[{}, value], "out[1]", end])],
};
export const typed = (Type, length) =>
  argument(new Type(length), [
    ...NOT_OBJECTS,
    Array(length).fill(0),
    new Float64Array(length),
    new Type(length - 1),
  ]);

export function record(members) {
  const goodOf = (fixture) =>
    Object.fromEntries(Object.entries(members).map(([key, { good }]) => [key, resolve(good, fixture)]));
  const withBadMember = Object.entries(members).flatMap(([key, { bad }]) =>
    bad.map(([value, part, end]) => [
      lazy((fixture) => ({ ...goodOf(fixture), [key]: resolve(value, fixture) })),
      part ?? key,
      end,
    ]),
  );
  const notRecords = [...NOT_OBJECTS, ...ARRAYS, arrayVector(Array)];
  return { good: lazy(goodOf), bad: [...notRecords.map(toBad), ...withBadMember] };
}
export const options = (members) =>
  Object.fromEntries(Object.entries(members).map(([key, member]) => [key, optional(member)]));
/** With a `name`, the error must say which item is bad. */
export const list = ({ good, bad }, name) => ({
  good: lazy((fixture) => [resolve(good, fixture)]),
  bad: [
    ...[...NOT_OBJECTS, {}].map(toBad),
    ...bad.map(([value, part, end]) => [
      lazy((fixture) => [resolve(good, fixture), resolve(value, fixture)]),
      name ? `${name}[1]${part ? `.${part}` : ""}` : part,
      end,
    ]),
  ],
});
export const also = ({ good, bad }, ...more) => ({ good, bad: [...bad, ...more.map(toBad)] });

/** The error must name the vector, and not only its component. */
export function components(keys, component) {
  const good = Object.fromEntries([...keys].map((key) => [key, component.good]));
  const withBadComponent = [...keys].flatMap((key) =>
    component.bad.map(([value, , end]) => ending({ ...good, [key]: value }, end)),
  );
  return argument(good, [...NOT_OBJECTS, ...ARRAYS, ...withBadComponent]);
}
const finite = argument(0.5, [...NOT_NUMBERS, Infinity]);
export const vector = components("xyz", signed);
export const extents = components("xyz", amount);
export const cell = components("xyz", coordinate);
export const direction = also(components("xyz", finite), ending(vec(), ", got (0, 0, 0)"));
export const rotation = also(components("xyzw", finite), ending({ ...vec(), w: 0 }, ", got (0, 0, 0, 0)"));
export const locks = argument({ x: true }, [undefined, null, 5, "x", ...ARRAYS, ending({ y: 1 }, ", got 1")]);
export const pose = record({ position: vector, rotation: optional(rotation) });
/** A build may rename the class. */
const SHAPE_SHOWN = /, got an object \(\w+\)$/;
export const collider = (pick) =>
  argument(lazy(pick), [
    ...NOT_OBJECTS,
    {},
    ending(
      lazy((f) => f.shape),
      SHAPE_SHOWN,
    ),
    ending(
      lazy((f) => f.foreign),
      " is a collider of another scene",
    ),
    ending(
      lazy((f) => f.gone),
      " is a destroyed collider",
    ),
  ]);

/** Good as the first of `variants`, and bad as any. */
export const anyOf = (variants) => ({ good: variants[0].good, bad: variants.flatMap(({ bad }) => bad) });

const READ = "read";
export const reads = (...names) => Object.fromEntries(names.map((name) => [name, READ]));
export const getters = (...names) => Object.fromEntries(names.map((name) => [name, { out }]));
export const properties = (settings) =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, { set: value }]));
/** Members that a destroyed object still answers. */
const KEPT = "kept";
export const kept = (...names) =>
  Object.fromEntries(["destroyed", "destroy", ...names].map((name) => [name, KEPT]));

export const isKept = (entry) => entry === KEPT;
export const isReadOnly = (entry) => entry === READ;

export function resolve(value, fixture) {
  return value?.lazy ? value(fixture) : value;
}
