// Trials of collisions, from a tap to a shot.
import * as G from "../lib/geometry.mjs";
import { body, times, turn } from "../scenes/common.mjs";
import { box, ground, scaled, sphere, Y, Z } from "./stage.mjs";

const ELASTIC = { friction: 0, restitution: 1 };

export const cradle = (gap) => ({
  about: `5 billiard balls ${1000 * gap} mm apart, struck at 3 m/s: the last`,
  unit: "% speed",
  ideal: 100,
  measure(start, random) {
    const ball = sphere(0.0286, ELASTIC);
    const striker = body(ball, [-random.range(0.3, 0.5), 0, 0], { velocity: [3, 0, 0] });
    const row = times(5, (i) => body(ball, [i * (2 * ball.radius + gap), 0, 0]));
    const run = start({ gravity: 0, statics: [], bodies: [striker, ...row] });
    run.play(2);
    return (100 * run.speeds().at(-1)) / 3;
  },
});

export const bounce = (restitution, bounces) => ({
  about: `ball of restitution ${restitution}: height after ${bounces} bounces`,
  unit: "% of exact",
  ideal: 100,
  measure(start, random) {
    const [material, drop] = [{ restitution }, random.range(4, 6)];
    const run = start({
      statics: [ground(material)],
      bodies: [body(sphere(0.25, material), [0, drop + 0.25, 0])],
    });
    const heights = run.watch(60, ([ball]) => ball.position[1] - 0.25);
    const peaks = heights.filter((y, i) => y > heights[i - 1] && y >= heights[i + 1]);
    return (100 * (peaks[bounces - 1] ?? 0)) / (drop * restitution ** (2 * bounces));
  },
});

export const dominoes = (height) => ({
  about: `100 dominoes ${height} m high: felled by the first`,
  unit: "",
  ideal: 100,
  measure(start, random) {
    const shape = box([height / 6, height, height / 2]);
    const bodies = times(100, (i) =>
      body(shape, [height * (0.6 * (i - 50) + random.range(-0.02, 0.02)), height / 2, 0]),
    );
    // The first starts tilted past its balance.
    bodies[0].rotation = turn(Z, -0.3);
    bodies[0].position[1] = (height / 2) * (Math.cos(0.3) + Math.sin(0.3) / 6);
    const leansOn = ({ rotation }) => G.rotate(rotation, Y)[0] > 0.5;
    return start({ bodies }).play(40).filter(leansOn).length;
  },
});

export const tunnel = (about, shape, { speed, spin, continuous }) => ({
  about: `${about}${continuous ? ", CCD on" : ""}: through a 2 cm wall`,
  unit: "of 200",
  ideal: 0,
  measure(start, random) {
    const bodies = times(200, () =>
      body(shape, [-random.range(2, 5), random.range(-5, 5), random.range(-5, 5)], {
        rotation: random.rotation(),
        velocity: scaled([1, random.range(-0.3, 0.3), random.range(-0.3, 0.3)], speed * random.range(0.5, 1)),
        spin: scaled(random.direction(), spin),
        continuous,
      }),
    );
    const run = start({
      gravity: 0,
      bodiesCollide: false,
      statics: [body(box([0.02, 200, 200]), [0, 0, 0])],
      bodies,
    });
    return run.play(1).filter(({ position }) => position[0] > 0).length;
  },
});

export const PELLET = sphere(0.03);
export const ROD = box([1, 0.04, 0.04]);
