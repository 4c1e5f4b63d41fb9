// Launching browsers and opening pages.
import { chromium } from "playwright-core";
import { findChromium, findFirefox } from "../../../scripts/lib/browsers.mjs";

/** A Playwright browser. WebGL works, in software. */
export async function launchChromium() {
  return chromium.launch({
    executablePath: await findChromium(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

/** A Puppeteer browser: Playwright drives only its own patched Firefox. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  return launch({ browser: "firefox", executablePath: await findFirefox(), headless: true });
}

/** Runs in a page. WebGL in software takes up to a second a frame, so only `globalThis.draws` lets it draw. */
function skipDrawing() {
  const { prototype } = WebGL2RenderingContext;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (!/^(draw(Arrays|Elements)|clear$|blitFramebuffer)/.test(name)) continue;
    const draw = prototype[name];
    prototype[name] = function ifWanted(...args) {
      if (globalThis.draws) draw.apply(this, args);
    };
  }
}

/** Draws a frame by `render`, which runs in the page, and counts the colours of its canvas, to 4 bits a channel. */
export function countColors(page, render = "new Promise(requestAnimationFrame)") {
  return page.evaluate(`(async () => {
    globalThis.draws = true;
    await ${render};
    globalThis.draws = false;
    const context = new OffscreenCanvas(64, 64).getContext("2d");
    context.drawImage(document.querySelector("canvas"), 0, 0, 64, 64);
    const pixels = new Uint32Array(context.getImageData(0, 0, 64, 64).data.buffer);
    return new Set(pixels.map((pixel) => pixel & 0xf0f0f0)).size;
  })()`);
}

/**
 * Opens `url` in a page of its own. `errors` gathers its console errors and uncaught exceptions.
 * `options` are Playwright's, such as `viewport` and `hasTouch`.
 */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error.stack ?? error)));
  page.on("console", (message) => {
    const isIcon = message.location().url.endsWith("/favicon.ico");
    if (message.type() === "error" && !isIcon) errors.push(message.text());
  });
  await page.addInitScript(skipDrawing);
  await page.goto(url);
  return { page, errors };
}
