import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { root } from "../../scripts/lib/process.mjs";
import { chromiumPages, expectThreadsIfIsolated, isolations, serveForTest } from "./pages.js";
import { addNextApp, createProjectWithTarball } from "./project.js";

const open = chromiumPages();
let project;

beforeAll(async () => {
  // Inside the checkout, where Next.js and React are installed.
  project = await createProjectWithTarball(join(root, "build"));
  addNextApp(project);
  copyFileSync(join(import.meta.dirname, "app/probe.js"), join(project.folder, "probe.js"));
  await project.runTool("next", ["build"], { NEXT_TELEMETRY_DISABLED: "1" });
});
afterAll(() => project?.remove());

test.each(isolations)(
  "a Next.js client component drops a ball, isolated: $isolated",
  async ({ isolated }) => {
    // The build has rendered the page on the server; serve that, and the assets where it expects them.
    const page = join(project.folder, ".next/server/app/index.html");
    copyFileSync(page, join(project.folder, ".next/index.html"));
    const server = await serveForTest(join(project.folder, ".next"), { isolated, base: "/_next/" });
    const { probe, errors } = await open(server.url);
    await expectThreadsIfIsolated(await probe({ threads: 2 }), isolated);
    expect(errors).toEqual([]);
  },
);
