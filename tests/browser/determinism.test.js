// The scene with every feature gives, in each browser and on each build, the hash that Node and the native core give.
import { describe, expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/lib/process.mjs";
import { pinnedHash } from "../web/api/all-features-hash.js";
import { launchChromium, launchFirefox } from "./support/browser.js";
import { serve } from "./support/server.js";

const blankPage = (path, response) =>
  path === "/" && response.writeHead(200, { "Content-Type": "text/html" }).end("<!doctype html>");

/** As text, since vitest rewrites the imports of a function. */
const runScene = (threads) => `(async () => {
  const { createPhysics } = await import("/dist/index.js");
  const { runAllFeatures } = await import("/tests/web/api/all-features.js");
  const physics = await createPhysics({ threads: ${threads} });
  const result = { hash: await runAllFeatures(physics), threads: physics.threadCount, threaded: physics.maxThreadCount > 1 };
  physics.destroy();
  return result;
})()`;

describe.each([
  ["Chromium", launchChromium],
  ["Firefox", launchFirefox],
])("%s", (_, launch) => {
  test("gives the pinned hash on the unthreaded build, and on 1, 2 and 8 threads", async () => {
    const browser = await launch();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    for (const [threaded, counts] of [
      [false, [1]],
      [true, [1, 2, 8]],
    ]) {
      const server = await serve(root, { isolated: threaded, intercept: blankPage });
      onTestFinished(() => server.close());
      await page.goto(server.url);
      for (const threads of counts) {
        expect(await page.evaluate(runScene(threads))).toEqual({ hash: pinnedHash, threads, threaded });
      }
    }
  });
});
