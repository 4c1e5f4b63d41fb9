// The demo's level, ragdolls, town and table games, and what all scenes share: dragging, rewinding and saving.
import { readFileSync } from "node:fs";
import * as THREE from "three";
import { expect, onTestFinished, test } from "vitest";
import { toGlb } from "../../scripts/assets/level.mjs";
import {
  button,
  choose,
  desktop,
  freeze,
  hash,
  movers,
  phone,
  readout,
  reset,
  run,
  screenOf,
  setUpDemo,
} from "./demo-support.js";
import { countColors, launchChromium, launchFirefox } from "./support/browser.js";
import { eventually } from "./support/eventually.js";
import { serve } from "./support/server.js";

const open = setUpDemo();
const bodies = async (page) => (await movers(page)).filter(({ type }) => type === "dynamic");
const click = async (page, point) => page.mouse.click(...(await screenOf(page, point)));

/** Presses on a point of the world, and drags it to another, which the game gets a second to follow. */
async function drag(page, from, to) {
  await page.mouse.move(...(await screenOf(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await screenOf(page, to)));
  await run(page, 60);
}

async function hold(page, key, steps) {
  await page.keyboard.down(key);
  await run(page, steps);
  await page.keyboard.up(key);
}

test("level: the walker walks, the car drives through the barrels, and a .glb of the visitor's takes its place", async () => {
  const page = await open.still("level", desktop);
  const walker = () => page.evaluate(() => app.demo.scene.characters[0].getPosition());
  const barrels = async () => (await bodies(page)).filter(({ shape }) => shape === "cylinder");
  await hold(page, "KeyW", 60);
  expect(await walker()).toMatchObject({ y: expect.closeTo(0.9, 1), z: expect.closeTo(8 - 5, 0) });
  expect(Math.max(...(await barrels()).map(({ y }) => y))).toBeCloseTo(3.5 * 1.1, 1);
  await page.keyboard.press("Digit2");
  await hold(page, "KeyW", 200);
  expect(await readout(page, "Speed")).toBeGreaterThan(20);
  expect((await barrels()).filter(({ z }) => z < -10).length).toBeGreaterThan(1);

  const pick = (name, bytes) =>
    page.setInputFiles(".file input", { name, buffer: Buffer.from(bytes), mimeType: "model/gltf-binary" });
  await pick("notes.glb", "no model");
  await eventually(() => page.locator(".note").textContent()).toBe("notes.glb: it is not a .glb file");
  await pick("speck.glb", await toGlb(new THREE.Mesh(new THREE.BoxGeometry(0, 0, 0))));
  await eventually(() => page.locator(".note").textContent()).toMatch(
    /^speck\.glb: .*no mesh with a triangle/,
  );
  await run(page, 1);
  const slab = new THREE.Mesh(new THREE.BoxGeometry(40, 2, 30), new THREE.MeshStandardMaterial());
  slab.position.set(100, 6, 0);
  await pick("slab.glb", await toGlb(slab));
  await eventually(() => page.locator(".note").textContent()).toBe("slab.glb: 40 × 2 × 30 m");
  await run(page, 30);
  expect((await walker()).y).toBeCloseTo(7.9, 1);
});

test("ragdolls: one is lifted by a drag, and a click drops in another", async () => {
  const page = await open.still("ragdolls", desktop);
  await run(page, 240);
  const limbs = await bodies(page);
  // The highest heavy part lies on top of any others.
  const heaviest = Math.max(...limbs.map(({ mass }) => mass));
  const torso = limbs.filter(({ mass }) => mass > 0.8 * heaviest).reduce((a, b) => (b.y > a.y ? b : a));
  await drag(page, torso, { ...torso, y: torso.y + 2 });
  const held = await page.evaluate(() =>
    app.demo.scene.joints.find(({ type }) => type === "grab").a.getPosition(),
  );
  expect(held.y).toBeGreaterThan(torso.y + 1.2);
  await page.mouse.up();
  await click(page, { x: 3.5, y: 1.2, z: 0 });
  expect((await bodies(page)).length).toBe((limbs.length * 13) / 12);
});

test("town: bombs bring the tower down, and a rewind puts it back", async () => {
  const page = await open.still("town", desktop);
  const towerTop = () =>
    page.evaluate(() => app.demo.scene.raycast({ x: 8.9, y: 90, z: -3.9 }, { x: 0, y: -1, z: 0 }).point.y);
  const whole = await towerTop();
  expect(whole).toBeGreaterThan(28);
  await page.getByRole("slider", { name: "Blast" }).fill("6");
  await run(page, 10);
  await click(page, { x: 9, y: 7.7, z: -1.5 });
  await run(page, 200);
  expect(await readout(page, "Loose pieces")).toBeGreaterThan(0);
  expect(await towerTop()).toBeLessThan(whole - 5);

  await page.getByRole("slider", { name: "Rewind" }).fill("-10");
  await run(page, 0);
  expect([await towerTop(), await readout(page, "Blocks blown")]).toEqual([whole, 0]);
});

test("Jenga: the tower stands, also without a middle block, and falls when it is pulled", async () => {
  const page = await open.still("jenga", desktop);
  await run(page, 120);
  // The middle block of the seventh storey, by its end.
  await click(page, { x: 0.0375, y: 6.5 * 0.015, z: 0 });
  await run(page, 180);
  expect((await bodies(page))[19].y).toBeLessThan(0.02);
  expect(await readout(page, "Height")).toBeGreaterThan(265);
  const side = { x: 0, y: 6.5 * 0.015, z: 0.037 };
  await drag(page, side, { ...side, x: -0.1, z: 0.12 });
  await page.mouse.up();
  await run(page, 120);
  expect(await readout(page, "Height")).toBeLessThan(200);
});

test("billiards: a break scatters the rack, the balls stop, and one is dragged into a pocket", async () => {
  const page = await open.still("billiards", desktop);
  const racked = await bodies(page);
  await click(page, racked[1]);
  await run(page, 1200);
  const balls = await bodies(page);
  const hasLeft = ({ x, z }) => Math.hypot(x, z + 0.68) > 0.2;
  expect(balls.filter(hasLeft).length).toBeGreaterThan(7);
  expect(
    balls.filter(
      ({ y, velocity }) => Math.abs(y - 0.0286) > 0.003 || Math.hypot(velocity.x, velocity.z) > 0.01,
    ),
  ).toEqual([]);

  await reset(page);
  await page.evaluate(() => app.demo.scene.colliders.at(-1).setPosition({ x: 0.45, y: 0.0286, z: 1.01 }));
  await drag(page, { x: 0.45, y: 0.0286, z: 1.01 }, { x: 0.575, y: 0.0286, z: 1.135 });
  await page.mouse.up();
  await run(page, 60);
  expect(await readout(page, "Potted")).toBe(1);
});

test("billiards: on a phone held sideways no control covers a pocket", async () => {
  const page = await open.still("billiards", { ...phone, viewport: { width: 667, height: 331 } });
  for (const x of [-0.56, 0.56]) {
    for (const z of [-1.12, 0, 1.12]) {
      const at = await screenOf(page, { x, y: 0, z });
      expect(await page.evaluate((at) => document.elementFromPoint(...at)?.tagName, at)).toBe("CANVAS");
    }
  }
});

test("every scene draws, rewinds and plays on as it did, and opens from its file as it was saved", async () => {
  const page = await open.still("triggers", desktop);
  const options = await page.locator("#scenes option").allTextContents();
  for (const title of options.filter((title) => title !== "Triggers")) {
    await choose(page, title);
    if (title === "Pile") await page.getByRole("slider", { name: "Bodies" }).fill("250");
    await run(page, 60);
    expect(await countColors(page, "app.engine.update()"), title).toBeGreaterThan(15);
    const present = await hash(page);
    await page.getByRole("slider", { name: "Rewind" }).fill("-0.6");
    const age = await page.evaluate(() => app.history.age);
    expect(Math.abs(age - 36), title).toBeLessThan(10);
    await run(page, age);
    expect(await hash(page), title).toBe(present);

    const saved = await movers(page);
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save").click()]);
    const buffer = readFileSync(await download.path());
    await choose(page, "Triggers");
    await page.setInputFiles("#saved-file", { name: download.suggestedFilename(), buffer, mimeType: "" });
    await eventually(() => page.title()).toBe(`Scree: ${title}`);
    const places = (list) => list.map(({ x, y, z }) => [x, y, z].map((value) => expect.closeTo(value, 1)));
    expect((await movers(page)).map(({ x, y, z }) => [x, y, z])).toEqual(places(saved));
    await run(page, 2);

    if (title !== "Pinball") continue;
    await page.setInputFiles("#saved-file", {
      name: "cut.scree",
      buffer: buffer.subarray(0, -99),
      mimeType: "",
    });
    await eventually(() => page.getByRole("alert").textContent()).toMatch(
      /^cut\.scree could not be opened: .*cut short/,
    );
    await run(page, 2);
  }
});

test("the triggers draw, rewind, and open from their file", async () => {
  const page = await open("triggers", desktop);
  await eventually(() => page.evaluate(() => app.state.time)).toBeGreaterThan(1.5);
  await freeze(page);
  expect(await countColors(page, "app.engine.update()")).toBeGreaterThan(15);
  const present = await page.evaluate(() => app.state.time);
  await page.getByRole("slider", { name: "Rewind" }).fill("-1");
  expect(await page.evaluate(() => app.state.time)).toBeCloseTo(present - 1, 0);

  const saved = await movers(page);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save").click()]);
  await choose(page, "Jenga");
  await page.setInputFiles("#saved-file", await download.path());
  await eventually(() => page.title()).toBe("Scree: Triggers");
  const places = (list) => list.map(({ x, z }) => [x, z]);
  expect(places(await movers(page))).toEqual(places(saved));
});

test("with no WebGL, the page says what to do", async () => {
  const [server, browser] = await Promise.all([serve(open.folder()), launchChromium()]);
  onTestFinished(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.goto(server.url);
  await eventually(() => page.locator("#loading p").textContent()).toMatch(/WebGL 2.*hardware acceleration/);
});

test("it starts in Firefox", async () => {
  const [server, browser] = await Promise.all([serve(open.folder(), { isolated: true }), launchFirefox()]);
  onTestFinished(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.setViewport({ width: 400, height: 300 });
  // Headless Firefox has no WebGL without a display. There all else runs, on a context that draws nothing.
  await page.evaluateOnNewDocument(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    const answers = {
      getExtension: null,
      getParameter: 16,
      getShaderParameter: true,
      getShaderInfoLog: "",
      getShaderPrecisionFormat: { precision: 23 },
    };
    const answer = (name) => (_, key) =>
      name === "getProgramParameter" ? key === WebGL2RenderingContext.LINK_STATUS : answers[name];
    const blind = new Proxy(
      {},
      { get: (_, name) => (name === "then" ? undefined : (WebGL2RenderingContext[name] ?? answer(name))) },
    );
    HTMLCanvasElement.prototype.getContext = function orBlind(type, options) {
      return getContext.call(this, type, options) ?? blind;
    };
  });
  await page.goto(`${server.url}#level`);
  const read = () =>
    page.evaluate(() =>
      globalThis.app?.steps > 3 ? "plays" : document.querySelector("#loading p").textContent,
    );
  await eventually(read).toMatch(/plays|could not/);
  expect(await read()).toBe("plays");
});
