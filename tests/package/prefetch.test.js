// A prefetch is a load whose value is dropped, which an optimiser may delete. No result changes if it does, and
// piles slow down only where the cache is shared with other work.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listFiles } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/process.mjs";

/** In hexadecimal: `i32.load8_u`, its alignment, its offset of one or two bytes, and `drop`. */
const DROPPED_LOAD = /2d 00 (?:[89a-f]. )?[0-7]. 1a/g;

test.each(["scree-threads.wasm", "scree-single.wasm"])("%s keeps the source's prefetches", (file) => {
  const sources = listFiles(join(root, "src")).map((path) => readFileSync(path, "utf8"));
  const calls = sources.join("\n").match(/(?<!void )\bprefetch\(/g);
  const bytes = readFileSync(join(root, "dist", file), "hex").replace(/../g, "$& ");
  expect([...bytes.matchAll(DROPPED_LOAD)].length).toBeGreaterThanOrEqual(calls.length);
});
