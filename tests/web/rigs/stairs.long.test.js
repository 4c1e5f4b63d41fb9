import { expect, test } from "vitest";
import { sharedEngine } from "../api/support.js";
import { expectFallsToHold, KINDS_OF_STAIRS } from "./stairs.js";

const makeScene = sharedEngine();

test.each(KINDS_OF_STAIRS)(
  "1,000 humanoids on stairs of %s keep their joints and limits, and 99 in 100 sleep within 8 s",
  (kind) => {
    const seeds = Array.from({ length: 1000 }, (_, index) => index + 1);
    expect(expectFallsToHold(makeScene, kind, seeds)).toBeGreaterThanOrEqual(0.99);
  },
);
