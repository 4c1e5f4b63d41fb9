// The package as plain files, on servers that are set up in different ways.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchFirefox } from "../browser/support/browser.js";
import { isolationHeaders } from "../browser/support/server.js";
import { chromiumPages, expectSoundRun, expectThreadsIfIsolated, isolations, serveForTest } from "./pages.js";
import { createProjectWithTarball } from "./project.js";

const open = chromiumPages();
let project;

beforeAll(async () => {
  project = await createProjectWithTarball();
  project.copy("app");
});
afterAll(() => project?.remove());

async function openPlain(serverOptions, query = "") {
  const server = await serveForTest(project.folder, serverOptions);
  return { server, ...(await open(`${server.url}plain.html${query}`)) };
}

/** An `intercept` that answers for the paths that end in `suffix`. */
const answer = (suffix, status, type, body) => (path, response) =>
  path.endsWith(suffix) && response.writeHead(status, { "Content-Type": type }).end(body);

const policy = (text) => ({ "Content-Security-Policy": text });

describe.each(isolations)("a plain script, isolated: $isolated", ({ isolated }) => {
  const strict = policy("default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'");

  test.each([
    ["at the root", {}],
    ["under a sub-path", { base: "/games/quarry/" }],
    ["under a strict content security policy", { headers: strict }],
  ])("runs %s", async (_, options) => {
    const { probe, errors } = await openPlain({ isolated, ...options });
    await expectThreadsIfIsolated(await probe({ threads: 2 }), isolated);
    expect(errors).toEqual([]);
  });

  test("runs with the package on another origin", async () => {
    const headers = { "Access-Control-Allow-Origin": "*" };
    const other = await serveForTest(join(project.folder, "node_modules/scree-physics"), { headers });
    const { probe, errors, server } = await openPlain({ isolated }, `?package=${other.url}`);
    await expectThreadsIfIsolated(await probe({ threads: 2 }), isolated);
    expect(server.requests.filter((path) => path.includes("scree"))).toEqual([]);
    expect(errors).toEqual([]);
  });
});

test("Firefox runs a plain script, with threads where the page is isolated", async () => {
  const firefox = await launchFirefox();
  onTestFinished(() => firefox.close());
  const page = await firefox.newPage();
  for (const { isolated } of isolations) {
    const server = await serveForTest(project.folder, { isolated });
    await page.goto(`${server.url}plain.html`);
    await page.waitForFunction(() => "probe" in globalThis);
    await expectThreadsIfIsolated(await page.evaluate(() => globalThis.probe({ threads: 2 })), isolated);
  }
});

describe("the wasm", () => {
  test("loads with the wrong content type", async () => {
    const intercept = (path, response) => {
      if (path.endsWith(".wasm")) response.setHeader("Content-Type", "application/octet-stream");
    };
    const { probe } = await openPlain({ intercept });
    await expectSoundRun(await probe(), 1);
  });

  test("and the worker are found through wasmUrl, relative to the page", async () => {
    const intercept = (path, response) => {
      if (!path.startsWith("/moved/")) return false;
      const file = join(project.folder, "node_modules/scree-physics/dist", path.slice("/moved/".length));
      const type = path.endsWith(".js") ? "text/javascript" : "application/wasm";
      return response.writeHead(200, { "Content-Type": type }).end(readFileSync(file));
    };
    const { page, server } = await openPlain({ isolated: true, intercept });
    await expectSoundRun(
      await page.evaluate(() => probe({ threads: 2, wasmUrl: (file) => `moved/${file}` })),
      2,
    );
    expect(server.requests.filter((path) => /\.wasm|worker/.test(path))).toEqual([
      "/moved/scree-threads.wasm",
      "/moved/scree-worker.js",
    ]);
  });

  test.each([
    ["is missing", { intercept: answer(".wasm", 404, "text/plain", "") }, /answered 404.*pass wasmUrl/],
    [
      "is an HTML page",
      { intercept: answer(".wasm", 200, "text/html", "<!doctype html>") },
      /HTML.*pass wasmUrl/,
    ],
    [
      "is cut short",
      { intercept: answer(".wasm", 200, "application/wasm", "\0asm\x01\0\0\0\x01") },
      /damaged/,
    ],
    ["is forbidden by a policy", { headers: policy("script-src 'self'") }, /Add 'wasm-unsafe-eval'/],
  ])("that %s gives an error with its address and what to do", async (_, options, advice) => {
    const { probe, server } = await openPlain(options);
    const { message } = await probe().catch((error) => error);
    expect(message).toContain(`${server.url}node_modules/scree-physics/dist/scree-single.wasm`);
    expect(message).toMatch(advice);
  });
});

describe("workers", () => {
  test.each([
    ["are missing", { intercept: answer("scree-worker.js", 404, "text/plain", "") }],
    ["throw as they load", { intercept: answer("scree-worker.js", 200, "text/javascript", "throw 1") }],
    ["are forbidden by a policy", { headers: policy("worker-src 'none'") }],
  ])("that %s leave one thread, and the page is told why", async (_, options) => {
    const { probe } = await openPlain({ isolated: true, ...options });
    const report = await probe({ threads: 3 });
    await expectSoundRun(report, 1);
    expect(report.reason).toMatch(/scree-worker\.js.* did not load/);
  });

  test("that trap make the step throw, and leave the page running", async () => {
    const script = readFileSync(new URL("../web/runtime/trapping-worker.js", import.meta.url), "utf8");
    project.write("trapping-worker.js", script.replace("../../../", "./node_modules/scree-physics/"));
    const { page, errors } = await openPlain({ isolated: true });
    const message = await page.evaluate(async () => {
      const wasmUrl = (file) =>
        file.endsWith(".js") ? "trapping-worker.js" : `node_modules/scree-physics/dist/${file}`;
      // The page may do all the work of a run before the worker has claimed any.
      for (let run = 0; run < 50; run++) {
        const outcome = await probe({ threads: 2, wasmUrl }).catch((error) => error);
        if (outcome instanceof Error) return outcome.message;
      }
    });
    expect(message).toMatch(/a worker thread trapped \(RuntimeError/);
    expect(errors).toEqual([]);
  });

  test("run where only the page has the isolation headers", async () => {
    const intercept = (path, response) => {
      if (path.endsWith(".html")) response.setHeaders(new Map(Object.entries(isolationHeaders)));
    };
    const { probe } = await openPlain({ intercept });
    await expectThreadsIfIsolated(await probe({ threads: 2 }), true);
  });

  test("that start late are not waited for, and join when they come", async () => {
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const { page } = await openPlain({
      isolated: true,
      intercept: (path) => path.includes("worker") && held,
    });
    const physics = await page.evaluateHandle(() => createPhysics({ threads: 2 }));
    const state = () => physics.evaluate((p) => [p.threadCount, p.threadsUnavailableReason]);
    expect(await state()).toEqual([1, expect.stringContaining("has not started")]);
    release(false);
    await expect.poll(state, { timeout: 30_000 }).toEqual([2, null]);
  });

  test("go up and down, and none is left after destroy", async () => {
    const { page, errors } = await openPlain({ isolated: true });
    const physics = await page.evaluateHandle(() => createPhysics({ threads: 1 }));
    for (const count of [4, 2, 1, 3]) {
      await physics.evaluate((p, n) => p.setThreadCount(n), count);
      expect(await physics.evaluate((p) => p.threadCount)).toBe(count);
    }
    await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(3);
    // Two more are still loading as it ends.
    await physics.evaluate((p) => Promise.all([p.setThreadCount(6), p.destroy()]));
    await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0);
    expect(errors).toEqual([]);
  });
});
