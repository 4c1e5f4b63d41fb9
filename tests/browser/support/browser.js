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
  await page.goto(url);
  return { page, errors };
}
