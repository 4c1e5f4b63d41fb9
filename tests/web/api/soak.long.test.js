import { createPhysics } from "scree-physics";
import { expect, test } from "vitest";
import { seededRandom } from "./random.js";
import { addDynamic, addGrid, addGround, addStatic, capsule, cube, DT, sphere, vec } from "./support.js";

const STEPS = 200_000;
const PERIODS = 10;
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

test("200,000 steps of spawning, destroying, digging and thread changes keep memory and step time flat", async () => {
  const random = seededRandom(7);
  const physics = await createPhysics({ threads: 1 });
  const scene = physics.createScene();
  addGround(scene).setPosition(vec(0, -8, 0));
  addStatic(scene, cube(8, { isTrigger: true }));
  const grid = addGrid(scene);
  const character = scene.addCharacter({ shape: capsule(), position: vec(0, 3, 0) });
  let open = 0;
  for (const kind of ["trigger", "contact"]) {
    scene.on(`${kind}Enter`, () => open++);
    scene.on(`${kind}Exit`, () => open--);
  }
  const bodies = [];
  const place = (height) => ({ ...random.vector(10), y: height });

  function frame(step) {
    if (step % 500 === 0) {
      grid.fill(vec(-24, -8, -24), vec(24, 0, 24), 1);
      character.setPosition(place(3));
    }
    if (step % 10 === 0) grid.fillSphere(place(0), 2, 0);
    const body = addDynamic(scene, random.pick([sphere(), cube(), capsule()]), place(4), {
      rotation: random.rotation(),
    });
    if (step % 25 === 0) scene.addJoint({ type: "ball", a: body, anchor: place(4), breakForce: 3e4 });
    if (bodies.push(body) > 300) bodies.shift().destroy();
    character.move({ ...random.vector(0.1), y: -0.1 });
    scene.update(DT);
  }

  // The machine's speed drifts, so each step is timed against one of a scene that never changes.
  const yardstick = physics.createScene({ sleep: false });
  addGround(yardstick);
  for (let index = 0; index < 100; index++) addDynamic(yardstick, cube(), vec(2 * index, 0.5, 0));

  const periods = [];
  for (let period = 0; period < PERIODS; period++) {
    const costs = [];
    for (let step = 0; step < STEPS / PERIODS; step++) {
      if (step % 2000 === 0) await physics.setThreadCount([1, 2, 4, 1, 3][(step / 2000) % 5]);
      frame(step);
      if (step % 20 !== 1 || physics.threadCount > 1) continue;
      yardstick.update(DT);
      costs.push(scene.stats.stepMs / yardstick.stats.stepMs);
    }
    globalThis.gc();
    periods.push({ wasm: physics.allocatedBytes, heap: process.memoryUsage().heapUsed, cost: median(costs) });
  }

  const [early, late] = [periods[2], periods.at(-1)];
  const report = JSON.stringify(periods);
  expect(late.wasm / early.wasm, report).toBeLessThan(1.05);
  expect(late.heap - early.heap, report).toBeLessThan(2 ** 19);
  expect(late.cost / early.cost, report).toBeLessThan(1.3);
  for (const object of [...bodies, character]) object.destroy();
  scene.update(DT);
  expect(open).toBe(0);
  physics.destroy();
});
