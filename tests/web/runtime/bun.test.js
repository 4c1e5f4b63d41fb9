// Bun 1.3.3 has the engine of Safari 26.2, whose workers do not see the shared memory grow.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { findBun } from "../../../scripts/lib/bun.mjs";

async function runGrowth(program, threads) {
  const args = [join(import.meta.dirname, "growth.js"), String(threads)];
  const { stdout } = await promisify(execFile)(program, args, { timeout: 60_000, killSignal: "SIGKILL" });
  return JSON.parse(stdout);
}

let bun;
let inNode;

beforeAll(async () => {
  bun = await findBun();
  inNode = await runGrowth(process.execPath, 1);
});

test.each([2, 4])("Bun on %i threads ends as Node does on one, though the memory grows", async (threads) => {
  expect(await runGrowth(bun, threads)).toEqual({ ...inNode, threadCount: threads, reason: null });
});
