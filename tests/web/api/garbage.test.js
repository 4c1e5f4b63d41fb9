import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";

describe.each([1, 2])("1,000 frames on %i threads", (threads) => {
  let allocated;
  beforeAll(() => {
    const program = fileURLToPath(new URL("garbage-frames.mjs", import.meta.url));
    // With the optimiser on the same thread, the code is warm after the same number of frames on any machine.
    const flags = ["--expose-gc", "--no-concurrent-recompilation", "--min-semi-space-size=16"];
    allocated = JSON.parse(
      execFileSync(process.execPath, [...flags, program, String(threads)], { encoding: "utf8" }),
    );
  });

  // The smallest object takes 12 bytes, so under 1,000 in all is none per frame.
  test("of every kind of call allocate nothing", () => {
    const frames = Object.entries(allocated).filter(
      ([name]) => !["advance", "getters without out"].includes(name),
    );
    expect(frames.length).toBeGreaterThanOrEqual(8);
    expect(frames.filter(([, { heap, wasm }]) => Math.abs(heap) >= 1000 || wasm !== 0)).toEqual([]);
  });

  // JavaScript boxes any fraction that a function returns.
  test("of advance allocate no more than the alpha that it returns", () => {
    expect(allocated.advance.heap).toBeLessThan(17 * 1008);
    expect(allocated.advance.wasm).toBe(0);
  });

  test("of getters without out are seen to allocate", () => {
    expect(allocated["getters without out"].heap).toBeGreaterThan(12_000);
  });
});
