// The child of gauntlet.mjs: plays trials on one engine.
import { engines } from "../engines/index.mjs";
import { serve } from "../lib/child.mjs";
import { createRandom } from "../lib/random.mjs";
import { median } from "../lib/stats.mjs";
import { times } from "../scenes/common.mjs";
import { Run } from "./stage.mjs";
import { trials } from "./trials.mjs";

let createWorld;
let run;

/** Only the latest scene is kept. */
function start(scene) {
  run?.world.destroy();
  run = new Run(createWorld, scene);
  return run;
}

serve(async ({ engine, build, trial, seeds }) => {
  if (!createWorld) {
    await engines[engine].prepare();
    createWorld = await engines[engine].load({ build });
  }
  const { measure } = trials[trial];
  const takesRandom = measure.length > 1;
  const figures = times(takesRandom ? seeds : 1, (i) => measure(start, createRandom(i + 1)));
  return { figure: figures.some(Number.isNaN) ? NaN : median(figures), figures };
});
