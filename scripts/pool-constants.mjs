// Moves the vector constants of a linked module into globals. V8 builds a `v128.const` from three or four
// instructions wherever it is used, while a global is one load, and takes two bytes in place of eighteen.
//   node scripts/pool-constants.mjs FILE.wasm [--debuginfo]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { main, root, run } from "./lib/process.mjs";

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
  /** @type {Map<string, string>} */
  const names = new Map();
  const code = text.slice(firstFunction).replace(/\(v128\.const [^)]*\)/g, (constant) => {
    if (!names.has(constant)) names.set(constant, `$vector${names.size}`);
    return `(global.get ${names.get(constant)})`;
  });
  const globals = [...names].map(([constant, name]) => `\n (global ${name} v128 ${constant})`);
  return text.slice(0, firstFunction) + globals.join("") + code;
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
