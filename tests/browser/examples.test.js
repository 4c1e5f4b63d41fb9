import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { file, model } from "../web/vox/write.js";
import { eventually } from "./demo-support.js";
import { launchChromium, openPage } from "./support/browser.js";
import { serve } from "./support/server.js";
import { buildWithVite } from "./support/vite.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "scree-examples-"));
let browser;

beforeAll(async () => {
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true, force: true });
});

/** Opens an example after a production build with no configuration, and fails the test on any console error. */
async function open(name, query = "", host = {}) {
  const site = await buildWithVite(join(root, "examples", name), { logLevel: "error" });
  const server = await serve(site.folder, host);
  const { page, errors } = await openPage(browser, server.url + query, {
    viewport: { width: 680, height: 480 },
  });
  onTestFinished(async () => {
    await page.close();
    server.close();
    site.remove();
    expect(errors).toEqual([]);
  });
  return page;
}

const output = (page) => page.locator("output").textContent();

describe("level", () => {
  const runInNode = (...args) =>
    promisify(execFile)(process.execPath, ["scripts/example.mjs", "examples/level/main.ts", ...args], {
      cwd: root,
    });

  /** Checks what the program printed. It returns the hash of the last state. */
  function expectSettled(report) {
    expect(report).toMatch(/^step: \d+\.\d+ ms/m);
    expect(report).toMatch(/^at rest: 2000 of 2000$/m);
    expect(report).toMatch(/^in a solid cell: 0\nunder the floor: 0$/m);
    return report.match(/^hash: (\w+)$/m)[1];
  }

  async function expectTheSameEverywhere(path) {
    const hash = expectSettled((await runInNode(path)).stdout);
    for (const isolated of [true, false]) {
      const intercept = (request, response) => request === "/level.vox" && response.end(readFileSync(path));
      const page = await open("level", "?vox=level.vox", { isolated, intercept });
      await eventually(() => page.locator("pre").textContent()).toMatch(/passed|failed/);
      const report = await page.locator("pre").textContent();
      expect(expectSettled(report)).toBe(hash);
      expect(Number(report.match(/^threads: \d+ of (\d+)$/m)[1]) > 1).toBe(isolated);
    }
  }

  test("with no argument, bodies settle on its own hills", async () => {
    expectSettled((await runInNode()).stdout);
  });

  test("a .vox file ends in the same state in Node and in Chromium, isolated or not", async () => {
    const path = join(scratch, "steps.vox");
    const cells = Array.from({ length: 64 * 64 * 8 }, (_, cell) => [
      cell & 63,
      (cell >> 6) & 63,
      cell >> 12,
      1,
    ]);
    const steps = cells.filter(([x, y, z]) => z <= ((x >> 2) + (y >> 2)) % 8);
    writeFileSync(path, file([model([64, 64, 8], steps)]));
    await expectTheSameEverywhere(path);
  });

  test("so does a whole level that MagicaVoxel wrote", async ({ skip }) => {
    const path = join(root, "../shared/vox/monu9.vox");
    skip(!existsSync(path), "it is someone else's work, and is not in ../shared/vox on this machine");
    await expectTheSameEverywhere(path);
  });

  test("a file that is no level is named in an error", async () => {
    await expect(runInNode("package.json")).rejects.toMatchObject({
      stderr: expect.stringMatching(/^package\.json: /),
    });
  });
});

test("three.js: the boxes come to rest, and the InstancedMesh holds their poses", async () => {
  const page = await open("three");
  await eventually(() => output(page)).toMatch(/of 400 awake/);
  await page.evaluate(() => {
    for (let step = 0; step < 900; step++) scene.update(1 / 60);
  });
  await eventually(() => output(page)).toBe("0 of 400 awake");
  const boxes = await page.evaluate(() =>
    colliders.map((collider, index) => ({
      drawn: [...boxes.instanceMatrix.array.subarray(16 * index + 12, 16 * index + 15)],
      position: collider.getPosition(),
    })),
  );
  for (const { drawn, position } of boxes) {
    expect(drawn).toEqual([position.x, position.y, position.z].map((value) => expect.closeTo(value, 4)));
    expect(position.y).toBeGreaterThan(0.47);
  }
  expect(Math.min(...boxes.map(({ position }) => position.y))).toBeCloseTo(0.5, 1);
});

test("Galacean: the crates land, a script hears it, and their entities rest on the floor", async () => {
  const page = await open("galacean");
  await eventually(() => output(page)).toBe("12 on the floor, 12 asleep");
  const heights = await page.evaluate(() => crates.map((crate) => crate.transform.position.y));
  expect(heights).toEqual(Array(12).fill(expect.closeTo(0.5, 1)));
});

test("a Node server keeps an early and a late browser in step, and ignores bad messages", async () => {
  const outfile = join(root, "build/examples/server/tested.js");
  const entryPoints = [join(root, "examples/server/server.ts")];
  buildSync({ entryPoints, outfile, bundle: true, format: "esm", packages: "external", tsconfigRaw: {} });
  const server = spawn(process.execPath, [outfile, "0"], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => server.kill());
  const [port] = String(await once(server.stdout, "data")).match(/\d+/);
  const steps = async (page) => Number((await output(page)).match(/(\d+) steps/)?.[1] ?? 0);

  const early = await open("server", `?port=${port}`, { isolated: true });
  await eventually(() => steps(early)).toBeGreaterThan(30);
  const stranger = new WebSocket(`ws://127.0.0.1:${port}`);
  await once(stranger, "open");
  for (const message of ["{", "null", '{"x":1e99,"z":0}', '{"x":"1","z":0}']) stranger.send(message);
  stranger.close();
  await early.mouse.click(150, 230);

  const late = await open("server", `?port=${port}`);
  await eventually(() => steps(late)).toBeGreaterThan(30);
  await late.mouse.click(260, 190);
  const goal = (await steps(late)) + 120;
  for (const page of [early, late]) {
    await eventually(() => steps(page)).toBeGreaterThan(goal);
    expect(await output(page)).toMatch(/^32 balls, \d+ steps, 0 out of step$/);
  }
});
