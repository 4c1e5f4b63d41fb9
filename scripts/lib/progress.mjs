// Tells what a slow part of the set-up is doing, and how long it took. Needs no npm package.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Failure, log, root } from "./process.mjs";

/** @param {number} start From `Date.now()`. */
function elapsedSince(start) {
  const seconds = Math.round((Date.now() - start) / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/**
 * Names a task as it starts, and gives its time as it ends.
 * @template T
 * @param {string} task Such as "installing the npm packages".
 * @param {() => T | Promise<T>} body
 * @returns {Promise<T>}
 */
export async function timed(task, body) {
  log(task);
  const start = Date.now();
  const result = await body();
  log(`${task} took ${elapsedSince(start)}`);
  return result;
}

/** A program that has failed. Its output has been shown already. */
export class ProgramFailure extends Failure {
  output = "";
}

/**
 * Runs a program to its end with its output on stderr. Whenever it is silent for `quietSeconds`, says
 * that it is still at work.
 * @param {string} task
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, quietSeconds?: number }} [options]
 */
export async function runWithProgress(task, program, args, { quietSeconds = 15, ...options } = {}) {
  const start = Date.now();
  const child = spawn(program, args, { cwd: root, stdio: ["ignore", "pipe", "pipe"], ...options });
  const reminder = setInterval(() => log(`still ${task}, after ${elapsedSince(start)}`), quietSeconds * 1000);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
      process.stderr.write(text);
      reminder.refresh();
    });
  }
  const cause = await once(child, "close").then(
    ([code, signal]) => (code === 0 ? undefined : (signal ?? `exit code ${code}`)),
    (error) => error.message,
  );
  clearInterval(reminder);
  if (cause === undefined) return;
  const failure = new ProgramFailure(`"${[program, ...args].join(" ").slice(0, 300)}" failed (${cause})`);
  failure.output = output;
  throw failure;
}

/**
 * Runs a program as a task of its own.
 * @param {Parameters<typeof runWithProgress>} call
 */
export function runTimed(...call) {
  return timed(call[0], () => runWithProgress(...call));
}
