// Times Galacean's whole physics update, on one thread. Of its two phases, "simulate" is Scree's step, and
// "sync" is all the rest: the engine's transforms, the backend, and events on their way to scripts.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createEngine, ENGINE_PACKAGES, loadGalacean } from "../../tests/web/galacean/headless.js";
import { mean } from "../judge/quality.mjs";
import { STEP, scenes } from "./scenes.mjs";

const BACKENDS = {
  "scree-lite-1.1": { version: "1.1", mode: "lite" },
  "scree-lite-1.6": { version: "1.6", mode: "lite" },
  "scree-full-1.6": { version: "1.6", mode: "full" },
};

async function loadScree({ version, mode }, build) {
  const { ScreePhysics } = await import(build?.galacean ?? "scree-physics/galacean");
  const physics = new ScreePhysics({ mode, threads: 1 });
  return { galacean: loadGalacean(ENGINE_PACKAGES[version]), physics, warmUpSteps: 60, timedSteps: 240 };
}

/** It needs engine 1.1.1 under the engine's own name, so it has a package to itself. Its steps are long and alike. */
function loadPhysicsLite() {
  const cwd = new URL("lite/", import.meta.url);
  if (!existsSync(new URL("node_modules/@galacean/engine-physics-lite", cwd))) {
    execSync("npm ci --ignore-scripts --no-audit --no-fund", { cwd, stdio: ["ignore", 2, 2] });
  }
  const from = new URL("package.json", cwd);
  const galacean = loadGalacean("@galacean/engine", from);
  const { LitePhysics } = loadGalacean("@galacean/engine-physics-lite", from);
  return { galacean, physics: new LitePhysics(), warmUpSteps: 5, timedSteps: 30 };
}

/** `afterStep(root, figures)`, if given, sees the entities and the quality figures after every step. */
export async function measure(job, afterStep) {
  const backend = BACKENDS[job.engine];
  const { galacean, physics, warmUpSteps, timedSteps } = backend
    ? await loadScree(backend, job.build)
    : loadPhysicsLite();
  const scene = (await createEngine(galacean, physics)).sceneManager.activeScene;
  const root = scene.createRootEntity();
  const { beforeStep, quality } = scenes[job.scene](galacean, root, { ...job, ...backend });

  const stepMs = [];
  const simulateMs = [];
  for (let step = 0; step < warmUpSteps + timedSteps; step++) {
    beforeStep(step);
    const start = performance.now();
    scene.physics._update(STEP);
    const elapsed = performance.now() - start;
    afterStep?.(root, quality());
    if (step < warmUpSteps) continue;
    stepMs.push(elapsed);
    if (backend) simulateMs.push(physics.getScene(scene).stats.stepMs);
  }
  const phaseMs = backend && { simulate: mean(simulateMs), sync: mean(stepMs) - mean(simulateMs) };
  return { stepMs, phaseMs, quality: quality() };
}
