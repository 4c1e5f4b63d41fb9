import { checkNumber, failure } from "../../bridge/checks.js";
import { asWritten, type Exchange } from "../../bridge/exchange.js";
import { checkDesc, knownKeys } from "../../bridge/keys.js";
import { InFluid, Limit } from "../../bridge/layout.js";
import type { FilledFluid, Fluid } from "../../types/fluid.js";

const KEYS = knownKeys("a fluid", ["density", "drag", "flow"]);
const STILL = { x: 0, y: 0, z: 0 };
/** What the core holds where there is none. */
const NO_FLUID: Fluid = { density: 0, drag: 0 };

/** Checks a fluid, and writes it to `at` in the exchange. */
export function putFluid(exchange: Exchange, at: number, fluid: Fluid | null): void {
  const given = fluid === null ? NO_FLUID : checkDesc(KEYS, "fluid", fluid);
  const { density = 1000, drag = 2, flow = STILL } = given;
  exchange.putFloat(at + InFluid.density, checkNumber("fluid.density", density, 0, Limit.magnitude));
  exchange.putFloat(at + InFluid.drag, checkNumber("fluid.drag", drag, 0, Limit.magnitude));
  exchange.putVector(at + InFluid.flow, "fluid.flow", flow, Limit.speed);
}

/** From `at` in the heap. */
export function readFluid(exchange: Exchange, at: number): FilledFluid | null {
  const density = asWritten(exchange.heap.f32[at + InFluid.density]);
  const drag = asWritten(exchange.heap.f32[at + InFluid.drag]);
  return density > 0 || drag > 0
    ? { density, drag, flow: exchange.setting(at + InFluid.flow, undefined, 1) }
    : null;
}

export function checkHoldsFluid(type: string, isTrigger: boolean | undefined): void {
  if (isTrigger && (type === "box" || type === "plane")) return;
  throw failure("fluid is only for a box or a plane with isTrigger, or a block type", TypeError);
}
