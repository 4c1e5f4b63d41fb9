// Jolt's only build with SIMD is the threaded one, whose glue starts 16 workers and has no option for fewer.
// The benchmark loads a copy of that glue which starts only those that it will use.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const POOL_LOOP = /for\(var (\w+)=16;\1--;\)/g;

export const glueUrl = (threads) => new URL(`../../../build/bench/jolt-${threads}.mjs`, import.meta.url);

/** Writes that copy. The wasm and the workers still load from the package. */
export function prepare({ simd, threads }) {
  if (!simd) return;
  const original = import.meta.resolve("jolt-physics/wasm-multithread");
  const source = readFileSync(new URL(original), "utf8");
  if (source.match(POOL_LOOP)?.length !== 1) throw new Error("Jolt's glue starts its workers in another way");
  const copy = source
    .replace(POOL_LOOP, (loop) => loop.replace("=16;", `=${threads - 1};`))
    .replaceAll("import.meta.url", () => JSON.stringify(original));
  mkdirSync(new URL(".", glueUrl(threads)), { recursive: true });
  writeFileSync(glueUrl(threads), copy);
}
