// Builds the package into dist/, doing only what has changed.
//   node scripts/build.mjs [js] [types] [threads] [single] [--profile] [--quick] [--out FOLDER]
// With no part named it builds them all. --profile keeps function names in the wasm.
// --quick does too, and skips the optimiser of the link, which takes most of a build's time.
import { readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { compile, wasmBuild } from "./lib/cmake.mjs";
import { listFiles, replaceFile } from "./lib/files.mjs";
import { buildBundles, buildTypes, minifyGlue } from "./lib/javascript.mjs";
import { Failure, log, main, root } from "./lib/process.mjs";
import { findToolchain } from "./lib/toolchain.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { profile: { type: "boolean" }, quick: { type: "boolean" }, out: { type: "string" } },
});
const dist = join(root, "dist");
const destination = resolve(values.out ?? dist);

/** @type {import("./lib/toolchain.mjs").Toolchain | undefined} */
let toolchain;

/** @param {"threads" | "single"} variant */
async function buildWasm(variant) {
  if (!toolchain) {
    toolchain = await findToolchain();
    log(`toolchain: ${toolchain.description}`);
  }
  const build = wasmBuild(toolchain, variant, values);
  const [wasm, glue] = [`scree-${variant}.wasm`, `scree-${variant}.js`];
  await compile(toolchain, build, () => {
    replaceFile(join(destination, wasm), readFileSync(join(build.folder, wasm)));
    replaceFile(join(destination, glue), minifyGlue(readFileSync(join(build.folder, glue), "utf8")));
  });
  return [wasm, glue].map((name) => join(destination, name));
}

/** @type {Record<string, () => Promise<string[]>>} */
const parts = {
  threads: () => buildWasm("threads"),
  single: () => buildWasm("single"),
  js: () => buildBundles(destination),
  types: () => buildTypes(destination),
};

await main(async () => {
  const written = [];
  for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
    const part = parts[name];
    if (!part) throw new Failure(`"${name}" is none of the parts: ${Object.keys(parts).join(", ")}`);
    written.push(...(await part()));
  }
  if (positionals.length > 0 || destination !== dist) return;
  for (const path of listFiles(dist)) if (!written.includes(path)) rmSync(path);
});
