import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { Chunks } from "./chunks.mjs";
import { between, blank, body, box, side, speed, times } from "./common.mjs";
import { Terrain } from "./terrain.mjs";

const CELL = 0.25;
const [HEAP, PITCH] = [12, 20];
const GRID = 32; // cells; wider than any piece
const MIN = [-GRID / 2, -GRID / 2, -GRID / 2];
const STEPS_OUT = G.AXES.flatMap((axis) => [axis, axis.map((c) => -c)]);

// How far out a cell lies in a lump, a slab and a beam, and how much of that is left to chance.
const FORMS = [
  { rank: (cell) => G.length(cell), chance: 1.5 },
  { rank: ([x, y, z]) => Math.max(Math.abs(x), 5 * Math.abs(y - 0.5), Math.abs(z)), chance: 1.5 },
  { rank: ([x, y, z]) => Math.max(Math.abs(x), 5 * Math.abs(y - 0.5), 5 * Math.abs(z - 0.5)), chance: 3 },
];

/** Grows from one cell, always by the lowest-ranked neighbour, so that it is connected and its rim is ragged. */
function piece(random, { rank, chance }, count) {
  const grid = new Terrain([GRID, GRID, GRID]);
  const indexOf = (cell) => grid.index(...G.sub(cell, MIN));
  const [rim, seen] = [[{ cell: [0, 0, 0], rank: 0 }], new Set([indexOf([0, 0, 0])])];
  let reach = 0;
  for (let i = 0; i < count; i++) {
    const { cell } = rim.sort((a, b) => b.rank - a.rank).pop();
    grid.cells[indexOf(cell)] = 1;
    reach = Math.max(reach, CELL * G.length(cell.map((c) => Math.max(-c, c + 1))));
    for (const next of STEPS_OUT.map((step) => G.along(cell, step, 1))) {
      if (seen.has(indexOf(next)) || next.some((c) => Math.abs(c) >= GRID / 2)) continue;
      seen.add(indexOf(next));
      rim.push({ cell: next, rank: rank(next) + random.range(0, chance) });
    }
  }
  const metres = (cells) => cells.map((c) => c * CELL);
  const boxes = new Chunks(grid, GRID)
    .boxes(0)
    .map(({ center, size }) => ({ center: metres(G.along(center, MIN, 1)), size: metres(size) }));
  return { type: "voxels", cell: CELL, min: MIN, grid, boxes, reach };
}

/** Each piece starts at the lowest place that is clear of the terrain and of those before it. */
function heap(random, terrain, center) {
  const placed = [];
  for (let i = 0; i < HEAP; i++) {
    const shape = piece(random, FORMS[i % 3], Math.round(30 * 20 ** random.range(0, 1)));
    const [x, z] = center.map((c) => c + random.range(-3.5, 3.5));
    const top = Q.max(
      times(81, (k) => terrain.surface(Math.floor(x) + (k % 9) - 4, Math.floor(z) + Math.floor(k / 9) - 4)),
    );
    const position = [x, top + shape.reach, z];
    while (placed.some((other) => G.distance(position, other.position) < shape.reach + other.shape.reach))
      position[1] += 0.25;
    placed.push(body(shape, position, { rotation: random.rotation() }));
  }
  return placed;
}

export const debris = {
  build(random, scale) {
    const row = side(5, scale);
    const terrain = Terrain.generate(random, 32 * Math.ceil((row * PITCH + 60) / 32));
    const middle = (k) => terrain.size[0] / 2 + PITCH * (k - (row - 1) / 2);
    const bodies = times(row ** 2, (i) =>
      heap(random, terrain, [middle(i % row), middle(Math.floor(i / row))]),
    ).flat();
    return { ...blank, terrain, bodies, steps: 360 };
  },
  quality(data, run) {
    // Pieces are judged by their boxes.
    const parts = run.bodies.flatMap((whole, owner) =>
      whole.shape.boxes.map(({ center, size }) =>
        body(box(...size), G.toWorld(whole, center), { rotation: whole.rotation, owner }),
      ),
    );
    const meet = (i, j) => parts[i].owner !== parts[j].owner;
    const [depths, held] = [Q.deepestOverlaps(parts, data, meet), Q.supported(parts, data, 0.02, meet)];
    const owned = run.bodies.map(() => []);
    for (const [i, { owner }] of parts.entries()) owned[owner].push(i);
    const buried = ({ position }) => !(position[1] > 0) || data.terrain.get(...position.map(Math.floor));
    const rests = (i) => G.distance(run.bodies[i].position, run.before[i].position) < 0.001;
    return {
      lost: owned.filter((own) => own.some((i) => buried(parts[i]))).length,
      floating: owned.filter((own, owner) => rests(owner) && !own.some(held)).length,
      meanDrop: Q.mean(run.bodies.map((b, i) => data.bodies[i].position[1] - b.position[1])),
      speed: speed(run),
      ...Q.depthFigures(owned.map((own) => Q.max(own.map((i) => depths[i])))),
    };
  },
  // Some pieces are still tumbling downhill at the end.
  valid: (r) =>
    r.lost === 0 &&
    r.floating === 0 &&
    r.speed <= 0.8 &&
    r.penMeanMm <= 5 &&
    r.penP99Mm <= 30 &&
    between(r.meanDrop, 11, 14.5),
};
