import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/lib/process.mjs";
import { createProject, runFirstProgram } from "./project.js";

test("an install from git builds the last commit, and runs the README's first program", async () => {
  const project = createProject();
  onTestFinished(project.remove);
  await project.run("npm", ["install", "--no-audit", `git+file://${root}`]);
  expect(await runFirstProgram(project)).not.toBe("");
});
