import { expect, test } from "vitest";
import { sharedEngine } from "../api/support.js";
import { expectFallsToHold } from "./stairs.js";

const makeScene = sharedEngine();

test("1,000 humanoids that are thrown down stairs keep their joints and limits, and 99% sleep within 8 s", () => {
  const seeds = Array.from({ length: 1000 }, (_, index) => index + 1);
  expect(expectFallsToHold(makeScene, seeds)).toBeGreaterThanOrEqual(0.99);
});
