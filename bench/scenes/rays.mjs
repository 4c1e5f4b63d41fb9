import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { blank, body, box, capsule, makeRays, sphere, times } from "./common.mjs";

export const rays = {
  build(random, scale) {
    const point = () => times(3, () => random.range(0, 100 * Math.cbrt(scale)));
    const shapes = [box(2, 1, 1.5), sphere(0.8), capsule(0.5, 1.5)];
    const statics = times(10_000 * scale, (i) =>
      body(shapes[i % 3], point(), { rotation: random.rotation() }),
    );
    const near = G.createGrid(statics, 1.5);
    const origin = () => {
      const p = point();
      return near(p).every((i) => G.signedDistance(statics[i], p) > 0.05) ? p : null;
    };
    return { ...blank, statics, rays: makeRays(random, scale, origin), steps: 5 };
  },
  quality: (data, run) => Q.rayFigures(data.rays, run.distances, Q.closestHit(data.statics)),
  valid: (r) => r.wrongPct <= 0.05,
};
