// Humanoids thrown down a flight of stairs, and how their joints fare.
import { createHumanoid } from "scree-physics/rigs";
import { expect } from "vitest";
import { seededRandom } from "../api/random.js";
import { compose, DEGREE, excessOf } from "../api/rotations.js";
import { add, addGround, addStatic, box, DT, distance, rotate, turn, vec, X, Y } from "../api/support.js";

const STEPS = 16;
const [RISE, RUN] = [0.2, 0.3];

/** How far a joint's two anchors are apart, in metres. */
export function gapOf(joint) {
  const onB = add(joint.b.getPosition(), rotate(joint.b.getRotation(), joint.getFrameB().position));
  return distance(joint.getAnchor(), onB);
}

const worstOf = (joints) => ({
  gap: Math.max(...joints.map(gapOf)),
  excess: Math.max(...joints.map(excessOf)),
});

/** The worst gap and excess over a limit at any step and at the end, and the seconds until it slept, if within 8. */
export function throwDownStairs(scene, seed) {
  const { range, vector } = seededRandom(seed);
  addGround(scene);
  for (let step = 0; step < STEPS; step++) {
    const height = (STEPS - step) * RISE;
    addStatic(scene, box(RUN, height, 12), vec((step + 0.5) * RUN, height / 2, 0));
  }
  addStatic(scene, box(4, STEPS * RISE, 12), vec(-2, (STEPS * RISE) / 2, 0));
  const { colliders, joints } = createHumanoid(scene, {
    position: vec(range(-0.3, 0.5), STEPS * RISE + range(0.6, 2), 0),
    rotation: compose(turn(Y, range(0, 2 * Math.PI)), turn(X, range(-1.6, 1.6))),
    linearVelocity: vec(range(2, 7), range(-3, 2), range(-1, 1)),
  });
  colliders[0].setAngularVelocity(vector(10));
  const falling = { gap: 0, excess: 0 };
  let time = 0;
  for (; time < 8 && !colliders[0].sleeping; time += DT) {
    scene.update(DT);
    const { gap, excess } = worstOf(joints);
    falling.gap = Math.max(falling.gap, gap);
    falling.excess = Math.max(falling.excess, excess);
  }
  const result = { falling, resting: worstOf(joints), slept: colliders[0].sleeping ? time : Infinity };
  scene.destroy();
  return result;
}

/** Throws one humanoid for each seed, and checks the bounds that all must keep. Returns the share that slept. */
export function expectFallsToHold(makeScene, seeds) {
  let sleepers = 0;
  for (const seed of seeds) {
    const { falling, resting, slept } = throwDownStairs(makeScene(), seed);
    const label = `seed ${seed}`;
    expect(falling.gap, label).toBeLessThan(0.08);
    expect(falling.excess / DEGREE, label).toBeLessThan(20);
    expect(resting.gap, label).toBeLessThan(0.01);
    expect(resting.excess / DEGREE, label).toBeLessThan(3);
    if (slept <= 8) sleepers++;
  }
  return sleepers / seeds.length;
}
