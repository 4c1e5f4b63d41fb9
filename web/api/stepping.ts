// `update` and `advance`.
import { begin, checkInteger, checkMemory, checkNumber, checkOptions, failure } from "../bridge/checks.js";
import type { Exchange } from "../bridge/exchange.js";
import { knownKeys, spotCheckKeys } from "../bridge/keys.js";
import { At, Limit } from "../bridge/layout.js";
import { beginWrite, type SceneRecord } from "../bridge/records.js";
import { lastSerial } from "../bridge/table.js";
import type { AdvanceOptions } from "../types/scene.js";

const DEFAULT_STEP = 1 / 60;
const DEFAULT_MAX_STEPS = 4;
/** A frame that falls short of a step by less than this share of it, as rounding makes it, still runs the step. */
const STEP_TOLERANCE = 1e-6;

const ADVANCE_KEYS = knownKeys("a frame", ["step", "maxSteps"], { dt: "step" });

export function update(scene: SceneRecord, dt: number): void {
  const exchange = beginStepping(scene, "update");
  if (checkNumber("dt", dt, 0, Limit.step) === 0) return;
  exchange.heap.f32[exchange.base + At.number] = dt;
  runStep(scene, "update");
}

export function advance(scene: SceneRecord, elapsed: number, options: AdvanceOptions | undefined): number {
  const exchange = beginStepping(scene, "advance");
  const { step = DEFAULT_STEP, maxSteps = DEFAULT_MAX_STEPS } = checkOptions(options);
  spotCheckKeys(ADVANCE_KEYS, options);
  checkNumber("elapsed", elapsed, 0, Limit.magnitude);
  checkNumber("step", step, Limit.minStep, Limit.step);
  checkInteger("maxSteps", maxSteps, 1, 1e6);
  const due = (scene.unsteppedTime + elapsed) / step;
  const whole = Math.floor(due + STEP_TOLERANCE);
  const alpha = Math.max(0, due - whole);
  scene.unsteppedTime = alpha * step;
  for (let left = Math.min(whole, maxSteps); left > 0 && scene.index >= 0; left--) {
    // If this step throws, those after it are left for the next call.
    scene.unsteppedTime = (alpha + (left - 1)) * step;
    exchange.heap.f32[exchange.base + At.number] = step;
    runStep(scene, "advance");
  }
  return alpha;
}

function beginStepping(scene: SceneRecord, call: string): Exchange {
  const exchange = beginWrite(scene, call);
  if (scene.events.delivering) throw failure("a listener must not step its own scene");
  return exchange;
}

/** One step, of the length in the exchange, and then its events. */
function runStep(scene: SceneRecord, call: string): void {
  scene.lastStepSerial = lastSerial();
  const result = scene.exchange.core.step(scene.index);
  scene.events.deliver();
  begin(call);
  checkMemory(result);
}
