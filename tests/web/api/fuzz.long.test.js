import { expect, test } from "vitest";
import { fuzz, longRun } from "./fuzzer.js";
import { sharedEngine } from "./support.js";

const makeScene = sharedEngine({ threads: 2 });

test.each(longRun())("$calls random calls on the wasm are clean: seed $seed", (run) => {
  expect(fuzz(makeScene.physics, run).events).toBeGreaterThan(0);
});
