import { describe, expect, test } from "vitest";
import { fuzzTwins, sharedEngines } from "./twin-fuzzer.js";

const engines = sharedEngines();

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
