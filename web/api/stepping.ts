// `update` and `advance`.
import { checkInteger, checkNumber, failure } from "../bridge/checks.js";
import { checkOptions, knownKeys } from "../bridge/keys.js";
import { Limit } from "../bridge/layout.js";
import { beginWrite, Listening, type SceneRecord } from "../bridge/records.js";
import type { AdvanceOptions } from "../types/scene.js";

const DEFAULT_STEP = 1 / 60;
const DEFAULT_MAX_STEPS = 4;
/** A frame that falls short of a step by less than this share of it, as rounding makes it, still runs the step. */
const STEP_TOLERANCE = 1e-6;

const ADVANCE_KEYS = knownKeys("a frame", ["step", "maxSteps"], { dt: "step" });

export function update(scene: SceneRecord, dt: number): void {
  beginStepping(scene, "update");
  if (checkNumber("dt", dt, 0, Limit.step) === 0) return;
  scene.events.dt = dt;
  scene.events.step("update");
}

export function advance(scene: SceneRecord, elapsed: number, options: AdvanceOptions | undefined): number {
  runDueSteps(scene, elapsed, options);
  return lastAlpha[0];
}

/** V8 boxes a fraction that a function returns, unless that is short enough to inline. */
const lastAlpha = new Float64Array(1);

function runDueSteps(scene: SceneRecord, elapsed: number, options: AdvanceOptions | undefined): void {
  beginStepping(scene, "advance");
  const { step = DEFAULT_STEP, maxSteps = DEFAULT_MAX_STEPS } = checkOptions(ADVANCE_KEYS, options);
  checkNumber("elapsed", elapsed, 0, Limit.magnitude);
  checkNumber("step", step, Limit.minStep, Limit.step);
  checkInteger("maxSteps", maxSteps, 1, 1e6);
  const due = (scene.timeline.unsteppedTime + elapsed) / step;
  const whole = Math.floor(due + STEP_TOLERANCE);
  const alpha = Math.max(0, due - whole);
  scene.timeline.unsteppedTime = alpha * step;
  for (let left = Math.min(whole, maxSteps); left > 0 && scene.index >= 0; left--) {
    // If this step throws, those after it are left for the next call.
    scene.timeline.unsteppedTime = (alpha + (left - 1)) * step;
    scene.events.dt = step;
    scene.events.step("advance");
  }
  lastAlpha[0] = alpha;
}

function beginStepping(scene: SceneRecord, call: string): void {
  beginWrite(scene, call);
  if (scene.listening !== Listening.None) throw failure("a listener must not step its own scene");
}
