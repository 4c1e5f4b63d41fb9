import * as Q from "../judge/quality.mjs";
import { blank, body, box, times } from "./common.mjs";

const LINKS = 20;

export const chains = {
  build(random, scale) {
    const [pitch, link] = [0.5, box(0.4, 0.2, 0.2)];
    const [bodies, hinges] = [[], []];
    times(50 * scale, (z) => {
      const x = random.range(-1, 1);
      for (let i = 0; i < LINKS; i++) {
        hinges.push({ a: i ? bodies.length - 1 : -1, b: bodies.length, anchor: [x + i * pitch, 0, z] });
        bodies.push(body(link, [x + (i + 0.5) * pitch, 0, z]));
      }
    });
    return { ...blank, bodies, hinges, steps: 600, sampleEvery: 10 };
  },
  quality(data, { samples }) {
    const gaps = samples.flatMap((bodies) => Q.hingeGaps(data, bodies));
    // The chains start level on the +x side; damping shows in how far they swing out on the other.
    const reach = samples.map((bodies) =>
      Q.mean(bodies.map((b, i) => data.hinges[i - (i % LINKS)].anchor[0] - b.position[0])),
    );
    return { gapMeanMm: Q.mean(gaps), gapMaxMm: Q.max(gaps), swing: Q.max(reach) };
  },
  valid: (r) => r.gapMeanMm <= 5 && r.gapMaxMm <= 40 && r.swing >= 4.3,
};
