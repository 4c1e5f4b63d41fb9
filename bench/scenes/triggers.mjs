import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { BALL, blank, body, box, DT, side, times } from "./common.mjs";

export const triggers = {
  build(random, scale) {
    const row = side(10, scale);
    const shape = box(4, 4, 4);
    const statics = times(10 * row ** 2, (i) =>
      body(
        shape,
        [i % row, Math.floor(i / row ** 2), Math.floor(i / row) % row].map((k) => 8 * k + 4),
        { trigger: true },
      ),
    );
    const bodies = times(5 * statics.length, () => {
      const pace = random.range(3, 10);
      const position = [row, 10, row].map((k) => random.range(0, 8 * k));
      return body(BALL, position, { velocity: random.direction().map((c) => c * pace) });
    });
    return { ...blank, gravity: 0, bodiesCollide: false, statics, bodies };
  },
  quality(data, { bodies, events }) {
    const exact = Q.exactTriggerEvents(data, DT);
    const flown = (b) => G.along(b.position, b.velocity, data.steps * DT);
    return {
      ...events,
      eventErrorPct: 100 * Q.max(["enters", "exits"].map((kind) => Math.abs(events[kind] / exact[kind] - 1))),
      pathErrorMm: 1000 * Q.max(bodies.map((b, i) => G.distance(b.position, flown(data.bodies[i])))),
    };
  },
  valid: (r) => r.eventErrorPct <= 1 && r.pathErrorMm <= 10,
};
