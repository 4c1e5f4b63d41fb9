import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium, openPage } from "./support/browser.js";
import { serve } from "./support/server.js";
import { buildWithVite } from "./support/vite.js";

test("Galacean draws a ball that falls on a voxel grid and rests there", async () => {
  const site = await buildWithVite(fileURLToPath(new URL("galacean-page", import.meta.url)), {
    build: { chunkSizeWarningLimit: Infinity },
  });
  onTestFinished(site.remove);
  const server = await serve(site.folder, { isolated: true });
  onTestFinished(server.close);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());

  const { page, errors } = await openPage(browser, server.url);
  const { landedOn, heights, threadCount } = await page.evaluate(() => window.result);
  expect(errors).toEqual([]);
  expect(threadCount).toBe(2);
  expect(landedOn[0]).toBe("terrain");
  for (const { drawn, entity } of heights) expect(drawn).toBeCloseTo(entity, 1);
  expect(heights.at(-1).entity).toBeCloseTo(-2, 1);
});
