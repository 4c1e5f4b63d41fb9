import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { listFiles } from "../../scripts/lib/files.mjs";
import { root } from "../../scripts/lib/process.mjs";
import { createProjectWithTarball, runFirstProgram } from "./project.js";

let project;
let installed;

beforeAll(async () => {
  project = await createProjectWithTarball();
  installed = join(project.folder, "node_modules/scree-physics");
});
afterAll(() => project?.remove());

const runScript = (code) => project.run(process.execPath, ["--input-type=module", "--eval", code]);

test("it installs with no dependency", () => {
  const packages = readdirSync(join(project.folder, "node_modules")).filter((name) => !name.startsWith("."));
  expect(packages).toEqual(["scree-physics"]);
});

test("it holds the build, the licences and the README, and no path of the machine that built it", () => {
  expect(readdirSync(installed).sort()).toEqual([
    "LICENSE",
    "NOTICES.md",
    "README.md",
    "dist",
    "package.json",
  ]);
  expect(listFiles(installed).filter((file) => readFileSync(file, "latin1").includes(root))).toEqual([]);
});

test("the README's first program compiles against it and runs", async () => {
  expect(await runFirstProgram(project)).not.toBe("");
});

test("a bouncing ball comes to rest on voxels, with no toolchain on the PATH", async () => {
  project.write(
    "ball.js",
    `import { createPhysics } from "scree-physics";
    const scene = (await createPhysics()).createScene();
    const terrain = scene.addCollider({ type: "static" }).addShape({ type: "voxels" });
    terrain.fill({ x: -32, y: -4, z: -32 }, { x: 32, y: 0, z: 32 }, 1);
    const shapes = [{ type: "sphere", radius: 0.5, restitution: 0.6 }];
    const ball = scene.addCollider({ type: "dynamic", position: { x: 0, y: 5, z: 0 }, shapes });
    for (let step = 0; step < 300; step++) scene.update(1 / 60);
    console.log(ball.getPosition().y);`,
  );
  expect(Number(await project.run(process.execPath, ["ball.js"], { PATH: "" }))).toBeCloseTo(0.5, 1);
});

test.each([
  ["nodenext", "nodenext"],
  ["preserve", "bundler"],
])("every entry point compiles strictly, with module %s and no skipLibCheck", async (module, resolution) => {
  project.write(
    "entries.ts",
    `export * as physics from "scree-physics";
    export * as galacean from "scree-physics/galacean";
    export * as rigs from "scree-physics/rigs";
    export * as vox from "scree-physics/vox";`,
  );
  const strict = ["--strict", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess"];
  const modules = ["--module", module, "--moduleResolution", resolution, "--target", "es2022"];
  expect(await project.runTool("tsc", ["entries.ts", "--noEmit", ...strict, ...modules])).toBe("");
});

test("each file that wasmUrl is asked for resolves as a subpath of the package", async () => {
  project.write(
    "subpaths.js",
    `import { createPhysics } from "scree-physics";
    const asked = [];
    const wasmUrl = (file) => (asked.push(file), import.meta.resolve("scree-physics/" + file));
    const threaded = await createPhysics({ threads: 2, wasmUrl });
    globalThis.crossOriginIsolated = false;
    const single = await createPhysics({ threads: 2, wasmUrl });
    console.log(JSON.stringify([asked.sort(), threaded.threadCount, single.threadCount]));`,
  );
  const files = ["scree-single.wasm", "scree-threads.wasm", "scree-worker.js"];
  expect(JSON.parse(await project.run(process.execPath, ["subpaths.js"]))).toEqual([files, 2, 1]);
});

test("publint finds nothing", async () => {
  expect(await project.runTool("publint", ["run", project.tarball, "--strict"])).toContain("All good");
});

test("arethetypeswrong finds nothing", async () => {
  // These are files to serve, not modules to import, so they have no types.
  const skipped = ["--exclude-entrypoints", "scree-worker.js", "scree-single.wasm", "scree-threads.wasm"];
  const options = ["--profile", "esm-only", "--no-definitely-typed", ...skipped];
  expect(await project.runTool("attw", [project.tarball, ...options])).toContain("node16 (from ESM)");
});

test("importing it, as a server does when it renders, loads nothing and defines nothing", async () => {
  const output = await runScript(`
    const calls = [];
    for (const name of ["compile", "instantiate", "Memory"]) WebAssembly[name] = () => calls.push(name);
    globalThis.fetch = () => calls.push("fetch");
    const before = new Set(Reflect.ownKeys(globalThis));
    for (const entry of ["", "/galacean", "/rigs", "/vox"]) await import("scree-physics" + entry);
    await new Promise((resolve) => setTimeout(resolve, 50));
    console.log(JSON.stringify([...calls, ...Reflect.ownKeys(globalThis).filter((key) => !before.has(key))]));`);
  expect(JSON.parse(output)).toEqual([]);
});

test("a stack trace maps back to the TypeScript source", async () => {
  project.write(
    "trace.js",
    `import { createPhysics } from "scree-physics";
    await createPhysics({ maxMemoryBytes: 70000 }).catch((error) => console.log(error.stack));`,
  );
  expect(await project.run(process.execPath, ["--enable-source-maps", "trace.js"])).toMatch(
    /web\/.*\.ts:\d+/,
  );
});
