// The README's three.js game, in a folder that holds only the packed package and three.js.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/lib/process.mjs";
import { countColors, launchChromium, openPage } from "../browser/support/browser.js";
import { eventually } from "../browser/support/eventually.js";
import { serveForTest } from "./pages.js";
import { createProjectWithTarball } from "./project.js";

test("the game takes under 100 lines", () => {
  const lines = (name) => readFileSync(join(root, "examples/game", name), "utf8").split("\n").length;
  expect(lines("main.ts") + lines("index.html")).toBeLessThan(100);
});

test("it compiles, its walker walks, and its car runs the ragdoll over and takes the jump", async () => {
  const project = await createProjectWithTarball();
  onTestFinished(() => project.remove());
  mkdirSync(join(project.folder, "node_modules/@types"));
  for (const peer of ["node_modules/three", "node_modules/@types/three"]) {
    symlinkSync(join(root, peer), join(project.folder, peer));
  }
  for (const path of ["game", "glb/level.glb"]) {
    cpSync(join(root, "examples", path), join(project.folder, path), { recursive: true });
  }
  await project.runTool("tsc", [
    "game/main.ts",
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "preserve",
  ]);
  await project.runTool("vite", ["build", "game"]);
  const server = await serveForTest(join(project.folder, "game/dist"));
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, errors } = await openPage(browser, server.url);
  await eventually(() => page.evaluate(() => "scene" in globalThis)).toBe(true);

  /** Holds W for so many steps, with no frame between them. It returns what is then drawn. */
  const goAhead = (steps) =>
    page.evaluate(async (steps) => {
      dispatchEvent(new KeyboardEvent("keydown", { code: "KeyW" }));
      for (let step = 0; step < steps; step++) scene.update(1 / 60);
      dispatchEvent(new KeyboardEvent("keyup", { code: "KeyW" }));
      await new Promise(requestAnimationFrame);
      return { hero: hero.position, car: chassis.position, head: doll.getCollider("head").getPosition() };
    }, steps);

  const walked = await goAhead(60);
  expect(walked.hero).toMatchObject({ y: expect.closeTo(0.9, 1), z: expect.closeTo(8 - 5, 0) });
  expect([walked.car.z, walked.head.y]).toEqual([expect.closeTo(5, 1), expect.closeTo(1.53, 1)]);
  expect(await countColors(page)).toBeGreaterThan(15);
  await page.keyboard.press("KeyE");
  const driven = await goAhead(240);
  // The jump ends at z = -18, and the ragdoll stood at -4.
  expect(driven.car.z).toBeLessThan(-18);
  expect(driven.head.z).toBeLessThan(-6);
  expect(errors).toEqual([]);
});
