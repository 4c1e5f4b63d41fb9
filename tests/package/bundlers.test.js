import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { isolationHeaders } from "../browser/support/server.js";
import { chromiumPages, expectThreadsIfIsolated, isolations, serveForTest } from "./pages.js";
import { createProjectWithTarball } from "./project.js";

const open = chromiumPages();
let project;

beforeAll(async () => {
  project = await createProjectWithTarball();
  project.copy("app");
});
afterAll(() => project?.remove());

/** Runs the app at `url` on the page's thread, then inside a Web Worker. */
async function expectAppRuns(url, isolated) {
  const { probe, errors } = await open(url);
  await expectThreadsIfIsolated(await probe({ threads: 2 }), isolated);
  await expectThreadsIfIsolated(await probe({ threads: 2 }, "probeInWorker"), isolated);
  expect(errors).toEqual([]);
}

/** Tests the built app in a folder of the project, served at `base`. */
function testBuild(folder, base = "/") {
  test.each(isolations)(
    `runs at ${base} and downloads one wasm, isolated: $isolated`,
    async ({ isolated }) => {
      const server = await serveForTest(join(project.folder, folder), { isolated, base });
      await expectAppRuns(server.url, isolated);
      const wasms = new Set(server.requests.filter((path) => path.endsWith(".wasm")));
      expect(wasms.size).toBe(1);
    },
  );
}

const addPage = (folder) =>
  copyFileSync(join(project.folder, "index.html"), join(project.folder, folder, "index.html"));

describe("Vite's dev server", () => {
  test.each(isolations)("runs the app, isolated: $isolated", async ({ isolated }) => {
    const server = await createServer({
      root: project.folder,
      logLevel: "warn",
      server: { host: "127.0.0.1", port: 0, headers: isolated ? isolationHeaders : {} },
    });
    onTestFinished(() => server.close());
    await server.listen();
    await expectAppRuns(server.resolvedUrls.local[0], isolated);
  });
});

describe("a Vite build", () => {
  beforeAll(async () => {
    await project.runTool("vite", ["build"]);
    await project.runTool("vite", ["build", "--base", "./", "--outDir", "relative"]);
  });
  testBuild("dist");
  testBuild("relative", "/games/quarry/");

  test("may import the package's files by their subpaths", async () => {
    project.write("subpaths/index.html", '<script type="module" src="./main.js"></script>');
    project.write(
      "subpaths/main.js",
      `import single from "scree-physics/scree-single.wasm?url&no-inline";
      import threads from "scree-physics/scree-threads.wasm?url&no-inline";
      import worker from "scree-physics/scree-worker.js?url&no-inline";
      import { createPhysics } from "scree-physics";
      import { probe } from "../probe.js";
      const files = { "scree-single.wasm": single, "scree-threads.wasm": threads, "scree-worker.js": worker };
      globalThis.probe = (options) => probe(createPhysics, { ...options, wasmUrl: (file) => files[file] });`,
    );
    await project.runTool("vite", ["build", "subpaths"]);
    for (const { isolated } of isolations) {
      const server = await serveForTest(join(project.folder, "subpaths/dist"), { isolated });
      const { probe } = await open(server.url);
      await expectThreadsIfIsolated(await probe({ threads: 2 }), isolated);
    }
  });

  test("leaves out the entry points that the app does not import", () => {
    const assets = join(project.folder, "dist/assets");
    const scripts = readdirSync(assets).filter((name) => name.endsWith(".js"));
    const code = scripts.map((name) => readFileSync(join(assets, name), "utf8")).join("");
    expect(code).toContain("createPhysics");
    expect(code).not.toMatch(/parseVox|createPhysicsScene/);
  });
});

describe("a webpack build", () => {
  let problems;
  beforeAll(async () => {
    const config = {
      mode: "production",
      context: project.folder,
      entry: "./main.js",
      output: { path: join(project.folder, "webpack") },
      // Its advice on sizes counts both wasm files, uncompressed.
      performance: false,
    };
    const stats = await new Promise((resolve, reject) => {
      webpack(config, (error, result) => (error ? reject(error) : resolve(result)));
    });
    problems = [...stats.compilation.errors, ...stats.compilation.warnings];
    addPage("webpack");
  });

  test("has no error or warning", () => expect(problems).toEqual([]));
  testBuild("webpack", "/games/quarry/");
});

describe("an esbuild bundle with the package's files copied beside it", () => {
  beforeAll(async () => {
    const options = ["--bundle", "--format=esm", "--minify", "--outdir=esbuild"];
    await project.runTool("esbuild", ["main.js", "worker.js", ...options]);
    for (const file of ["scree-threads.wasm", "scree-single.wasm", "scree-worker.js"]) {
      const source = join(project.folder, "node_modules/scree-physics/dist", file);
      copyFileSync(source, join(project.folder, "esbuild", file));
    }
    addPage("esbuild");
  });
  testBuild("esbuild");
});
