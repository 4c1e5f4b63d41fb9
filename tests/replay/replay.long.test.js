import { beforeAll, expect, test } from "vitest";
import { fuzz, longRun } from "../web/api/fuzzer.js";
import { buildReplay, recordCalls } from "./recorder.js";

let replay;
beforeAll(async () => {
  replay = await buildReplay("address");
});

test.each(longRun())(
  "calls fuzzed through TypeScript are clean under ASan and UBSan: seed $seed",
  async (run) => {
    const recording = await recordCalls((physics) => fuzz(physics, run));
    expect(() => replay(recording, 1)).not.toThrow();
  },
);
