// Humanoids thrown down a flight of stairs, and how their joints fare.
import { createHumanoid } from "scree-physics/rigs";
import { expect } from "vitest";
import { seededRandom } from "../api/random.js";
import { compose, DEGREE, excessOf } from "../api/rotations.js";
import {
  add,
  addGrid,
  addGround,
  addStatic,
  box,
  DT,
  distance,
  rotate,
  turn,
  vec,
  X,
  Y,
} from "../api/support.js";

const STEPS = 16;
const [RISE, RUN] = [0.2, 0.3];

function addBoxes(scene) {
  addGround(scene);
  for (let step = 0; step < STEPS; step++) {
    const height = (STEPS - step) * RISE;
    addStatic(scene, box(RUN, height, 12), vec((step + 0.5) * RUN, height / 2, 0));
  }
  addStatic(scene, box(4, STEPS * RISE, 12), vec(-2, (STEPS * RISE) / 2, 0));
}

function addVoxels(scene) {
  addGround(scene);
  const grid = addGrid(scene, { voxelSize: RUN / 3 });
  grid.fill(vec(-40, 0, -60), vec(0, 2 * STEPS, 60), 1);
  for (let step = 0; step < STEPS; step++)
    grid.fill(vec(3 * step, 0, -60), vec(3 * step + 3, 2 * (STEPS - step), 60), 1);
}

/** One strip from the landing to the floor, with nothing under it. */
function addMesh(scene, oneSided) {
  const profile = [[-4, STEPS * RISE]];
  for (let step = 1; step <= STEPS; step++)
    profile.push([step * RUN, (STEPS - step + 1) * RISE], [step * RUN, (STEPS - step) * RISE]);
  profile.push([60, 0]);
  const positions = new Float32Array(profile.flatMap(([x, y]) => [x, y, -30, x, y, 30]));
  const indices = new Uint32Array(
    profile.slice(1).flatMap((_, i) => [0, 1, 2, 1, 3, 2].map((k) => 2 * i + k)),
  );
  addStatic(scene, { type: "mesh", positions, indices, oneSided });
}

const BUILDERS = {
  boxes: addBoxes,
  voxels: addVoxels,
  "a mesh": (scene) => addMesh(scene, false),
  "a one-sided mesh": (scene) => addMesh(scene, true),
};
export const KINDS_OF_STAIRS = Object.keys(BUILDERS);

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
export function throwDownStairs(scene, kind, seed) {
  const { range, vector } = seededRandom(seed);
  BUILDERS[kind](scene);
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
export function expectFallsToHold(makeScene, kind, seeds) {
  let sleepers = 0;
  for (const seed of seeds) {
    const { falling, resting, slept } = throwDownStairs(makeScene(), kind, seed);
    const label = `seed ${seed}`;
    expect(falling.gap, label).toBeLessThan(0.08);
    // On voxels, one fall in a thousand just passes 20°.
    expect(falling.excess / DEGREE, label).toBeLessThan(kind === "voxels" ? 22 : 20);
    expect(resting.gap, label).toBeLessThan(0.01);
    expect(resting.excess / DEGREE, label).toBeLessThan(3);
    if (slept <= 8) sleepers++;
  }
  return sleepers / seeds.length;
}
