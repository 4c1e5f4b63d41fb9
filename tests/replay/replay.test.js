import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { runAllFeatures } from "../web/api/all-features.js";
import { pinnedHash } from "../web/api/all-features-hash.js";
import { fuzz } from "../web/api/fuzzer.js";
import { buildReplay, recordCalls } from "./recorder.js";

let replay;
let allFeatures;
beforeAll(async () => {
  replay = await buildReplay();
  allFeatures = await recordCalls(runAllFeatures);
}, 600_000);

test("TypeScript's offsets are those of the C++ structs", () => {
  const script = fileURLToPath(new URL("../../scripts/layout.mjs", import.meta.url));
  expect(() => execFileSync(process.execPath, [script, "--check"], { stdio: "pipe" })).not.toThrow();
});

test.each([1, 3, 8])("the scene with all features has the pinned hash natively, on %i threads", (threads) => {
  expect(replay(allFeatures, threads)).toBe(pinnedHash.split("-")[0]);
});

test("fuzzed calls give natively what they give in wasm, and keep the core's invariants", async () => {
  for (let seed = 1; seed <= 10; seed++) {
    const recording = await recordCalls((physics) =>
      fuzz(physics, { seed, calls: 2000, extreme: seed % 2 === 0 }),
    );
    expect(replay(recording, 1), `seed ${seed}`).toMatch(/^\w{16}$/);
  }
});

test("a recording with one bit changed is caught", () => {
  const altered = allFeatures.slice();
  altered[altered.length - 1] ^= 1;
  expect(() => replay(altered, 1)).toThrow(/destroyScene.*outputs differ/);
});
