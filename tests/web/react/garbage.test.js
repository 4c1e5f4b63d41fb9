import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

/** The smallest object in the JavaScript heap, a boxed number, in bytes. */
const SMALLEST_OBJECT = 12;

test("a frame that steps and syncs 60 turning bodies allocates nothing", () => {
  const script = fileURLToPath(new URL("garbage-frames.js", import.meta.url));
  // The flag makes what is optimised by the end of the warm-up the same on a busy machine.
  const { bytes, steps } = JSON.parse(
    execFileSync(process.execPath, ["--no-concurrent-recompilation", script]),
  );
  expect(steps).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThan(SMALLEST_OBJECT);
});
