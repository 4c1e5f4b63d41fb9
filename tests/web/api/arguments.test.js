import { runInNewContext } from "node:vm";
import { createPhysics } from "scree-physics";
import { describe, expect, test } from "vitest";
import { makeFixture, TABLE } from "./argument-table.js";
import { arrayVector, isKept, isReadOnly, resolve } from "./arguments/values.js";
import { INTERFACES } from "./interfaces.js";
import { addDynamic, addGrid, addGround, sharedEngine, sphere, vec, X, Y } from "./support.js";

const makeScene = sharedEngine();

const MEMBERS = Object.entries(TABLE).flatMap(([owner, [target, members]]) =>
  Object.entries(members).map(([name, entry]) => ({
    title: `${owner}.${name}`,
    target: entry.on ?? target,
    name,
    entry,
  })),
);

const isSetter = (entry) => entry.set !== undefined;
const argumentsOf = ({ name, entry }) =>
  isSetter(entry)
    ? [[name, entry.set]]
    : isReadOnly(entry)
      ? []
      : Object.entries(entry).filter(([key]) => key !== "on");

/** Calls, sets or reads a member with good arguments, but for `replaced` at `position`. */
function use(member, fixture, position, replaced) {
  const { target, name, entry } = member;
  const values = argumentsOf(member).map(([, { good }], index) =>
    resolve(index === position ? replaced : good, fixture),
  );
  if (isReadOnly(entry)) return fixture[target][name];
  if (isSetter(entry)) return Object.assign(fixture[target], { [name]: values[0] });
  return fixture[target][name](...values);
}

/** What every property that can be set reads as. `stateHash` leaves out those that no step depends on. */
const settingsOf = (fixture) =>
  MEMBERS.filter(({ entry }) => isSetter(entry)).map(
    ({ title, target, name }) => `${title}=${fixture[target][name]}`,
  );

const literal = (text) => text.replace(/[^\w ]/g, "\\$&");

async function errorOf(act) {
  try {
    await act();
  } catch (error) {
    return error;
  }
}

test("the table has every member of every interface with methods", () => {
  // A contact exists only within a listener, so it has its own test below.
  const declared = Object.fromEntries(
    Object.entries(INTERFACES)
      .filter(([name, { hasMethods }]) => hasMethods && name !== "Contact")
      .map(([name, { members }]) => [name, members]),
  );
  const tabled = Object.entries(TABLE).map(([name, [, members]]) => [name, Object.keys(members).sort()]);
  expect(Object.fromEntries(tabled)).toEqual(declared);
});

describe("a bad argument is refused by name, and changes nothing, in", () => {
  test.each(MEMBERS.filter(({ entry }) => !isKept(entry)))("$title", async (member) => {
    const fixture = makeFixture(makeScene.physics);
    const state = () =>
      `${fixture.scene.stateHash()} ${fixture.physics.allocatedBytes} ${settingsOf(fixture)}`;
    const before = state();
    for (const [position, [argument, { bad }]] of argumentsOf(member).entries()) {
      for (const [index, [value, part = argument, ending]] of bad.entries()) {
        const error = await errorOf(() => use(member, fixture, position, value));
        const label = `bad value ${index} of ${argument} (${part}): ${error?.message}`;
        expect(error, label).toBeDefined();
        if (!/destroyed/.test(error.message)) expect(error.name, label).toMatch(/^(Type|Range)Error$/);
        expect(error.message, label).toMatch(
          new RegExp(`^(set )?${member.name}: .*\\b${literal(part)}(?!\\w)`),
        );
        expect(error.message, label).toMatch(
          ending instanceof RegExp ? ending : new RegExp(`${literal(ending)}$`),
        );
        expect(error.message, label).not.toMatch(/must be .*e\+308/);
        expect(state(), label).toBe(before);
      }
    }
    await use(member, fixture);
    fixture.scene.destroy();
  });
});

test.each(["origin", "direction"])("a ray of unit length has each part of its %s checked", (name) => {
  const scene = makeScene();
  for (const axis of "xyz") {
    // Arithmetic would take each of the first three for a number that makes a sound ray.
    for (const bad of ["1", true, [1], Number.NaN, name === "origin" ? -1.0001e7 : Infinity]) {
      const ray = { origin: vec(), direction: { ...vec(), [axis]: 1 } };
      ray[name][axis] = bad;
      expect(() => scene.raycast(ray.origin, ray.direction)).toThrow(`raycast: ${name}.${axis} must be`);
    }
  }
});

const OUTLIVE_SCENES = ["physics", "mesh", "hull"];
/** A wheel lives and ends with its vehicle. */
const ownerOf = (fixture, target) => fixture[target === "wheel" ? "vehicle" : target];

describe.each([
  ["itself", (fixture, target) => ownerOf(fixture, target).destroy()],
  ["its scene", (fixture, target) => fixture[OUTLIVE_SCENES.includes(target) ? target : "scene"].destroy()],
  ["the engine", (fixture) => fixture.physics.destroy()],
])("after destroying %s", (_, destroy) => {
  test.each([...new Set(MEMBERS.map(({ target }) => target))])(
    "every use of the %s says that it is destroyed",
    async (target) => {
      const fixture = makeFixture(await createPhysics({ threads: 1 }));
      destroy(fixture, target);
      // Whatever takes its place must be out of its reach.
      const successor = fixture.scene.destroyed ? undefined : addDynamic(fixture.scene, sphere());
      for (const member of MEMBERS.filter((other) => other.target === target)) {
        if (isKept(member.entry)) expect(() => fixture[target][member.name]).not.toThrow();
        else expect((await errorOf(() => use(member, fixture)))?.message, member.title).toMatch(/destroyed/);
        if (isSetter(member.entry))
          expect(() => fixture[target][member.name], member.title).toThrow(/destroyed/);
      }
      ownerOf(fixture, target).destroy();
      expect([ownerOf(fixture, target).destroyed, successor?.destroyed ?? false]).toEqual([true, false]);
      fixture.physics.destroy();
    },
  );
});

