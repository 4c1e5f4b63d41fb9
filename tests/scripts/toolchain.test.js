// Runs the set-up scripts with nothing on the PATH but stand-ins for the programs that it calls.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeEach, expect, test } from "vitest";
import { readText } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/process.mjs";
import { emscriptenVersion } from "../../scripts/lib/toolchain.mjs";

let home;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "scree toolchain "));
  mkdirSync(join(home, "bin"));
  for (const name of ["cmake", "ninja"]) addProgram(name, "");
  return () => rmSync(home, { recursive: true });
});

/** A shell script that records its call and then runs `body`. */
const script = (body) => `#!/bin/sh\nPATH=/usr/bin:/bin\necho "\${0##*/} $*" >> "$HOME/calls"\n${body}\n`;
const addProgram = (name, body) => writeFileSync(join(home, "bin", name), script(body), { mode: 0o755 });
const calls = () => (readText(join(home, "calls")) ?? "").split("\n").filter(Boolean);

// The fourth argument of `create -y -p PREFIX`.
const createEnvironment = 'mkdir -p "$4/bin" && touch "$4/bin/emcc"';

function addGit() {
  writeFileSync(join(home, "emsdk"), script(""), { mode: 0o755 });
  addProgram("git", 'for folder; do :; done; mkdir -p "$folder" && cp "$HOME/emsdk" "$folder"');
}

/** Node's arguments for running a script as if on another system. */
const on = (platform) => [
  "--import",
  `data:text/javascript,Object.defineProperty(process, "platform", { value: "${platform}" })`,
];

function start(args = ["scripts/toolchain.mjs"]) {
  const env = { HOME: home, PATH: join(home, "bin") };
  const child = spawn(process.execPath, args, { cwd: root, env, detached: true });
  const result = Promise.all([once(child, "exit"), text(child.stderr)]);
  return { child, result: result.then(([[code], output]) => ({ code, output })) };
}

const run = (args) => start(args).result;
const failure = (pattern) => ({ code: 1, output: expect.stringMatching(pattern) });
const success = (pattern) => ({ code: 0, output: expect.stringMatching(pattern) });

test("an emcc of the right version comes first", async () => {
  addProgram("emcc", `echo ${emscriptenVersion}`);
  addProgram("micromamba", createEnvironment);
  expect(await run()).toEqual(success(/bin\/emcc, from the PATH/));
  expect(calls()).toEqual(["emcc -dumpversion"]);
});

test("an emcc of another version is passed over, with the reason", async () => {
  addProgram("emcc", "echo 3.1.6");
  addProgram("micromamba", createEnvironment);
  expect(await run()).toEqual(success(/3\.1\.6, not .*from conda-forge/s));
});

test.each(["micromamba", "mamba", "conda"])("%s comes before emsdk, and runs once", async (name) => {
  addProgram(name, createEnvironment);
  addGit();
  expect(await run()).toEqual(success(/\.cache\/scree\/env, from conda-forge/));
  expect(await run()).toEqual(success(/^scree: toolchain: [^\n]*\n$/));
  expect(calls()).toEqual([expect.stringContaining(`-c conda-forge emscripten=${emscriptenVersion}`)]);
});

test("emsdk is cloned at its tag, installed and activated, once", async () => {
  addGit();
  expect(await run()).toEqual(success(/from emsdk/));
  expect(await run()).toEqual(success(/from emsdk/));
  expect(calls()).toEqual([
    expect.stringMatching(`^git clone .*--branch ${emscriptenVersion} .*emscripten-core/emsdk`),
    `emsdk install ${emscriptenVersion}`,
    `emsdk activate ${emscriptenVersion}`,
  ]);
});

test("with none of them, it fails and names what to install", async () => {
  expect(await run()).toEqual({
    code: 1,
    output: expect.stringMatching(/^scree: .*emcc.*micromamba.*git.*\n$/),
  });
});

test.each([[["cmake"]], [["ninja"]], [["cmake", "ninja"]]])(
  "without %j, set-up names what is missing and downloads nothing",
  async (names) => {
    addGit();
    addProgram("npm", "exit 1");
    for (const name of names) rmSync(join(home, "bin", name));
    const advice = `needs ${names.join(" and ")} on the PATH`;
    expect(await run([...on("linux"), "scripts/setup.mjs"])).toEqual(failure(`${advice}.*apt-get`));
    addProgram("emcc", `echo ${emscriptenVersion}`);
    expect(await run([...on("darwin"), "scripts/setup.mjs"])).toEqual(failure(`${advice}.*brew`));
    expect(calls()).toEqual(["emcc -dumpversion"]);
  },
);

