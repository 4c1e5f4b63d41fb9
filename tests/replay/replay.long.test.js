import { expect, test } from "vitest";
import { fuzz, longRun } from "../web/api/fuzzer.js";
import { buildReplay, recordCalls } from "./recorder.js";

test("calls fuzzed through TypeScript are clean under ASan and UBSan", async () => {
  const replay = await buildReplay("address");
  for (const run of longRun()) {
    const recording = await recordCalls((physics) => fuzz(physics, run));
    expect(() => replay(recording, 1), JSON.stringify(run)).not.toThrow();
  }
});
