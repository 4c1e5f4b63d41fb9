import { createPhysics } from "scree-physics";
import { expect, test } from "vitest";
import { fuzz } from "./fuzzer.js";
import { addGrid, createUnthreaded, sharedEngine, vec } from "./support.js";

const makeScene = sharedEngine({ threads: 2 });
const SEEDS = Array.from({ length: 10 }, (_, index) => index + 1);

test.each(SEEDS)("random changes, also from listeners, leave every enter one exit: seed %i", (seed) => {
  expect(fuzz(makeScene.physics, { seed, calls: 2000 }).events).toBeGreaterThan(1000);
});

test.each(SEEDS)("random calls at the limits leave the scene finite: seed %i", (seed) => {
  expect(fuzz(makeScene.physics, { seed, calls: 2000, extreme: true }).events).toBeGreaterThan(100);
});

test("random calls give the same results on both builds", async () => {
  const unthreaded = await createUnthreaded();
  for (const seed of [21, 22, 23]) {
    const run = { seed, calls: 2000, extreme: seed === 23 };
    expect(fuzz(unthreaded, run)).toEqual(fuzz(makeScene.physics, run));
  }
  unthreaded.destroy();
});

test.each(SEEDS)(
  "random calls that keep running out of memory leave the scene whole: seed %i",
  async (seed) => {
    const physics = await createPhysics({ threads: 1, maxMemoryBytes: 2 ** 21 });
    // Grids of about 4 KB fill the heap, and then a few make room.
    const ballast = physics.createScene();
    const grids = [];
    expect(() => {
      for (;;) grids[grids.push(addGrid(ballast)) - 1].setRegion(vec(), vec(2, 1, 1), Uint8Array.of(1, 2));
    }).toThrow(/memory/);
    for (const grid of grids.slice(0, 4 + 4 * seed)) grid.collider.destroy();
    expect(fuzz(physics, { seed, calls: 2000, memoryIsShort: true }).shortages).toBeGreaterThan(0);
    physics.destroy();
  },
);
