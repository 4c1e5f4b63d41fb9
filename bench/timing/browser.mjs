// Runs a job on the main thread of an isolated page, one step a frame, so that workers sleep between steps.

import { launchChromium, openPage } from "../../tests/browser/support/browser.js";
import { serve } from "../../tests/browser/support/server.js";
import { ROOT } from "../lib/builds.mjs";

async function measureInPage(job) {
  const { measure } = await import("/bench/timing/play.mjs");
  const frames = [];
  const result = await measure(job, {
    heapBytes: () => NaN,
    residentBytes: () => new Promise((resolve) => setTimeout(resolve, 150, NaN)),
    nextFrame: async () => frames.push(await new Promise(requestAnimationFrame)),
  });
  return { ...result, stepsPerSecond: (1000 * (frames.length - 1)) / (frames.at(-1) - frames[0]) };
}

export async function measureInChromium(job) {
  const server = await serve(ROOT, { isolated: true });
  let browser;
  try {
    browser = await launchChromium();
    const { page } = await openPage(browser, `${server.url}bench/timing/page.html`);
    return await page.evaluate(measureInPage, job);
  } finally {
    await browser?.close();
    server.close();
  }
}
