// A frame takes a snapshot, steps, restores, and steps again. Only the snapshot and the restore are timed.
import * as Q from "../judge/quality.mjs";
import { between, body, MIXED, pile, times } from "./common.mjs";

const SLOTS = 8; // the snapshots that are kept, as a networked game keeps its last few frames

const bin = pile({
  count: 1000,
  n: 12,
  pitch: 1.5,
  make: (i, position, random) =>
    body(MIXED[i % 3], position, { rotation: random.rotation(), spin: random.direction().map((c) => 3 * c) }),
});

const same = (a, b) => a.every((value, i) => value === b[i]);

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export const rollback = {
  build: (random, scale) => ({ ...bin.build(random, scale), settleSteps: 80, steps: 120 }),
  time(world, data) {
    const poses = new Float32Array(7 * data.bodies.length);
    const after = (steps) => {
      for (let i = 0; i < steps; i++) world.step();
      world.readPoses(poses);
      return poses.slice();
    };
    let [before, now] = [null, after(data.settleSteps)];
    const frames = times(data.steps, (frame) => {
      const snapshotMs = timed(() => world.snapshot(frame % SLOTS));
      const first = after(1);
      const restoreMs = timed(() => world.restore(frame % SLOTS));
      const restored = after(0);
      [before, now] = [now, after(1)];
      return {
        snapshotMs,
        restoreMs,
        exact: same(restored, before) && same(now, first),
        still: same(now, before),
      };
    });
    world.restore(data.steps % SLOTS); // the oldest
    const replayed = same(after(SLOTS), now);
    const run = { frames, replayed, bodies: Q.posed(data.bodies, now), before: Q.posed(data.bodies, before) };
    return { stepMs: frames.map((frame) => frame.snapshotMs + frame.restoreMs), run };
  },
  quality(data, run) {
    const { escaped, meanHeight } = bin.quality(data, run);
    return {
      diverged: run.frames.filter((frame) => !frame.exact).length + (run.replayed ? 0 : 1),
      stillFrames: run.frames.filter((frame) => frame.still).length, // these would prove nothing
      escaped,
      meanHeight,
      snapshotMs: Q.mean(run.frames.map((frame) => frame.snapshotMs)),
      restoreMs: Q.mean(run.frames.map((frame) => frame.restoreMs)),
    };
  },
  valid: (r) =>
    r.diverged === 0 && r.stillFrames === 0 && r.escaped === 0 && between(r.meanHeight, 0.95, 1.2),
};
