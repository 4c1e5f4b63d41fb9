import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import * as THREE from "three";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { toGlb } from "../../scripts/assets/level.mjs";
import { file, model } from "../web/vox/write.js";
import { countColors, launchChromium, openPage } from "./support/browser.js";
import { eventually } from "./support/eventually.js";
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
  expect(await countColors(page)).toBeGreaterThan(5);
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

test("a .glb level: the walker climbs its stairs, barrels roll down its ramp, and a dropped file takes its place", async () => {
  const page = await open("glb");
  await eventually(() => output(page)).toBe("level.glb is solid");
  expect(await countColors(page)).toBeGreaterThan(15);
  const play = (steps) =>
    page.evaluate((steps) => {
      for (let step = 0; step < steps; step++) scene.update(1 / 60);
      return {
        walker: walker.character.getPosition(),
        barrels: barrels.map((barrel) => barrel.getPosition()),
      };
    }, steps);
  await page.keyboard.down("KeyW");
  const { walker } = await play(170);
  await page.keyboard.up("KeyW");
  // The terrace is 2.5 m high, beyond z = -6, and the ramp's foot is at z = 3.
  expect([walker.y, walker.z < -6]).toEqual([expect.closeTo(2.5 + 0.9, 1), true]);
  // The page has taken any number of steps by itself, so these must be enough for the last barrel with none.
  const { barrels } = await play(90);
  expect(barrels.filter(({ z }) => z > 3)).toHaveLength(8);

  const slab = new THREE.Mesh(new THREE.BoxGeometry(30, 2, 30), new THREE.MeshStandardMaterial());
  slab.position.set(100, 6, 0);
  const drop = (name, bytes) =>
    page.evaluate(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      [name, [...bytes]],
    );
  await drop("notes.txt", Buffer.from("no model"));
  await eventually(() => output(page)).toMatch(/^notes\.txt could not be read/);
  await drop("slab.glb", await toGlb(slab));
  await eventually(() => output(page)).toBe("slab.glb is solid");
  expect((await play(60)).walker.y).toBeCloseTo(7 + 0.9, 1);
});

test("Galacean: the crates land, a script hears it, and their entities rest on the floor", async () => {
  const page = await open("galacean");
  await eventually(() => output(page)).toBe("12 on the floor, 12 asleep");
  expect(await countColors(page)).toBeGreaterThan(2);
  const heights = await page.evaluate(() => crates.map((crate) => crate.transform.position.y));
  expect(heights).toEqual(Array(12).fill(expect.closeTo(0.5, 1)));
});

test("three players with 150 ms of delay, one of them late, roll back and end with the server's hash", async () => {
  const outfile = join(root, "build/examples/server/tested.js");
  const entryPoints = [join(root, "examples/server/server.ts")];
  buildSync({ entryPoints, outfile, bundle: true, format: "esm", packages: "external", tsconfigRaw: {} });
  const server = spawn(process.execPath, [outfile, "0"], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => server.kill());
  const [port] = String(await once(server.stdout, "data")).match(/\d+/);
  const tickOf = async (page) => Number((await output(page)).match(/^Tick (\d+)/)?.[1] ?? 0);
  const waitTicks = async (page, ticks) => {
    const goal = (await tickOf(page)) + ticks;
    await eventually(() => tickOf(page)).toBeGreaterThan(goal);
  };
  async function enter(host) {
    const page = await open("server", `?port=${port}`, host);
    await page.locator("input").fill("150");
    await waitTicks(page, 0);
    return page;
  }

  const [first, second] = [await enter({ isolated: true }), await enter({ isolated: false })];
  const stranger = new WebSocket(`ws://127.0.0.1:${port}`);
  await once(stranger, "open");
  for (const message of ["{", "null", '{"type":"input","tick":0,"input":"1"}', '{"type":"input"}'])
    stranger.send(message);
  stranger.close();
  // The first player drives the middle puck into the far goal, while the second gets out of its way.
  await second.keyboard.down("ArrowUp");
  await waitTicks(second, 45);
  await first.keyboard.down("ArrowRight");
  await eventually(() => output(second)).toMatch(/Score [1-9]/);

  const late = await enter();
  const pages = [first, second, late];
  await first.keyboard.up("ArrowRight");
  for (const key of ["ArrowDown", "ArrowLeft", "ArrowRight"]) {
    for (const page of pages) await page.keyboard.down(key);
    await waitTicks(late, 30);
    for (const page of pages) await page.keyboard.up(key);
  }
  expect(Number((await output(late)).match(/(\d+) ahead/)[1])).toBeGreaterThan(15);

  const said = once(server.stdout, "data");
  await late.locator("button").click();
  const [, moment, score] = String(await said).match(/^(Paused at tick \d+ with hash \w{16}) (\d+ : \d+)/);
  for (const page of pages) {
    await eventually(() => output(page)).toMatch(
      new RegExp(`^${moment}\\. Score ${score}, [1-9]\\d* rollbacks, 0 out of step$`),
    );
  }
});
