// Running programs, and reporting their failure without a stack trace.
import { spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The project's folder. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/** A failure whose message tells the user all that there is to know. */
export class Failure extends Error {}

/**
 * Progress goes to stderr, since `npm pack` prints its result on stdout.
 * @param {string} message
 */
export function log(message) {
  process.stderr.write(`scree: ${message}\n`);
}

/**
 * Runs a program to its end in the project's folder, showing its output.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (result.status === 0) return;
  const cause = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
  const command = [program, ...args].join(" ").slice(0, 300);
  throw new Failure(`${result.stdout ?? ""}${result.stderr ?? ""}"${command}" failed (${cause})`);
}

/**
 * Runs a program that one of the dev dependencies provides.
 * @param {string} name
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function runTool(name, args, options) {
  run(join(root, "node_modules/.bin", name), args, options);
}

/**
 * The first of `names` that is a program on the PATH.
 * @param {string[]} names
 * @returns {string | undefined}
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}

/** @param {string} path */
export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * Runs every step, so that one run shows all that is wrong, and then fails if any did.
 * @param {string} job
 * @param {Record<string, () => unknown>} steps
 */
export async function runAll(job, steps) {
  const failed = [];
  for (const [name, step] of Object.entries(steps)) {
    log(`${job}: ${name}`);
    const start = Date.now();
    if (!(await succeeds(step))) failed.push(name);
    log(`${job}: ${name} took ${Math.round((Date.now() - start) / 1000)} s`);
  }
  if (failed.length > 0) throw new Failure(`${job} failed: ${failed.join("; ")}`);
}

/**
 * Runs a step, and reports its failure in place of throwing it.
 * @param {() => unknown} step
 */
export async function succeeds(step) {
  try {
    await step();
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    log(error.message);
    return false;
  }
}

/**
 * Runs the body of a command-line script.
 * @param {() => unknown} body
 */
export async function main(body) {
  if (!(await succeeds(body))) process.exitCode = 1;
}
