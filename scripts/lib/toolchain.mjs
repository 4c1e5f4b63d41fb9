// Finds or installs Emscripten and the tools around it. Needs no npm package.
import { spawnSync } from "node:child_process";
import { realpathSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { readText, replaceFile, withLock } from "./files.mjs";
import { Failure, findProgram, isProgram, log, root, run } from "./process.mjs";

/** Exact, because web/runtime hosts this version's pthreads on workers of its own. */
export const emscriptenVersion = "4.0.9";

const condaPackages = [
  `emscripten=${emscriptenVersion}`,
  "glm=1.0",
  "doctest=2",
  "cmake",
  "ninja",
  "clang-tools=21",
];

/**
 * @typedef {object} Toolchain
 * @property {string} description Where it came from.
 * @property {string} emscripten The folder of emcc.
 * @property {string} [programs] A folder to look in before the PATH.
 * @property {string} [headers] A folder with glm/ and doctest/; without it CMake downloads them.
 * @property {NodeJS.ProcessEnv} environment For Emscripten alone: it may put another Node on the PATH.
 */

/** Where toolchains are installed. */
export function cacheFolder() {
  return process.env.SCREE_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "scree");
}

/** @returns {Promise<Toolchain>} */
export async function findToolchain() {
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
  return {
    description: `${emcc}, from the PATH`,
    emscripten: dirname(realpathSync(emcc)),
    environment: { ...process.env, EM_BINARYEN_ROOT: process.env.EM_BINARYEN_ROOT ?? binaryen() },
  };
}

/** @returns {Promise<Toolchain | undefined>} */
async function fromConda() {
  const prefix = join(cacheFolder(), "env");
  const recipe = condaPackages.join(" ");
  if (!isInstalled(prefix, recipe)) {
    const conda = findProgram("micromamba", "mamba", "conda");
    if (!conda) return undefined;
    await install(prefix, recipe, () => {
      log(`installing Emscripten ${emscriptenVersion} in ${prefix} with ${conda} (600 MB, once)`);
      const channel = ["--override-channels", "-c", "conda-forge"];
      run(conda, ["create", "-y", "-p", prefix, ...channel, ...condaPackages], { stdio: progress });
    });
  }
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

/** @returns {Promise<Toolchain>} */
async function fromEmsdk() {
  const folder = join(cacheFolder(), "emsdk");
  await install(folder, emscriptenVersion, () => {
    const git = findProgram("git");
    if (!git) {
      throw new Failure(
        `Building needs emcc ${emscriptenVersion}, micromamba, mamba, conda or git on the PATH.`,
      );
    }
    log(`installing Emscripten ${emscriptenVersion} in ${folder} with emsdk (once)`);
    const repository = "https://github.com/emscripten-core/emsdk.git";
    run(git, ["clone", "--depth", "1", repository, folder], { stdio: progress });
    for (const verb of ["install", "activate"]) {
      run(join(folder, "emsdk"), [verb, emscriptenVersion], { cwd: folder, stdio: progress });
    }
  });
  return {
    description: `${folder}, from emsdk`,
    emscripten: join(folder, "upstream/emscripten"),
    environment: { ...process.env, EM_CONFIG: join(folder, ".emscripten") },
  };
}

/** @type {import("node:child_process").StdioOptions} */
const progress = ["ignore", 2, 2];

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
 * The marker is written last, so an interrupted install is thrown away and done again.
 * @param {string} folder
 * @param {string} recipe
 * @param {() => void} fill
 */
async function install(folder, recipe, fill) {
  if (isInstalled(folder, recipe)) return;
  await withLock(`${folder}.lock`, () => {
    if (isInstalled(folder, recipe)) return;
    rmSync(folder, { recursive: true, force: true });
    fill();
    replaceFile(join(folder, ".installed"), recipe);
  });
}
