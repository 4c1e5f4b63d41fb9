import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";

/** Makes a production build of the app in `root`, with its own vite.config if it has one, in a temporary folder. */
export async function buildWithVite(root, config = {}) {
  const folder = mkdtempSync(join(tmpdir(), "scree-site-"));
  await build({
    root,
    logLevel: "warn",
    ...config,
    build: { ...config.build, outDir: folder, emptyOutDir: true },
  });
  return { folder, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
