// Opens the demo's production build, and plays it as a visitor does.
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium, openPage } from "./support/browser.js";
import { serve } from "./support/server.js";
import { buildWithVite } from "./support/vite.js";

/** WebGL runs in software here, so the screens are small. */
export const desktop = { viewport: { width: 720, height: 490 } };
export const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** Waits for an effect, however slowly the frames come. */
export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 100 });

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

  return async (scene, screen, { whileLoading, ...host } = {}) => {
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

/** The colliders that are not static, in the layers of `layerMask`. */
export function movers(page, layerMask = -1) {
  return page.evaluate((layerMask) => {
    const all = app.demo.scene.overlap(
      { type: "sphere", radius: 300 },
      { position: { x: 0, y: 0, z: 0 } },
      { layerMask, includeTriggers: true },
    );
    return all
      .filter(({ collider }) => collider.type !== "static")
      .map(({ collider }) => ({
        type: collider.type,
        ...collider.getPosition(),
        velocity: collider.getLinearVelocity(),
      }));
  }, layerMask);
}

/** Puts a finger down on the first point and slides it through the rest. It returns the function that lifts it. */
export async function touch(page, ...points) {
  const session = await page.context().newCDPSession(page);
  const send = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  for (const [index, point] of points.entries())
    await send(index === 0 ? "touchStart" : "touchMove", [point]);
  return () => send("touchEnd", []);
}

export async function centerOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}
