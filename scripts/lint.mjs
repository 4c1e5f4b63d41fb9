// Runs the formatters, the linters and the type checker.
//   node scripts/lint.mjs [--fix] [biome] [types] [format] [tidy] [PATH ...]
// With no check named it runs them all; with no path, on the whole project.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import { configure, nativeBuild, wasmBuild } from "./lib/cmake.mjs";
import { listFiles } from "./lib/files.mjs";
import { Failure, main, root, run, runAll, runTool } from "./lib/process.mjs";
import { findToolchain, toolchainProgram } from "./lib/toolchain.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { fix: { type: "boolean" } } });

/** @type {Record<string, () => unknown>} */
const checks = { biome, types, format, tidy };
const named = positionals.filter((argument) => argument in checks);
const paths = positionals.filter((argument) => !(argument in checks)).map((path) => resolve(path));

const cppFiles = ["src", "bindings", "tests"]
  .flatMap((folder) => listFiles(join(root, folder)))
  .filter((file) => /\.[ch]pp$/.test(file))
  .filter((file) => paths.length === 0 || paths.some((path) => `${file}/`.startsWith(`${path}/`)));

function biome() {
  const options = ["--error-on-warnings", "--no-errors-on-unmatched", ...(values.fix ? ["--write"] : [])];
  runTool("biome", ["check", ...options, ...paths]);
}

function types() {
  runTool("tsc", ["-p", "tsconfig.json"]);
}

async function format() {
  if (cppFiles.length === 0) return;
  const options = values.fix ? ["-i"] : ["--dry-run", "--Werror"];
  run(toolchainProgram(await findToolchain(), "clang-format"), [...options, ...cppFiles]);
}

async function tidy() {
  const queue = cppFiles.filter((file) => file.endsWith(".cpp"));
  if (queue.length === 0) return;
  const toolchain = await findToolchain();
  const program = toolchainProgram(toolchain, "clang-tidy");
  const native = nativeBuild({ folder: join(root, "build/lint-native") });
  const wasm = { ...wasmBuild(toolchain, "threads"), folder: join(root, "build/lint-wasm") };
  for (const build of [native, wasm]) configure(toolchain, build, { force: true });

  // The product is checked as it ships, in wasm; clang-tidy has to be told what emcc would add.
  const sysroot = join(toolchain.emscripten, "cache/sysroot");
  const wasmOptions = [
    "--target=wasm32-unknown-emscripten",
    `--sysroot=${sysroot}`,
    `-isystem${sysroot}/include/compat`,
    "-UNDEBUG",
  ].map((option) => `--extra-arg=${option}`);
  // Tests are many and long, and the analyser learns little from them.
  const testOptions = ["--checks=-clang-analyzer-*"];

  /** @type {string[]} */
  const failed = [];
  const work = async () => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      const isTest = file.startsWith(join(root, "tests"));
      const options = isTest ? ["-p", native.folder, ...testOptions] : ["-p", wasm.folder, ...wasmOptions];
      const child = spawn(program, ["--quiet", ...options, file], { stdio: ["ignore", "inherit", "ignore"] });
      const [code] = await once(child, "close");
      if (code !== 0) failed.push(relative(root, file));
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed.length > 0) throw new Failure(`clang-tidy found faults in ${failed.join(", ")}`);
}

await main(async () => {
  const missing = paths.find((path) => !existsSync(path));
  if (missing)
    throw new Failure(`${missing} is neither a path nor one of: ${Object.keys(checks).join(", ")}`);
  const chosen = Object.entries(checks).filter(([name]) => named.length === 0 || named.includes(name));
  await runAll("lint", Object.fromEntries(chosen));
});
