// A scene that shrinks gives its memory back, and goes on as it should.
import { createPhysics } from "scree-physics";
import { expect, test } from "vitest";
import { addDynamic, addGround, cube, DT, expectNear, run, sharedEngine, vec } from "./support.js";

const makeScene = sharedEngine();
const inRows = (index, gap = 1) => vec(gap * (index % 64), 0.5, gap * (index >> 6));

test.each([
  ["first to last", (items) => items],
  ["last to first", (items) => items.toReversed()],
])("destroying 30,000 colliders %s gives back all but a hundredth of their memory", async (_, order) => {
  const physics = await createPhysics({ threads: 1 });
  const scene = physics.createScene();
  addGround(scene);
  const before = physics.allocatedBytes;
  const cubes = Array.from({ length: 30_000 }, (_, index) => addDynamic(scene, cube(), inRows(index, 2)));
  scene.update(DT);
  const taken = physics.allocatedBytes - before;
  for (const body of order(cubes)) body.destroy();
  expect(physics.allocatedBytes - before).toBeLessThan(taken / 100);

  const late = addDynamic(scene, cube(), vec(0, 1, 0));
  run(scene, 60);
  expectNear(late.getPosition().y, 0.5, 0.01);
  physics.destroy();
});

test.each([
  ["rest on the ground from the start", 0],
  ["land one row after another", 0.002],
])("the oldest of 10,000 cubes that %s keeps no room for the others' contacts", (_, rise) => {
  const scene = makeScene();
  addGround(scene);
  const cubes = Array.from({ length: 10_000 }, (_, index) =>
    addDynamic(scene, cube(), { ...inRows(index, 2), y: 0.5 + rise * (index >> 6) }),
  );
  run(scene, 20);
  const whole = scene.snapshot().byteLength;
  for (const body of cubes.slice(1)) body.destroy();
  run(scene, 2);
  expect(scene.snapshot().byteLength).toBeLessThan(whole / 50);
  scene.destroy();
});

test.each([
  ["oldest", (cubes) => cubes.splice(500)],
  ["newest", (cubes) => cubes.splice(0, cubes.length - 500)],
])("a scene that ran out of memory goes on with its 500 %s cubes", async (_, takeOthers) => {
  const physics = await createPhysics({ threads: 1, maxMemoryBytes: 16 * 2 ** 20 });
  const scene = physics.createScene({ sleep: false });
  addGround(scene);
  const cubes = [];
  expect(() => {
    for (;;) {
      cubes.push(addDynamic(scene, cube(), inRows(cubes.length)));
      if (cubes.length % 200 === 0) scene.update(DT);
    }
  }).toThrow(/memory/);
  expect(cubes.length).toBeGreaterThan(1000);

  for (const body of takeOthers(cubes)) body.destroy();
  run(scene, 30);
  for (const body of cubes) expectNear(body.getPosition().y, 0.5, 0.01);
  physics.destroy();
});

test.each(["static", "dynamic"])(
  "the shapes of a %s compound go one by one, each with its own contacts",
  (type) => {
    const scene = makeScene();
    addGround(scene);
    const shapes = Array.from({ length: 300 }, (_, index) => cube(1, { position: inRows(index, 2) }));
    const deck = scene.addCollider({ type, shapes });
    const loads = shapes.map(({ position }) => addDynamic(scene, cube(0.5), { ...position, y: 1.25 }));
    run(scene, 5);
    const goes = (index) => index % 3 === 1;
    for (const shape of deck.shapes.filter((_, index) => goes(index))) shape.destroy();
    run(scene, 90);
    loads.forEach((load, index) => {
      expectNear(load.getPosition().y, goes(index) ? 0.25 : 1.25, 0.02, `load ${index}`);
    });
    scene.destroy();
  },
);
