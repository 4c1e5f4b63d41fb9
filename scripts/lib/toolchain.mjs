// Finds or installs Emscripten and the tools around it. Needs no npm package.
import { spawnSync } from "node:child_process";
import { realpathSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { readText, replaceFile, withLock } from "./files.mjs";
import { Failure, findProgram, isProgram, log, root } from "./process.mjs";
import { ProgramFailure, runTimed } from "./progress.mjs";

/** Exact, because web/runtime hosts this version's pthreads on workers of its own. */
export const emscriptenVersion = "4.0.9";

/** What a build and the linters need besides Emscripten. */
const condaTools = ["doctest=2", "cmake", "ninja", "clang-tools=21"];

/** How conda, mamba and micromamba say that a channel has no such package. */
const noSuchPackage = /PackagesNotFoundError|nothing provides|does not exist \(perhaps/;

/**
 * @typedef {object} Toolchain
 * @property {string} description Where it came from.
 * @property {string} emscripten The folder of emcc.
 * @property {string} [programs] A folder to look in before the PATH.
 * @property {string} [headers] A folder with doctest/; without it CMake downloads that.
 * @property {NodeJS.ProcessEnv} environment For Emscripten alone: it may put another Node on the PATH.
 */

/** Where toolchains are installed. */
export function cacheFolder() {
  return process.env.SCREE_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "scree");
}

/**
 * Fails before it downloads a compiler if the build could not use it.
 * @returns {Promise<Toolchain>}
 */
export async function findToolchain() {
  if (process.platform === "win32") {
    throw new Failure(
      'Building on Windows needs WSL. Run "wsl --install", then clone and build in its Linux shell.',
    );
  }
  return fromPath() ?? (await fromConda()) ?? (await fromEmsdk());
}

/**
 * The path of a program such as cmake.
 * @param {Toolchain} toolchain
 * @param {string} name
 */
export function toolchainProgram(toolchain, name) {
  const own = toolchain.programs && join(toolchain.programs, name);
  const path = own && isProgram(own) ? own : findProgram(name);
  if (!path)
    throw new Failure(`${name} is not on the PATH. Install it, or micromamba, which brings every tool.`);
  return path;
}

/** @returns {Toolchain | undefined} */
function fromPath() {
  const emcc = findProgram("emcc");
  if (!emcc) return undefined;
  const version = spawnSync(emcc, ["-dumpversion"], { encoding: "utf8" }).stdout?.trim();
  if (version !== emscriptenVersion) {
    log(`passing over ${emcc}: its version is ${version || "unknown"}, not ${emscriptenVersion}`);
    return undefined;
  }
  requireBuildTools();
  return {
    description: `${emcc}, from the PATH`,
    emscripten: dirname(realpathSync(emcc)),
    environment: { ...process.env, EM_BINARYEN_ROOT: process.env.EM_BINARYEN_ROOT ?? binaryen() },
  };
}

/** @returns {Promise<Toolchain | undefined>} */
async function fromConda() {
  const prefix = await condaEnvironment(
    "env",
    [`emscripten=${emscriptenVersion}`, ...condaTools],
    `Emscripten ${emscriptenVersion} and the build tools (600 MB, once)`,
  );
  if (!prefix) return undefined;
  const programs = join(prefix, "bin");
  return {
    description: `${prefix}, from conda-forge`,
    emscripten: dirname(realpathSync(join(programs, "emcc"))),
    programs,
    headers: join(prefix, "include"),
    environment: {
      ...process.env,
      PATH: programs + delimiter + process.env.PATH,
      EM_BINARYEN_ROOT: binaryen(),
    },
  };
}

/**
 * The folder of an environment with these packages. Undefined if there is no conda, or if conda-forge lacks
 * one of them for this platform, as it lacks Emscripten for Linux on Arm.
 * @param {string} name
 * @param {string[]} packages
 * @param {string} contents
 * @returns {Promise<string | undefined>}
 */
async function condaEnvironment(name, packages, contents) {
  const prefix = join(cacheFolder(), name);
  const recipe = packages.join(" ");
  if (isInstalled(prefix, recipe)) return prefix;
  const conda = findProgram("micromamba", "mamba", "conda");
  const refusal = `${prefix}.unavailable`;
  if (!conda || readText(refusal) === recipe) return undefined;
  const args = ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages];
  try {
    await installOnce(prefix, recipe, () => runTimed(`installing ${contents} in ${prefix}`, conda, args));
    return prefix;
  } catch (error) {
    if (!(error instanceof ProgramFailure && noSuchPackage.test(error.output))) throw error;
    log(`passing over conda-forge, which lacks a package for this platform; delete ${refusal} to ask again`);
    replaceFile(refusal, recipe);
    return undefined;
  }
}

/** @returns {Promise<Toolchain>} */
async function fromEmsdk() {
  const folder = join(cacheFolder(), "emsdk");
  if (!isInstalled(folder, emscriptenVersion) && !findProgram("git")) {
    throw new Failure(
      `Building needs emcc ${emscriptenVersion}, micromamba, mamba, conda or git on the PATH.`,
    );
  }
  const tools = await condaEnvironment("tools", condaTools, "the build tools (once)");
  if (!tools) requireBuildTools();
  await installOnce(folder, emscriptenVersion, async () => {
    // At the tag, since later versions of emsdk need Python 3.10, which macOS does not come with.
    const clone = ["clone", "--depth", "1", "--branch", emscriptenVersion];
    const repository = "https://github.com/emscripten-core/emsdk.git";
    await runTimed(`cloning emsdk into ${folder}`, "git", [...clone, repository, folder]);
    const emsdk = join(folder, "emsdk");
    const options = { cwd: folder };
    await runTimed("installing Emscripten (once)", emsdk, ["install", emscriptenVersion], options);
    await runTimed("activating Emscripten", emsdk, ["activate", emscriptenVersion], options);
  });
  return {
    description: `${folder}, from emsdk`,
    emscripten: join(folder, "upstream/emscripten"),
    programs: tools && join(tools, "bin"),
    headers: tools && join(tools, "include"),
    environment: { ...process.env, EM_CONFIG: join(folder, ".emscripten") },
  };
}

/** For a toolchain that does not bring CMake and Ninja. */
function requireBuildTools() {
  const missing = ["cmake", "ninja"].filter((name) => !findProgram(name));
  if (missing.length === 0) return;
  const command =
    process.platform === "darwin" ? "brew install cmake ninja" : "sudo apt-get install cmake ninja-build";
  throw new Failure(
    `Building needs ${missing.join(" and ")} on the PATH. Run "${command}", or install micromamba, which brings every tool.`,
  );
}

/** conda-forge pairs this Emscripten with a Binaryen that is too old for it; npm has the right one. */
function binaryen() {
  return join(root, "node_modules/binaryen");
}

/**
 * @param {string} folder
 * @param {string} recipe
 */
function isInstalled(folder, recipe) {
  return readText(join(folder, ".installed")) === recipe;
}

/**
 * Fills a folder, unless it holds this recipe already.
 * The marker is written last, so an interrupted install is thrown away and done again.
 * @param {string} folder
 * @param {string} recipe
 * @param {() => Promise<void>} fill
 */
export async function installOnce(folder, recipe, fill) {
  if (isInstalled(folder, recipe)) return;
  await withLock(`${folder}.lock`, async () => {
    if (isInstalled(folder, recipe)) return;
    rmSync(folder, { recursive: true, force: true });
    await fill();
    replaceFile(join(folder, ".installed"), recipe);
  });
}
