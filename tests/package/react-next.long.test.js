import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/lib/process.mjs";
import { launchChromium, openPage } from "../browser/support/browser.js";
import { addNextApp } from "./project.js";
import { createExampleProject, expectExampleToWork, SCREEN } from "./react-example.js";

test("the React example runs under Next.js, and five StrictMode mounts and a Fast Refresh leak nothing", async () => {
  const project = await createExampleProject();
  onTestFinished(() => project.remove());
  addNextApp(project);
  // As JavaScript, or Next.js would set about installing TypeScript.
  const source = readFileSync(join(project.folder, "app.tsx"), "utf8");
  project.write("app/page.js", transformSync(source, { loader: "tsx", jsx: "preserve" }).code);
  for (const name of ["app.tsx", "main.tsx", "tsconfig.json"]) rmSync(join(project.folder, name));

  const args = [
    join(root, "node_modules/next/dist/bin/next"),
    "dev",
    "--hostname",
    "127.0.0.1",
    "--port",
    "0",
  ];
  const env = { ...process.env, NODE_ENV: "development", NEXT_TELEMETRY_DISABLED: "1" };
  const server = spawn(process.execPath, args, {
    cwd: project.folder,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const stopped = once(server, "close");
  onTestFinished(async () => {
    server.kill();
    await stopped;
  });
  let log = "";
  server.stdout.on("data", (text) => {
    log += text;
  });
  await expect.poll(() => log, { timeout: 120_000 }).toMatch(/Ready/);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const [url] = log.match(/http:\/\/127\.0\.0\.1:\d+/);
  // The first request compiles the page, which can take longer than a browser waits.
  expect((await fetch(url)).status).toBe(200);
  const { page, errors } = await openPage(browser, url, SCREEN);
  await expectExampleToWork(page, project, "app/page.js");
  expect(errors).toEqual([]);
});
