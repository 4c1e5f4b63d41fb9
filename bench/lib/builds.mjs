// A build of Scree is a package folder: a package.json, and the dist/ that it names.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { UsageError } from "./command.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The folder, and the URLs of its entry points. */
export function findBuild(path) {
  const folder = resolve(path);
  const entry = (name) => pathToFileURL(createRequire(join(folder, "package.json")).resolve(name)).href;
  try {
    return { folder, main: entry("scree-physics"), galacean: entry("scree-physics/galacean") };
  } catch (error) {
    if (error.code !== "MODULE_NOT_FOUND") throw error;
    throw new UsageError(`${folder} holds no built scree-physics package`);
  }
}

/** A hash of the names and contents of the files under a folder, less installed packages. */
export function hashFolder(folder) {
  const hash = createHash("sha256");
  for (const name of readdirSync(folder).sort()) {
    if (name === "node_modules") continue;
    const path = join(folder, name);
    hash.update(name).update(statSync(path).isDirectory() ? hashFolder(path) : readFileSync(path));
  }
  return hash.digest("hex");
}
