// Runs a job on the main thread of an isolated page, one step a frame, so that workers sleep between steps.
import { fileURLToPath } from "node:url";
import { launchChromium, openPage } from "../browser/support/browser.js";
import { serve } from "../browser/support/server.js";

async function measureInPage(job) {
  const { measure } = await import("/tests/bench/play.mjs");
  const frames = [];
  const result = await measure(job, {
    heapBytes: () => NaN,
    residentBytes: () => new Promise((resolve) => setTimeout(resolve, 150, NaN)),
    nextFrame: async () => frames.push(await new Promise(requestAnimationFrame)),
  });
  return { ...result, stepsPerSecond: (1000 * (frames.length - 1)) / (frames.at(-1) - frames[0]) };
}

export async function measureInChromium(job) {
  const server = await serve(fileURLToPath(new URL("../..", import.meta.url)), { isolated: true });
  let browser;
  try {
    browser = await launchChromium();
    const { page } = await openPage(browser, `${server.url}tests/bench/page.html`);
    return await page.evaluate(measureInPage, job);
  } finally {
    await browser?.close();
    server.close();
  }
}
