import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Threads need a cross-origin isolated page. `public/_headers` asks a static host for the same. */
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default defineConfig({
  root: here("."),
  base: "./",
  assetsInclude: ["**/*.vox", "**/*.glb"],
  server: { headers },
  preview: { headers },
  build: {
    outDir: here("../../site"),
    emptyOutDir: true,
    // Galacean is one module of about a megabyte.
    chunkSizeWarningLimit: 1500,
    rolldownOptions: { input: [here("index.html"), here("source.html")] },
  },
});
