// Runs scripts/toolchain.mjs with nothing on the PATH but stand-ins for the programs that it calls.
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
  addProgram("git", 'mkdir -p "$5" && cp "$HOME/emsdk" "$5"');
}

function start() {
  const env = { HOME: home, PATH: join(home, "bin") };
  const child = spawn(process.execPath, ["scripts/toolchain.mjs"], { cwd: root, env, detached: true });
  const result = Promise.all([once(child, "exit"), text(child.stderr)]);
  return { child, result: result.then(([[code], output]) => ({ code, output })) };
}

const run = () => start().result;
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

test("emsdk is cloned, installed and activated, once", async () => {
  addGit();
  expect(await run()).toEqual(success(/from emsdk/));
  expect(await run()).toEqual(success(/from emsdk/));
  expect(calls()).toEqual([
    expect.stringMatching(/^git clone .*emscripten-core\/emsdk/),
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

test("a failed install is not taken for a toolchain", async () => {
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
