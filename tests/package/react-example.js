// What the React example must do, whichever tool serves it.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { root } from "../../scripts/lib/process.mjs";
import { countColors } from "../browser/support/browser.js";
import { eventually } from "../browser/support/eventually.js";
import { createProjectWithTarball } from "./project.js";

export const SCREEN = { viewport: { width: 680, height: 480 } };

/** A project with the packed package and a copy of the example. It lies in the checkout, where the peers are installed. */
export async function createExampleProject() {
  const project = await createProjectWithTarball(join(root, "build"));
  cpSync(join(root, "examples/react"), project.folder, { recursive: true });
  // Or a tool would take the checkout's tsconfig.json, which maps the package to its sources.
  project.write("tsconfig.json", JSON.stringify({ compilerOptions: { jsx: "react-jsx" } }));
  return project;
}

/** The tray, the paddle, the knot and 200 balls. */
const expectRunning = (page) =>
  eventually(() =>
    page.evaluate(
      () => globalThis.scene?.destroyed === false && [scene.colliders.length, scene.joints.length],
    ),
  ).toEqual([203, 1]);

async function bytesWhenOff(page) {
  await page.getByLabel("Physics").uncheck();
  await eventually(() => page.evaluate(() => scene.destroyed)).toBe(true);
  const bytes = await page.evaluate(() => physics.allocatedBytes);
  await page.getByLabel("Physics").check();
  await expectRunning(page);
  return bytes;
}

/** Plays it under a development server, where StrictMode is in force. `appPath` is the file to hot reload. */
export async function expectExampleToWork(page, project, appPath) {
  await expectRunning(page);
  await eventually(() => page.locator("output").textContent()).toMatch(/has landed/);
  expect(await countColors(page)).toBeGreaterThan(5);
  const lag = await page.evaluate(() => {
    const knot = scene.colliders.find(({ userData }) => userData.name === "knot");
    return { drawn: knot.userData.position.distanceTo(knot.getPosition()), height: knot.getPosition().y };
  });
  expect(lag.drawn).toBeLessThan(0.2);
  expect(lag.height).toBeLessThan(2);

  const before = await bytesWhenOff(page);
  for (let mount = 0; mount < 4; mount++) await bytesWhenOff(page);
  await page.evaluate(() => Object.assign(globalThis, { isSamePage: true }));
  project.write(
    appPath,
    readFileSync(join(project.folder, appPath), "utf8").replaceAll("The knot", "The new knot"),
  );
  await eventually(() => page.locator("output").textContent()).toMatch(/new knot/);
  await expectRunning(page);
  expect([await bytesWhenOff(page), await page.evaluate(() => globalThis.isSamePage)]).toEqual([
    before,
    true,
  ]);
}
