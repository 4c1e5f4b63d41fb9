// Bodies that fly past a block within the margin in which contacts are made. A shape cast says whether they clear it.
import { expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import { compose, IDENTITY } from "../api/rotations.js";
import {
  add,
  addDynamic,
  addStatic,
  cross,
  cube,
  DT,
  distance,
  length,
  run,
  scale,
  sharedEngine,
  turn,
  vec,
  WEIGHTLESS,
  Y,
} from "../api/support.js";
import { convexKinds, cuboid, meshShape } from "./support.js";

const makeScene = sharedEngine();
const BLOCK = cuboid(vec(-1, -1, -1), vec(1, 1, 1));
const BLOCKS = Object.entries({
  "a box": (scene) => addStatic(scene, cube(2)),
  "a mesh": (scene) => addStatic(scene, meshShape(BLOCK)),
  "a one-sided mesh": (scene) => addStatic(scene, meshShape(BLOCK, { oneSided: true })),
  voxels: (scene) => addStatic(scene, { type: "voxels" }).shapes[0].fill(vec(-1, -1, -1), vec(1, 1, 1), 1),
});
const SHAPES = Object.values(convexKinds(0.7));
const unit = (vector) => scale(vector, 1 / length(vector));

/**
 * Flies a body past the block, `clearance` outside of where it would graze it. Returns how far it ends from its line,
 * and whether a free flight 2 cm further out would end two steps in the block.
 */
function flyPast(addBlock, seed, clearance) {
  const { range, vector, chance } = seededRandom(seed);
  const scene = makeScene(WEIGHTLESS);
  addBlock(scene);
  const shape = SHAPES[seed % SHAPES.length];
  // Half are square to the block, so that edges meet edges along their length.
  const square = chance(0.5);
  const rotation = square ? IDENTITY : compose(turn(vector(1), range(0, 6)), turn(Y, range(0, 6)));
  const along = square ? unit(vec(1, 0, chance(0.5) ? 0 : range(-1, 1))) : unit(vector(1));
  const aside = unit(cross(along, square ? Y : vector(1)));
  const startAt = (offset) => add(scale(along, -3), scale(aside, offset));
  let [hits, clears] = [0, 3];
  while (clears - hits > 1e-4) {
    const middle = (hits + clears) / 2;
    if (scene.shapeCast(shape, { position: startAt(middle), rotation }, along)) hits = middle;
    else clears = middle;
  }
  const speed = range(1.5, 15);
  const linearVelocity = scale(along, speed);
  const steps = Math.ceil(6 / (speed * DT));
  const sinks =
    Array.from({ length: steps }, (_, step) =>
      add(startAt(clears + clearance + 0.02), scale(linearVelocity, step * DT)),
    ).filter((position) => scene.overlap(shape, { position, rotation }).length > 0).length > 1;
  const body = addDynamic(scene, shape, startAt(clears + clearance), { rotation, linearVelocity });
  run(scene, steps);
  const stray = distance(
    body.getPosition(),
    add(startAt(clears + clearance), scale(linearVelocity, steps * DT)),
  );
  scene.destroy();
  return { stray, sinks };
}

const SEEDS = Array.from({ length: 600 }, (_, index) => index + 1);

test.each(BLOCKS)("a body that clears %s by a few millimetres flies on", (_, addBlock) => {
  for (const clearance of [0.004, 0.012]) {
    const deflected = SEEDS.filter((seed) => flyPast(addBlock, seed, clearance).stray > 0.01);
    expect(deflected, `${clearance} m`).toEqual([]);
  }
});

// A cut across a corner that is over within a step or so may go unseen.
test.each(BLOCKS)("a body that would end two steps inside %s is moved aside", (_, addBlock) => {
  const flights = SEEDS.map((seed) => ({ seed, ...flyPast(addBlock, seed, -0.04) })).filter(
    ({ sinks }) => sinks,
  );
  expect(flights.length).toBeGreaterThan(SEEDS.length / 3);
  expect(flights.filter(({ stray }) => stray < 0.001)).toEqual([]);
});
