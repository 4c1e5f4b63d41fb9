// Trials of hinges under a heavy load.
import * as Q from "../judge/quality.mjs";
import { body, MATERIAL } from "../scenes/common.mjs";
import { box, cube, FAILS, scaled, X } from "./stage.mjs";

const [LINKS, LINK_PITCH] = [20, 0.5];

/** Hinged bodies in a line from the origin, of which the first is hinged to the world. */
const linked = (shapes, direction) => ({
  statics: [],
  bodies: shapes.map((shape, i) => body(shape, scaled(direction, (i + 0.5) * LINK_PITCH))),
  hinges: shapes.map((_, i) => ({ a: i - 1, b: i, anchor: scaled(direction, i * LINK_PITCH) })),
});

export const chain = (how, direction) => ({
  about: `20 links and a 100x end mass, ${how}: most stretch`,
  unit: "%",
  ideal: 0,
  measure(start) {
    const shapes = [...Array(LINKS).fill(cube(0.3)), cube(0.3, { density: 100 * MATERIAL.density })];
    const run = start({ ...linked(shapes, direction), bodiesCollide: false });
    const gapsMm = run.watch(10, (bodies) => Q.mean(Q.hingeGaps(run.data, bodies)));
    return (100 * Q.max(gapsMm)) / (1000 * LINK_PITCH);
  },
});

export const bridge = {
  about: "taut bridge of 20 planks under a 100x box: sag",
  unit: "mm",
  ideal: 0,
  measure(start) {
    const scene = linked(Array(LINKS).fill(box([0.45, 0.1, 2])), X);
    const span = LINKS * LINK_PITCH;
    scene.hinges.push({ a: -1, b: LINKS - 1, anchor: [span, 0, 0] });
    scene.bodies.push(body(cube(1, { density: 100 * 0.09 * MATERIAL.density }), [span / 2, 0.55, 0]));
    const run = start(scene);
    run.play(8);
    const sag = Q.mean(run.watch(2, (bodies) => 0.55 - bodies.at(-1).position[1]));
    return sag < span ? 1000 * sag : FAILS;
  },
};
