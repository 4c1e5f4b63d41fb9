// Rewrites a linked module so that it is a smaller download, and reads its constants sooner.
//   node scripts/repack.mjs FILE.wasm [--debuginfo]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { main, root, run } from "./lib/process.mjs";
import {
  withAlignedLocals,
  withLikeShuffles,
  withoutAlignmentHints,
  withPooledConstants,
  withShortVectorLoads,
} from "./lib/wasm-text.mjs";

/** In their order: the shuffles' new constants are pooled with the others. */
const rewrites = [
  withShortVectorLoads,
  withLikeShuffles,
  withPooledConstants,
  withoutAlignmentHints,
  withAlignedLocals,
];

const features = [
  "simd",
  "threads",
  "bulk-memory",
  "mutable-globals",
  "nontrapping-float-to-int",
  "sign-ext",
].map((name) => `--enable-${name}`);

/**
 * @param {string} program
 * @param {string[]} args
 */
function runBinaryen(program, args) {
  run(process.execPath, [join(root, "node_modules/binaryen/bin", program), ...features, ...args]);
}

await main(async () => {
  const [wasm = "", ...flags] = process.argv.slice(2);
  const text = `${wasm}.wat`;
  runBinaryen("wasm-dis", [wasm, "-o", text]);
  writeFileSync(
    text,
    rewrites.reduce((code, rewrite) => rewrite(code), readFileSync(text, "utf8")),
  );
  // The levels only tidy the writing of the result: a pass that optimises would undo the rewrites.
  const levels = ["--optimize-level=2", "--shrink-level=2"];
  runBinaryen("wasm-opt", [text, "-o", wasm, "--reorder-globals", ...levels, ...flags]);
});
