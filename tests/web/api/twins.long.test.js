import { test } from "vitest";
import { longRun } from "./fuzzer.js";
import { fuzzTwins, sharedEngines } from "./twin-fuzzer.js";

const engines = sharedEngines();

test.each(longRun())(
  "after random calls and a restore or a load, a scene goes on as its undisturbed twin: seed $seed",
  ({ seed, extreme }) => {
    const calls = seed % 4 < 2 ? 50 : 500;
    fuzzTwins(engines, { seed, extreme, calls, rounds: 2000 / calls, saves: seed % 2 === 0 });
  },
);
