// Opens the demo's production build, and plays it as a visitor does.
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium, openPage } from "./support/browser.js";
import { eventually } from "./support/eventually.js";
import { serve } from "./support/server.js";
import { buildWithVite } from "./support/vite.js";

/** WebGL runs in software here, so the screens are small. */
export const desktop = { viewport: { width: 720, height: 490 } };
export const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** Builds the demo for this file's tests. The function that it returns opens a scene, and fails on any console error. */
export function setUpDemo() {
  let site;
  let browser;
  beforeAll(async () => {
    site = await buildWithVite(fileURLToPath(new URL("../../web/demo", import.meta.url)));
    browser = await launchChromium();
  });
  afterAll(async () => {
    await browser?.close();
    site?.remove();
  });

  const open = async (scene, screen, { whileLoading, ...host } = {}) => {
    const server = await serve(site.folder, { isolated: true, base: "/some/folder/", ...host });
    const { page, errors } = await openPage(browser, `${server.url}#${scene}`, screen);
    onTestFinished(async () => {
      await page.close();
      server.close();
      expect(errors).toEqual([]);
    });
    await whileLoading?.(page);
    await page.waitForSelector("#loading", { state: "hidden", timeout: 60_000 });
    return page;
  };
  /** With no step played and its clock stopped, so that a test goes the same way on any machine. */
  async function still(scene, screen) {
    const page = await freeze(await open(scene, screen));
    await reset(page);
    return page;
  }
  return Object.assign(open, { still, folder: () => site.folder });
}

/** The number that the panel shows beside `label`. */
export async function readout(page, label) {
  const text = await page.locator(".row", { hasText: label }).locator("output, b").textContent();
  return Number.parseFloat(text.replaceAll(",", ""));
}

/** Waits until the demo has played `count` more steps. */
export async function play(page, count) {
  const goal = count + (await page.evaluate(() => app.steps));
  await eventually(() => page.evaluate(() => app.steps)).toBeGreaterThanOrEqual(goal);
}

/** Stops the clock and the frames. From then on the demo goes on only by `run`. */
export async function freeze(page) {
  await page.keyboard.press("KeyP");
  await page.evaluate(() => app.engine.pause());
  return page;
}

export async function reset(page) {
  await page.evaluate(() => Object.assign(globalThis, { ended: app.demo }));
  await page.keyboard.press("Backspace");
  await page.waitForFunction(() => app.demo !== ended, null, { polling: 20 });
  await run(page, 0);
}

/** Plays `count` steps at once, and then brings the page up to date, but for its picture. */
export function run(page, count) {
  return page.evaluate((count) => {
    for (let step = 0; step < count; step++) app.step();
    app.camera.enabled = false;
    app.engine.update();
    app.camera.enabled = true;
  }, count);
}

/** Where a point of the world is on the screen, as `[x, y]`. */
export function screenOf(page, point) {
  return page.evaluate((point) => {
    const vector = () => app.camera.entity.transform.position.clone();
    const { x, y } = app.camera.worldToViewportPoint(vector().copyFrom(point), vector());
    return [x * innerWidth, y * innerHeight];
  }, point);
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const hash = (page) => page.evaluate(() => app.demo.scene.stateHash());

/** Goes to a scene by the menu of a small screen. */
export async function choose(page, title) {
  await page.getByRole("combobox", { name: "Scene" }).selectOption(title);
  await eventually(() => page.title()).toBe(`Scree: ${title}`);
}

/** The colliders that are not static, in the layers of `layerMask`. */
export function movers(page, layerMask = -1) {
  return page.evaluate((layerMask) => {
    return app.demo.scene.colliders
      .filter(({ type, layer }) => type !== "static" && layerMask & (1 << layer))
      .map((collider) => ({
        type: collider.type,
        shape: collider.shapes[0].type,
        mass: collider.mass,
        ...collider.getPosition(),
        velocity: collider.getLinearVelocity(),
      }));
  }, layerMask);
}

/**
 * Puts a finger down on the first point and slides it through the rest. It returns the function that lifts it, whose
 * `tapBeside` taps a point with a second finger.
 */
export async function touch(page, ...points) {
  const session = await page.context().newCDPSession(page);
  const send = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  for (const [index, point] of points.entries())
    await send(index === 0 ? "touchStart" : "touchMove", [point]);
  async function tapBeside(point) {
    await send("touchStart", [
      { ...points.at(-1), id: 0 },
      { ...point, id: 1 },
    ]);
    await send("touchEnd", [{ ...point, id: 1 }]);
  }
  return Object.assign(() => send("touchEnd", []), { tapBeside });
}

export async function centerOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}
