import { inspect } from "node:util";
import { expect, test } from "vitest";
import { makeFixture, TABLE } from "./argument-table.js";
import { documentedMembers } from "./interfaces.js";
import { addDynamic, addGround, DT, sharedEngine, sphere, vec, X } from "./support.js";

const makeScene = sharedEngine();
const TARGETS = [...new Set(Object.values(TABLE).map(([target]) => target))];
const sorted = (names) => [...new Set(names)].sort();

/** Every key of an object and of its prototypes, but for the two that give its class. */
function reachableMembers(object) {
  const keys = [];
  for (let level = object; level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    keys.push(...Reflect.ownKeys(level));
  }
  return sorted(keys.filter((key) => key !== "constructor" && key !== Symbol.toStringTag).map(String));
}

test.each(TARGETS)(
  "the %s shows its documented members and no other, and logs in a line or three",
  (target) => {
    const object = makeFixture(makeScene.physics)[target];
    const names = Object.keys(TABLE).filter((name) => TABLE[name][0] === target);
    expect(reachableMembers(object)).toEqual(sorted(names.flatMap(documentedMembers)));
    expect(Object.getOwnPropertyNames(object.constructor).sort()).toEqual(["length", "name", "prototype"]);
    expect(inspect(object, { depth: null }).length).toBeLessThan(160);
  },
);

test("a contact shows its documented members and no other", () => {
  const scene = makeScene();
  addGround(scene);
  addDynamic(scene, sphere(), vec(0, 0.5, 0));
  scene.on("contactEnter", (_a, _b, contact) =>
    expect(reachableMembers(contact)).toEqual(sorted(documentedMembers("Contact"))),
  );
  scene.update(DT);
  expect.assertions(1);
});

test("no member that is documented as read-only can be set", () => {
  const { collider, shape, hinge, character } = makeFixture(makeScene.physics);
  const members = [
    [shape, ["id", "type", "collider", "destroyed"]],
    [hinge, ["type", "a", "b", "broken"]],
    [character, ["collider"]],
    [collider, ["id"]],
  ];
  for (const [object, names] of members)
    for (const name of names) expect(Reflect.set(object, name, 3), name).toBe(false);
});

test("a game's own properties on a collider do not reach the engine", () => {
  const scene = makeScene();
  const [first, second] = [1, 2].map((x) => addDynamic(scene, sphere(), vec(x)));
  Object.assign(first, { index: 2, scene: makeScene(), record: null });
  first.setLinearVelocity(X);
  expect([first.getPosition().x, second.getLinearVelocity().x]).toEqual([1, 0]);
});

test("objects have a tag of their own, by which Vue knows not to wrap them in a Proxy", () => {
  const fixture = makeFixture(makeScene.physics);
  for (const target of TARGETS)
    expect(Object.prototype.toString.call(fixture[target]), target).not.toBe("[object Object]");
  expect(() => new Proxy(fixture.collider, {}).getPosition()).toThrow(TypeError);
});
