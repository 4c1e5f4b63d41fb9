// File operations that are safe beside other runs of the same scripts.
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { log } from "./process.mjs";

/**
 * A file's text, or undefined where there is no such file.
 * @param {string} path
 */
export function readText(path) {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/**
 * Replaces a file in one step, so that a reader never sees half of it. An equal file is left alone.
 * @param {string} path
 * @param {string | Uint8Array} contents
 */
export function replaceFile(path, contents) {
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(contents))) return;
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, contents);
  renameSync(draft, path);
}

/**
 * The paths of all files under a folder, sorted.
 * @param {string} folder
 * @returns {string[]}
 */
export function listFiles(folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.name !== "node_modules")
    .flatMap((entry) =>
      entry.isDirectory() ? listFiles(join(folder, entry.name)) : join(folder, entry.name),
    )
    .sort();
}

/**
 * Runs `body` while no other process holds the lock at `path`. A lock whose holder has died is taken over.
 * @template T
 * @param {string} path
 * @param {() => T | Promise<T>} body
 * @returns {Promise<T>}
 */
export async function withLock(path, body) {
  mkdirSync(dirname(path), { recursive: true });
  for (let tries = 0; !takeLock(path); tries++) {
    if (tries === 5) log(`waiting for process ${readText(path)}, which holds ${path}`);
    await sleep(200);
  }
  try {
    return await body();
  } finally {
    rmSync(path, { force: true });
  }
}

/** @param {string} path */
function takeLock(path) {
  // A hard link appears with its contents or not at all, so a lock always names its holder.
  const claim = `${path}.${process.pid}`;
  writeFileSync(claim, String(process.pid));
  try {
    linkSync(claim, path);
    return true;
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    const holder = readText(path);
    if (holder !== undefined && !isRunning(Number(holder)) && readText(path) === holder) {
      rmSync(path, { force: true });
    }
    return false;
  } finally {
    rmSync(claim);
  }
}

/** @param {number} id */
function isRunning(id) {
  try {
    return id > 0 && process.kill(id, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** @param {unknown} error */
function errorCode(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}
