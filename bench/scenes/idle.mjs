import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { BALL, between, blank, body, CUBE, ground, side, times } from "./common.mjs";

export const idle = {
  build(random, scale) {
    const row = side(100, scale);
    const lane = (k) => 2 * k - row;
    const sleepers = times(row ** 2, (i) =>
      body(CUBE, [lane(i % row) + random.range(-0.2, 0.2), 0.5, lane(Math.floor(i / row))]),
    );
    // These roll without slipping, at 2 m/s, away from the sleepers.
    const rollers = times(row, (i) =>
      body(BALL, [row + 2, 0.5, lane(i)], { velocity: [2, 0, 0], spin: [0, 0, -4] }),
    );
    const bodies = [...sleepers, ...rollers];
    return {
      ...blank,
      sleep: true,
      statics: [ground(2 * row + 80)],
      bodies,
      settleSteps: 180,
      steps: 600,
      readPoses: false,
    };
  },
  quality(data, run) {
    const travel = (shape) =>
      run.bodies.flatMap((b, i) =>
        b.shape === shape ? [G.distance(b.position, data.bodies[i].position)] : [],
      );
    return { sleeperDriftMm: 1000 * Q.max(travel(CUBE)), rolled: Q.mean(travel(BALL)) };
  },
  valid: (r) => r.sleeperDriftMm <= 5 && between(r.rolled, 25.5, 26.5),
};
