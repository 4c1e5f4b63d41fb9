// The CMake builds: two of wasm, and the native tests.
import { rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { readText, replaceFile, withLock } from "./files.mjs";
import { root, run } from "./process.mjs";
import { toolchainProgram } from "./toolchain.mjs";

/**
 * @typedef {import("./toolchain.mjs").Toolchain} Toolchain
 * @typedef {{ folder: string, settings: Record<string, string>, environment: NodeJS.ProcessEnv }} Build
 */

/**
 * @param {Toolchain} toolchain
 * @param {"threads" | "single"} variant
 * @param {{ profile?: boolean, quick?: boolean }} [options]
 * @returns {Build}
 */
export function wasmBuild(toolchain, variant, { profile = false, quick = false } = {}) {
  return {
    folder: join(root, "build", `wasm-${variant}`),
    settings: {
      CMAKE_TOOLCHAIN_FILE: join(toolchain.emscripten, "cmake/Modules/Platform/Emscripten.cmake"),
      SCREE_THREADS: variant === "threads" ? "ON" : "OFF",
      SCREE_PROFILE: profile ? "ON" : "OFF",
      SCREE_QUICK: quick ? "ON" : "OFF",
      SCREE_NODE: process.execPath,
    },
    environment: toolchain.environment,
  };
}

/**
 * @param {{ sanitize?: string, folder?: string, sources?: string[], tests?: string[] }} [options]
 * @returns {Build}
 */
export function nativeBuild({ sanitize = "", folder, sources = [], tests = [] } = {}) {
  return {
    folder: resolve(folder ?? join(root, "build", sanitize ? `native-${sanitize}` : "native")),
    settings: {
      SCREE_SANITIZE: sanitize,
      SCREE_FOLDERS: sources.join(";"),
      SCREE_TESTS: tests.map((test) => resolve(test)).join(";"),
      // CMake 4 leaves the SDK to the compiler, and clang-tidy would then find no system header.
      ...(process.platform === "darwin" ? { CMAKE_OSX_SYSROOT: "macosx" } : {}),
    },
    environment: process.env,
  };
}

/**
 * Runs CMake's configure step, unless it has run with the same settings.
 * @param {Toolchain} toolchain
 * @param {Build} build
 * @param {{ force?: boolean }} [options]
 */
export function configure(toolchain, { folder, settings, environment }, { force = false } = {}) {
  const all = {
    ...settings,
    SCREE_HEADERS: toolchain.headers ?? "",
    CMAKE_MAKE_PROGRAM: toolchainProgram(toolchain, "ninja"),
  };
  const args = Object.entries(all).map(([name, value]) => `-D${name}=${value}`);
  const record = join(folder, "settings.txt");
  const before = readText(record);
  const wanted = [root, toolchain.description, ...args].join("\n");
  if (before === wanted && !force) return;
  // CMake cannot move a build folder to another compiler or checkout.
  if (before && !before.startsWith(`${root}\n${toolchain.description}\n`))
    rmSync(folder, { recursive: true });
  rmSync(record, { force: true });
  const cmake = toolchainProgram(toolchain, "cmake");
  run(cmake, ["-S", root, "-B", folder, "-G", "Ninja", ...args], { env: environment, stdio: "pipe" });
  replaceFile(record, wanted);
}

/**
 * Brings a build up to date, then runs `use` before any other process can change it.
 * @param {Toolchain} toolchain
 * @param {Build} build
 * @param {() => void} use
 * @param {string} [target]
 */
export function compile(toolchain, build, use, target = "all") {
  return withLock(`${build.folder}.lock`, () => {
    configure(toolchain, build);
    const args = ["-C", build.folder, "-j", String(availableParallelism()), target];
    run(toolchainProgram(toolchain, "ninja"), args, { env: build.environment, stdio: ["ignore", 2, 2] });
    use();
  });
}