test("conda needs no CMake or Ninja, since it brings them", async () => {
  addProgram("micromamba", createEnvironment);
  for (const name of ["cmake", "ninja"]) rmSync(join(home, "bin", name));
  expect(await run()).toEqual(success(/from conda-forge/));
  expect(calls()).toEqual([expect.stringContaining(" cmake ninja ")]);
});

test.each([
  ["micromamba", "emscripten =4.0.9 * does not exist (perhaps a typo or a missing channel)."],
  ["mamba", "nothing provides requested emscripten 4.0.9"],
  ["conda", "PackagesNotFoundError: The following packages are not available from current channels"],
])("where %s has no Emscripten, it brings the other tools and emsdk the compiler", async (name, refusal) => {
  addProgram(name, `case "$*" in *emscripten=*) echo "${refusal}" >&2; exit 1;; esac; ${createEnvironment}`);
  addGit();
  rmSync(join(home, "bin/ninja"));
  expect(await run()).toEqual(success(/passing over conda-forge.*from emsdk/s));
  expect(await run()).toEqual(success(/^scree: toolchain: [^\n]*from emsdk\n$/));
  expect(calls()).toEqual([
    expect.stringContaining("emscripten="),
    expect.stringMatching(/scree\/tools .* cmake ninja /),
    expect.stringMatching(/^git clone/),
    `emsdk install ${emscriptenVersion}`,
    `emsdk activate ${emscriptenVersion}`,
  ]);
});

test("where conda has none of the packages, emsdk uses the tools on the PATH", async () => {
  addProgram("conda", "echo PackagesNotFoundError; exit 1");
  addGit();
  expect(await run()).toEqual(success(/from emsdk/));
  expect(await run()).toEqual(success(/^scree: toolchain: [^\n]*from emsdk\n$/));
});

test.each(["scripts/setup.mjs", "scripts/toolchain.mjs"])(
  "on Windows, %s asks for WSL at once",
  async (path) => {
    for (const name of ["npm", "micromamba"]) addProgram(name, "exit 1");
    expect(await run([...on("win32"), path])).toEqual(failure(/^scree: .*WSL.*\n$/));
    expect(calls()).toEqual([]);
  },
);

test("an install is named as it starts, shows its output, and ends with its time", async () => {
  addProgram("micromamba", `echo Linking cmake; ${createEnvironment}`);
  expect(await run()).toEqual(
    success(/^scree: installing Emscripten.*\nLinking cmake\nscree: installing Emscripten.* took \d+ s\n/),
  );
});

test("a program that is silent is said to be still at work", async () => {
  addProgram("quiet", "sleep 0.5");
  const code = `import { runWithProgress } from "./scripts/lib/progress.mjs";
    await runWithProgress("linking", "quiet", [], { quietSeconds: 0.05 });`;
  expect(await run(["--input-type=module", "--eval", code])).toEqual(
    success(/^(scree: still linking, after \d+ s\n)+$/),
  );
});

test("a failed install is not taken for a toolchain, nor for a reason to use emsdk", async () => {
  addGit();
  addProgram("micromamba", `${createEnvironment}; exit 3`);
  expect(await run()).toEqual({ code: 1, output: expect.stringContaining("exit code 3") });
  addProgram("micromamba", createEnvironment);
  expect(await run()).toEqual(success(/installing/));
});

test("an install that was killed is thrown away and done again", async () => {
  const leftover = join(home, ".cache/scree/env/half");
  addProgram("micromamba", 'mkdir -p "$4" && touch "$4/half" && sleep 60');
  const { child, result } = start();
  await expect.poll(() => existsSync(leftover), { timeout: 30_000 }).toBe(true);
  process.kill(-child.pid, "SIGKILL");
  await result;

  addProgram("micromamba", createEnvironment);
  expect(await run()).toEqual(success(/from conda-forge/));
  expect(existsSync(leftover)).toBe(false);
});

test("runs at once share one install", async () => {
  addProgram("micromamba", `sleep 1 && ${createEnvironment}`);
  const results = await Promise.all([run(), run(), run()]);
  expect(results).toEqual(Array(3).fill(success(/from conda-forge/)));
  expect(calls()).toHaveLength(1);
});
