import { expect } from "vitest";

/** Waits for an effect, however slowly the frames come. */
export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 50 });
