// Trials of what should stand still.

import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { body, MATERIAL, times, turn } from "../scenes/common.mjs";
import { box, cube, FAILS, ground, laid, Y, Z } from "./stage.mjs";

/** A structure that should stay as it was built. */
const standing = (about, build) => ({
  about: `${about}: drift in 20 s`,
  unit: "mm",
  ideal: 0,
  measure(start, random) {
    const run = start(build(random));
    const heights = run.bodies.map(({ position }) => position[1]);
    const farFall = 0.3 * Q.max(heights);
    const fell = ({ position }, i) => heights[i] - position[1] > farFall;
    for (let second = 0; second < 20; second++) if (run.play(1).some(fell)) return FAILS;
    return 1000 * run.drift();
  },
});

const TALLEST = 100;

export const column = (side) => ({
  about: `tallest column of ${side} m cubes that stands 30 s`,
  unit: "cubes",
  ideal: TALLEST,
  measure(start, random) {
    const shape = cube(side);
    const cubes = times(TALLEST, (i) => laid(random, shape, (i + 0.5) * side, 0.01 * side));
    const stands = (count) => {
      const run = start({ bodies: cubes.slice(0, count) });
      // Sinking is no failure as long as the cubes stay in their order.
      const upright = ({ position: [x, y, z] }, i, all) =>
        Math.hypot(x, z) < side && (i === 0 || y - all[i - 1].position[1] > side / 2);
      for (let second = 0; second < 30; second++) if (!run.play(1).every(upright)) return false;
      return true;
    };
    let [most, tooMany] = [1, TALLEST + 1];
    while (tooMany - most > 1) {
      const count = Math.min(2 * most, Math.floor((most + tooMany) / 2));
      if (stands(count)) most = count;
      else tooMany = count;
    }
    return most;
  },
});

export const pyramid = (rows) =>
  standing(`pyramid of ${rows} rows`, () => {
    const shape = cube(1);
    const row = (level) =>
      times(rows - level, (i) => body(shape, [1.05 * (i - (rows - level - 1) / 2), level + 0.5, 0]));
    return { bodies: times(rows, row).flat() };
  });

export const jenga = (length) =>
  standing(`Jenga, 18 storeys of ${length} m blocks`, (random) => {
    const [height, pitch] = [length / 5, length / 3];
    const shape = box([length, height, 0.96 * pitch]);
    const bodies = times(3 * 18, (i) => {
      const storey = Math.floor(i / 3);
      const rotation = turn(Y, ((storey % 2) * Math.PI) / 2);
      const position = [length * random.range(-0.01, 0.01), (storey + 0.5) * height, ((i % 3) - 1) * pitch];
      return body(shape, G.rotate(rotation, position), { rotation });
    });
    return { bodies };
  });

export const cards = standing("card house, 5 storeys of 1 m by 2 cm cards", () => {
  const [storeys, thickness, lean, pitch, rough] = [5, 0.02, 0.35, 0.8, { friction: 0.7 }];
  const card = box([thickness, 1, 0.7], rough);
  // Half of what a leaning card spans.
  const reach = (Math.sin(lean) + thickness * Math.cos(lean)) / 2;
  const rise = (Math.cos(lean) + thickness * Math.sin(lean)) / 2;
  const bodies = times(storeys, (storey) => {
    const [pairs, floor] = [storeys - storey, storey * (2 * rise + thickness)];
    const leaning = times(2 * pairs, (i) => {
      const [apex, side] = [pitch * (Math.floor(i / 2) - (pairs - 1) / 2), i % 2 ? 1 : -1];
      return body(card, [apex + side * reach, floor + rise, 0], { rotation: turn(Z, side * lean) });
    });
    const deck = body(box([pitch * pairs + 0.2, thickness, 0.7], rough), [0, floor - thickness / 2, 0]);
    return storey ? [deck, ...leaning] : leaning;
  });
  return { statics: [ground(rough)], bodies: bodies.flat() };
});

export const heavy = (ratio) => ({
  about: `1 m cube on one ${ratio} times lighter: sink after 10 s`,
  unit: "mm",
  ideal: 0,
  measure(start, random) {
    const load = cube(1, { density: ratio * MATERIAL.density });
    const run = start({ bodies: [laid(random, cube(1), 0.5, 0.01), laid(random, load, 1.5, 0.01)] });
    const sink = 1.5 - run.play(10)[1].position[1];
    return sink < 0.9 ? 1000 * sink : FAILS;
  },
});

function settledPlates(start, random) {
  const plate = box([1, 0.02, 1]);
  const run = start({ bodies: times(20, (i) => laid(random, plate, 0.02 * (i + 0.5), 0.02)) });
  run.play(10);
  return run;
}

export const platesSpeed = {
  about: "20 plates, 1 m by 2 cm: fastest after 10 s",
  unit: "mm/s",
  ideal: 0,
  measure(start, random) {
    const run = settledPlates(start, random);
    return 1000 * Q.mean(times(60, () => Q.max(run.speeds())));
  },
};

export const platesDrift = {
  about: "20 plates, 1 m by 2 cm: drift in 10 s",
  unit: "mm",
  ideal: 0,
  measure: (start, random) => 1000 * settledPlates(start, random).drift(),
};
