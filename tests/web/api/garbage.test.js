import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";

function measure(file, ...args) {
  const program = fileURLToPath(new URL(file, import.meta.url));
  // With the optimiser on the same thread, the code is warm after the same number of frames on any machine.
  const flags = ["--expose-gc", "--no-concurrent-recompilation", "--min-semi-space-size=16"];
  return JSON.parse(execFileSync(process.execPath, [...flags, program, ...args], { encoding: "utf8" }));
}

describe.each([1, 2])("1,000 frames on %i threads", (threads) => {
  let allocated;
  beforeAll(() => {
    allocated = measure("garbage-frames.mjs", String(threads));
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

test("calls that are warm allocate nothing after the memory first grows either", () => {
  const { before, after } = measure("garbage-growth.mjs");
  expect(Math.abs(before)).toBeLessThan(1000);
  expect(Math.abs(after)).toBeLessThan(1000);
});
