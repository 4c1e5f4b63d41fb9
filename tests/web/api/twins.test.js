import { createPhysics } from "scree-physics";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createUnthreaded } from "./support.js";
import { fuzzTwins } from "./twin-fuzzer.js";

let engines;
beforeAll(async () => {
  engines = [
    await createPhysics({ threads: 1 }),
    await createPhysics({ threads: 3 }),
    await createUnthreaded(),
  ];
});
afterAll(() => {
  for (const physics of engines) physics.destroy();
});

describe.each([
  ["a restore", false],
  ["a save and a load, on other thread counts and builds,", true],
])("after random calls and %s a scene goes on as its undisturbed twin", (_, saves) => {
  test.each([1, 2, 3])("in many short rounds: seed %i", (seed) => {
    const run = { seed, rounds: 24, calls: 40, extreme: seed === 3, saves };
    expect(fuzzTwins(engines, run)).toBeGreaterThan(100);
  });

  test("for hundreds of steps", () => {
    expect(fuzzTwins(engines, { seed: 4, rounds: 2, calls: 1000, saves })).toBeGreaterThan(1000);
  });
});
