// Locks take rows of a joint away, or bring it to a dead centre. With no motor, it must still gain no energy.
import { expect, test } from "vitest";
import { seededRandom } from "./random.js";
import { addDynamic, box, dot, run, sharedEngine, vec, WEIGHTLESS, Z } from "./support.js";

const makeScene = sharedEngine();
const axesOf = (names) => ({ x: names.includes("x"), y: names.includes("y"), z: names.includes("z") });

/** Twice that of a cube of 1 kg and 0.6 m. */
function energyOf(body) {
  const [velocity, spin] = [body.getLinearVelocity(), body.getAngularVelocity()];
  return dot(velocity, velocity) + (0.6 ** 2 / 6) * dot(spin, spin);
}

const LOCKS = [
  ["xy", "y", ""],
  ["y", "y", ""],
  ["xyz", "yz", ""],
  ["z", "z", "xy"],
];

test.each(["hinge", "fixed"].flatMap((type) => LOCKS.map((locks) => [type, ...locks])))(
  "a %s joint between bodies with positions locked in %s and %s, and turns in '%s', gains no energy",
  (type, first, second, turns) => {
    const random = seededRandom(1);
    for (let trial = 0; trial < 8; trial++) {
      const scene = makeScene({ ...WEIGHTLESS, sleep: false });
      const [a, b] = [first, second].map((locks, index) =>
        addDynamic(scene, box(0.6), vec(index), {
          mass: 1,
          angularVelocity: random.vector(3),
          lockPosition: axesOf(locks),
          lockRotation: axesOf(turns),
        }),
      );
      scene.addJoint({ type, a, b, anchor: vec(0.5), ...(type === "hinge" && { axis: Z }) });
      const start = energyOf(a) + energyOf(b);
      run(scene, 400, () => expect(energyOf(a) + energyOf(b)).toBeLessThan(1.1 * start));
    }
  },
);
