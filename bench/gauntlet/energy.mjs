// Trials of what should gain no energy: a body in free flight, and bodies that start inside each other.

import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { body, times } from "../scenes/common.mjs";
import { box, cube, FAILS, scaled } from "./stage.mjs";

/** `error(now, first)` compares two { energy, momentum } of a box in free flight. */
export const tumble = (about, error) => ({
  about: `tumbling box: ${about} in 20 s`,
  unit: "%",
  ideal: 0,
  measure(start) {
    const [size, spin] = [
      [1, 0.5, 0.2],
      [3, 4, 2],
    ];
    const inertia = size.map((side) => G.dot(size, size) - side ** 2);
    const state = (rotation, worldSpin) => {
      const momentum = G.rotate(
        rotation,
        G.unrotate(rotation, worldSpin).map((c, axis) => c * inertia[axis]),
      );
      return { momentum, energy: G.dot(momentum, worldSpin) / 2 };
    };
    const run = start({ gravity: 0, statics: [], bodies: [body(box(size), [0, 0, 0], { spin })] });
    const first = state(G.IDENTITY, spin);
    return (
      100 * Q.max(run.watch(20, ([{ rotation }]) => error(state(rotation, run.world.readSpin(0)), first)))
    );
  },
});

export const overlap = (count) => ({
  about: `${count} cubes born inside each other: fastest once parted`,
  unit: "m/s",
  ideal: 0,
  measure(start, random) {
    const shape = cube(1);
    const bodies = times(count, () =>
      body(shape, scaled(random.direction(), 0.2), { rotation: random.rotation() }),
    );
    const run = start({ gravity: 0, statics: [], bodies });
    run.play(5);
    return run.parted() ? Q.max(run.speeds()) : FAILS;
  },
});

export const spawn = {
  about: "50 cubes born at one point over the floor: farthest in 5 s",
  unit: "m",
  ideal: 0,
  measure(start) {
    const run = start({ bodies: Array(50).fill(body(cube(1), [0, 1, 0])) });
    const distances = run.watch(5, () => run.drift());
    return run.parted() ? Q.max(distances) : FAILS;
  },
};
