// What a page downloads of the built package: minified, then gzipped, in bytes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { minify } from "./javascript.mjs";
import { root } from "./process.mjs";

/** The most that each download may weigh. */
export const sizeLimits = {
  threaded: 190_000,
  unthreaded: 190_000,
  galacean: 15_000,
  three: 15_000,
  react: 15_000,
  rigs: 15_000,
};

/** The files of dist/ that make up each download. */
export const downloads = {
  threaded: ["scree-threads.wasm", "scree-threads.js", "scree-worker.js", "index.js"],
  unthreaded: ["scree-single.wasm", "scree-single.js", "index.js"],
  galacean: ["galacean/index.js"],
  rigs: ["rigs/index.js"],
  three: ["three/index.js"],
  react: ["react/index.js", "three/index.js"],
  vox: ["vox/index.js"],
};

/** @param {string} file */
export function fileSize(file) {
  const bytes = readFileSync(join(root, "dist", file));
  const sent = file.endsWith(".js") ? minify(bytes) : bytes;
  return gzipSync(sent, { level: 9 }).length;
}

/** @param {string[]} files */
export function downloadSize(files) {
  return files.reduce((sum, file) => sum + fileSize(file), 0);
}
