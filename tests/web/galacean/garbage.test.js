import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

/** The smallest object in the JavaScript heap, a boxed number, in bytes. */
const SMALLEST_OBJECT = 12;

test("1,000 frames of syncing, events, queries, motors and controllers allocate nothing per frame", () => {
  const script = fileURLToPath(new URL("garbage-frames.js", import.meta.url));
  // The flag makes what is optimised by the end of the warm-up the same on a busy machine.
  const output = execFileSync(process.execPath, ["--no-concurrent-recompilation", script]);
  const { heapBytesPerFrame, wasmBytes, counts } = JSON.parse(output);
  for (const count of Object.values(counts)) expect(count).toBeGreaterThan(1000);
  expect(heapBytesPerFrame).toBeLessThan(SMALLEST_OBJECT);
  expect(wasmBytes).toBe(0);
});