test.each([
  [() => makeScene().update(Number.NaN), RangeError, "update: dt must be a number from 0 to 10, got NaN"],
  [() => makeScene().update("1"), TypeError, 'update: dt must be a number from 0 to 10, got "1"'],
  [
    () => makeScene().raycast(vec(0, -Infinity), X),
    RangeError,
    "raycast: origin.y must be a number from -1e+7 to 1e+7, got -Infinity",
  ],
  [() => makeScene().raycast(X, vec()), RangeError, "raycast: direction must not be zero, got (0, 0, 0)"],
  [
    () => makeScene().readPoses([], [1, 2]),
    TypeError,
    "readPoses: out must be a Float32Array of at least 0 items, got Array(2)",
  ],
  [
    () => addDynamic(makeScene(), sphere()).moveTo(X),
    TypeError,
    `moveTo: the collider's type must be "kinematic", got "dynamic"`,
  ],
  [
    () => makeScene().addCollider({ type: "dynamic", shapes: [sphere(), sphere(), sphere(-1)] }),
    RangeError,
    "addCollider: shapes[2].radius must be a number from 0 to 1e+6, got -1",
  ],
  [
    () => addDynamic(makeScene(), sphere(), vec(Number.NaN)),
    RangeError,
    "addCollider: position.x must be a number from -1e+7 to 1e+7, got NaN",
  ],
  [() => makeScene().raycast(X, X, [1]), TypeError, "raycast: options must be an object, got Array(1)"],
  [
    () => makeScene().raycast([0, 1, 0], X),
    TypeError,
    "raycast: origin must be {x, y, z} (with named members, not an array), got Array(3)",
  ],
  [() => addGround(makeScene()).shapes[0].setSize(X), TypeError, 'setSize: not for a shape of type "plane"'],
  [
    () => Object.assign(addGround(makeScene()), { type: "dynamic" }),
    RangeError,
    /^set type: .* with a plane, got "dynamic"/,
  ],
  [
    () =>
      Object.assign(makeScene().addCharacter({ shape: sphere(), position: X }).collider, { type: "static" }),
    RangeError,
    /character/,
  ],
])("error %# reads as a sentence", (act, kind, message) => {
  expect(act).toThrow(kind);
  expect(act).toThrow(message);
});

test.each([
  5,
  new Uint8Array(0),
  { threads: 0 },
  { threads: 1.5 },
  { threads: "all" },
  { wasmUrl: "/" },
  { maxMemoryBytes: Number.NaN },
  { maxMemoryBytes: 9 },
])("createPhysics rejects the options %o", async (options) => {
  await expect(createPhysics(options)).rejects.toThrow(
    new RegExp(`^createPhysics: .*${Object.keys(options)[0] ?? "options"}.*, got `),
  );
});

test("a contact refuses a bad index", () => {
  const scene = makeScene();
  addGround(scene);
  addDynamic(scene, sphere(), vec(0, 0.5, 0));
  scene.on("contactEnter", (_a, _b, contact) => {
    for (const index of [-1, 1, 0.5, "0", undefined])
      expect(() => contact.getPoint(index)).toThrow(/^getPoint: index /);
  });
  scene.update(1 / 60);
  expect.assertions(5);
});

test("the error after one in a list's item names no item", () => {
  const scene = makeScene();
  expect(() => addDynamic(scene, sphere(-1))).toThrow("shapes[0].radius");
  expect(() => scene.update(-1)).toThrow(/^update: dt /);
});

test.each([Array, Float32Array])("a subclass of %o with x, y and z is a vector, and an out", (Base) => {
  const scene = makeScene();
  const ball = addDynamic(scene, sphere(), arrayVector(Base, 1, 2, 3));
  const out = arrayVector(Base);
  expect(ball.getPosition(out)).toBe(out);
  expect([...out]).toEqual([1, 2, 3, 0]);
  expect([...ball.getRotation(out)]).toEqual([0, 0, 0, 1]);
  const hit = { point: out, normal: arrayVector(Base) };
  scene.raycast(arrayVector(Base, 1, 9, 3), arrayVector(Base, 0, -1, 0), undefined, hit);
  expect([out.y, hit.normal.y]).toEqual([2.5, 1]);
});

test("a proxy that gives an array x, y and z is a vector, and an out", () => {
  const key = (name) => ({ x: 0, y: 1, z: 2 })[name] ?? name;
  const named = (values) =>
    new Proxy(values, {
      get: (target, name) => target[key(name)],
      set: (target, name, value) => Reflect.set(target, key(name), value),
    });
  const values = [0, 0, 0];
  addDynamic(makeScene(), sphere(), named([1, 2, 3])).getPosition(named(values));
  expect(values).toEqual([1, 2, 3]);
});

test("arrays of another realm, and views into larger buffers, are accepted", () => {
  const scene = makeScene();
  const out = runInNewContext("new Float32Array(20).subarray(3, 10)");
  scene.readPoses([addDynamic(scene, sphere(), Y)], out);
  expect([...out]).toEqual([0, 1, 0, 0, 0, 0, 1]);
  const grid = addGrid(scene);
  grid.setRegion(vec(), vec(2, 1, 1), Buffer.from([9, 8, 7, 6]).subarray(1));
  expect([...grid.getRegion(vec(), vec(3, 1, 1))]).toEqual([8, 7, 0]);
});
