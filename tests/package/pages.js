// Loads a page that offers app/probe.js, and judges its report.
import { createPhysics } from "scree-physics";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium, openPage } from "../browser/support/browser.js";
import { serve } from "../browser/support/server.js";
import { probe } from "./app/probe.js";

/** Keeps a Chromium for the calling file. Returns a function that opens a page until the test ends. */
export function chromiumPages() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  return async (url) => {
    const { page, errors } = await openPage(browser, url);
    onTestFinished(() => page.close());
    // Polled from here: a page's own polling needs eval, which a policy may forbid.
    await expect
      .poll(async () => errors[0] ?? (await page.evaluate(() => "probe" in globalThis)), { timeout: 60_000 })
      .toBe(true);
    const run = (options, name = "probe") => page.evaluate(([n, o]) => globalThis[n](o), [name, options]);
    return { page, errors, probe: run };
  };
}

/** Serves a folder until the test ends. */
export async function serveForTest(folder, options) {
  const server = await serve(folder, options);
  onTestFinished(() => server.close());
  return server;
}

let inNode;

/** The ball rests on the floor, and every bit of the scene is as it is on one thread in Node. */
export async function expectSoundRun(report, threadCount) {
  inNode ??= await probe(createPhysics, { threads: 1 });
  expect(report).toMatchObject({ threadCount, height: expect.closeTo(0.5, 1), hash: inNode.hash });
}

/** Judges a run that asked for two threads: an isolated page has them, and any other is told why not. */
export async function expectThreadsIfIsolated(report, isolated) {
  await expectSoundRun(report, isolated ? 2 : 1);
  if (isolated) expect(report.reason).toBeNull();
  else
    expect(report).toMatchObject({ maxThreadCount: 1, reason: expect.stringMatching(/Cross-Origin-Opener/) });
}

export const isolations = [{ isolated: true }, { isolated: false }];
