// Installs the Bun that the tests use to run the package on JavaScriptCore, Safari's engine.
import { join } from "node:path";
import { replaceFile } from "./files.mjs";
import { root } from "./process.mjs";
import { runTimed } from "./progress.mjs";
import { installOnce } from "./toolchain.mjs";

/** Exact, because this version has the fault of Safari 26.2 that src/tasks/platform.hpp works around. */
const bunVersion = "1.3.3";

/**
 * Bun has an npm package for each platform, so none of them can be a dev dependency.
 * @returns {Promise<string>} the program's path
 */
export async function findBun() {
  const name = `@oven/bun-${process.platform}-${process.arch === "arm64" ? "aarch64" : process.arch}`;
  const recipe = `${name}@${bunVersion}`;
  const folder = join(root, "build/bun");
  await installOnce(folder, recipe, () => {
    replaceFile(join(folder, "package.json"), "{}");
    const options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
    return runTimed(`installing Bun ${bunVersion}`, "npm", ["install", ...options, recipe], { cwd: folder });
  });
  return join(folder, "node_modules", name, "bin/bun");
}
