import { createPhysics } from "scree-physics";
import { test } from "vitest";
import { longRun } from "./fuzzer.js";
import { createUnthreaded } from "./support.js";
import { fuzzTwins } from "./twin-fuzzer.js";

test("after random calls and a restore or a load, a scene goes on as its undisturbed twin", async () => {
  const engines = [
    await createPhysics({ threads: 1 }),
    await createPhysics({ threads: 3 }),
    await createUnthreaded(),
  ];
  for (const { seed, extreme } of longRun()) {
    const calls = seed % 4 < 2 ? 50 : 500;
    fuzzTwins(engines, { seed, extreme, calls, rounds: 2000 / calls, saves: seed % 2 === 0 });
  }
  for (const physics of engines) physics.destroy();
});
