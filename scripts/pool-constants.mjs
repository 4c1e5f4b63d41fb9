// Moves the vector and float constants of a linked module into globals. V8 builds a `v128.const` from three or four
// instructions wherever it is used, while a global is one load, and takes two bytes in place of eighteen.
//   node scripts/pool-constants.mjs FILE.wasm [--debuginfo]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { main, root, run } from "./lib/process.mjs";

/** A float that is used less often takes fewer bytes where it stands. */
const leastFloatUses = 3;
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

/** @param {string} text A module as wasm-dis writes it. */
function withPooledConstants(text) {
  const firstFunction = text.indexOf("\n (func ");
  const constants = /\((v128|f32)\.const [^)]*\)/g;
  const code = text.slice(firstFunction);
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const [constant] of code.matchAll(constants)) uses.set(constant, (uses.get(constant) ?? 0) + 1);
  /** @type {Map<string, string>} */
  const names = new Map();
  let globals = "";
  const pooled = code.replace(constants, (constant, type) => {
    if (type === "f32" && (uses.get(constant) ?? 0) < leastFloatUses) return constant;
    if (!names.has(constant)) {
      names.set(constant, `$constant${names.size}`);
      globals += `\n (global ${names.get(constant)} ${type} ${constant})`;
    }
    return `(global.get ${names.get(constant)})`;
  });
  return text.slice(0, firstFunction) + globals + pooled;
}

await main(async () => {
  const [wasm = "", ...flags] = process.argv.slice(2);
  const text = `${wasm}.wat`;
  runBinaryen("wasm-dis", [wasm, "-o", text]);
  writeFileSync(text, withPooledConstants(readFileSync(text, "utf8")));
  // The levels only tidy the writing of the result: a pass that optimises would undo the pooling.
  const levels = ["--optimize-level=2", "--shrink-level=2"];
  runBinaryen("wasm-opt", [text, "-o", wasm, "--reorder-globals", ...levels, ...flags]);
});
