// What becomes of an instance when one of its threads traps, leaving a step half done.
import type { Calls, TrapReport } from "./glue.js";

const maxTextBytes = 256;

export function createTrapReport(memory: WebAssembly.Memory, flagAddress: number): TrapReport {
  return {
    count: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
    text: new Uint8Array(new SharedArrayBuffer(maxTextBytes)),
    flag: new Int32Array(memory.buffer, flagAddress, 1),
  };
}

/** Whether a worker has trapped. */
export function hasTrapped(report: TrapReport): boolean {
  return Atomics.load(report.flag, 0) !== 0;
}

/** Why the pool gave up. If no worker trapped then the caller did, and has had that error already. */
export function describeTrap(report: TrapReport): string {
  if (!hasTrapped(report)) return "an earlier call trapped";
  // TextDecoder refuses shared memory, and the filter makes a copy.
  return `a worker thread trapped (${new TextDecoder().decode(report.text.filter((byte) => byte !== 0))})`;
}

/**
 * Replaces every function of the core, so that no wasm runs on the damaged memory and a sound instance pays
 * for no check. The `cleanups` do nothing, which lets a program clean up. The rest throw.
 */
export function disableCore(core: Calls, cleanups: readonly number[], message: string): void {
  const refuse = (): never => {
    throw new Error(message);
  };
  core.fill(refuse);
  for (const call of cleanups) core[call] = () => 0;
}
