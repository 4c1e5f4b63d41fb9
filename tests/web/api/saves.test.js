import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import {
  addDynamic,
  addGround,
  addStatic,
  cube,
  recordEvents,
  run,
  sharedEngine,
  sphere,
  vec,
  X,
} from "./support.js";

const makeScene = sharedEngine();
const reload = (scene, options) => makeScene.physics.loadScene(scene.save(options));

test("strings and numbers in userData are saved exactly, and the option maps the rest", () => {
  const scene = makeScene();
  const plain = ["", "Å \u{1F600} \ud800", "7", 7, 0.1, -0, Number.NaN, -Infinity, undefined];
  const others = [{ name: "door" }, null, true];
  for (const userData of [...plain, ...others]) addDynamic(scene, sphere(1, { userData }), X, { userData });
  const dataOf = ({ colliders }) =>
    [colliders, colliders.map(({ shapes }) => shapes[0])].map((list) => list.map(({ userData }) => userData));
  expect(dataOf(reload(scene))).toEqual(Array(2).fill([...plain, undefined, undefined, undefined]));
  const userData = (value) => (value === true ? 1 : value?.name);
  expect(dataOf(reload(scene, { userData }))).toEqual(Array(2).fill([...plain, "door", undefined, 1]));

  const hash = scene.stateHash();
  expect(() => scene.save({ userData: (value) => value })).toThrow(/^save: the result of userData must be /);
  expect(() => scene.save({ userData: () => scene.colliders[0].destroy() })).toThrow(
    /must not change the scene/,
  );
  expect(scene.stateHash()).toBe(hash);
});

test("a loaded scene has every kind of object, in order, with its id, its userData and its ties", () => {
  const scene = makeScene();
  const [gone, chassis] = [1, 2].map((x) => addDynamic(scene, cube(), vec(3 * x)));
  gone.destroy();
  const trailer = addDynamic(scene, cube(), vec(9));
  scene.addVehicle({ chassis, wheels: [{ position: X, radius: 0.4 }], userData: "car" });
  scene.addJoint({ type: "ball", a: trailer, b: chassis, anchor: vec(7), userData: "hitch" });
  scene.addJoint({ type: "fixed", a: trailer, anchor: vec(9), breakForce: 1, userData: "chock" });
  const character = scene.addCharacter({ shape: sphere(), position: vec(), userData: "hero" });
  scene.setPairCollision(character.collider, trailer, false);
  run(scene, 2);

  const loaded = reload(scene);
  const [ownChassis, ownTrailer, hero] = [chassis, trailer, character.collider].map(({ id }) =>
    loaded.getCollider(id),
  );
  expect(loaded.colliders).toEqual([ownChassis, ownTrailer, hero]);
  expect(loaded.joints.map(({ userData, a, b, broken }) => [userData, a, b, broken])).toEqual([
    ["hitch", ownTrailer, ownChassis, false],
    ["chock", ownTrailer, undefined, true],
  ]);
  expect(loaded.characters.map(({ userData, collider }) => [userData, collider])).toEqual([["hero", hero]]);
  expect(loaded.vehicles.map((each) => [each.userData, each.chassis, each.wheels[0].radius])).toEqual([
    ["car", ownChassis, 0.4],
  ]);
  expect(loaded.getPairCollision(ownTrailer, hero)).toBe(false);
  expect(loaded.save()).toEqual(scene.save());
  ownChassis.destroy();
  expect([loaded.joints.length, loaded.vehicles.length]).toEqual([1, 0]);
});

function landed(listens) {
  const scene = makeScene();
  addGround(scene);
  addStatic(scene, cube(9, { isTrigger: true }));
  const balls = [0, 2].map((x) =>
    addDynamic(scene, sphere(0.5, { userData: `shape ${x}` }), vec(x, 0.5), { userData: x }),
  );
  if (listens) recordEvents(scene);
  run(scene, 90);
  return { scene, balls };
}

test("the listeners of a loaded scene carry on from those of the saved one, exits of destroyed shapes too", () => {
  const { scene, balls } = landed(true);
  balls[1].destroy();
  const loaded = reload(scene);
  const events = recordEvents(loaded);
  run(loaded, 1);
  const seen = events.map(([type, , shape]) => [
    type,
    shape.destroyed,
    shape.type,
    shape.userData,
    shape.collider.userData,
  ]);
  expect(seen.sort()).toEqual([
    ["contactExit", true, "sphere", "shape 2", 2],
    ["triggerExit", true, "sphere", "shape 2", 2],
    ["triggerStay", false, "sphere", "shape 0", 0],
  ]);
});

test("where nobody listened to the saved scene, the listeners of a loaded one get enters first", () => {
  const loaded = reload(landed(false).scene);
  const events = recordEvents(loaded);
  run(loaded, 1);
  expect(events.map(([type]) => type).sort()).toEqual([
    "contactEnter",
    "contactEnter",
    "triggerEnter",
    "triggerEnter",
  ]);
});

test("bytes load from a buffer, a view into a larger one, and another realm", () => {
  const { scene } = landed(false);
  const bytes = scene.save();
  const view = new Uint8Array(bytes.length + 9).subarray(3, 3 + bytes.length);
  const foreign = runInNewContext(`new Uint8Array(${bytes.length})`);
  for (const copy of [view, foreign]) copy.set(bytes);
  for (const each of [bytes.buffer, view, foreign, foreign.buffer, Buffer.from(bytes)])
    expect(makeScene.physics.loadScene(each).stateHash()).toBe(scene.stateHash());
});

test("bytes that are cut, damaged or no save are refused with the cause, and leave nothing behind", () => {
  const { physics } = makeScene;
  const bytes = landed(false).scene.save();
  const before = physics.allocatedBytes;
  const flipped = (at) => bytes.map((byte, index) => (index === at ? byte ^ 4 : byte));
  const bad = [new Uint8Array(0), new Uint8Array(200_000), bytes.subarray(0, 3), bytes.subarray(0, -1)];
  for (let at = 0; at < bytes.length; at += 97) bad.push(flipped(at));
  const causes = new Set();
  for (const each of bad) {
    try {
      physics.loadScene(each);
      causes.add("loaded");
    } catch (error) {
      causes.add(`${error.name} ${error.message}`);
    }
  }
  for (const cause of causes)
    expect(cause).toMatch(/^RangeError loadScene: cannot open the bytes: \w[ -~]+$/);
  expect(causes.size).toBeGreaterThanOrEqual(3);
  expect(physics.allocatedBytes).toBe(before);
});
