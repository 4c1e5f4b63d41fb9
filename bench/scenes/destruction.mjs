// Voxels that are cut and split. No peer can split a grid, so these call Scree itself.
import { vec } from "../engines/shared.mjs";
import * as Q from "../judge/quality.mjs";
import { blank, side, times } from "./common.mjs";
import { terrainFor } from "./voxels.mjs";

const [BEDROCK, STONE, WOOD] = [1, 2, 3];
const CORNERS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

function timed(work) {
  const start = performance.now();
  const result = work();
  return [performance.now() - start, result];
}

const cellsIn = (grids) => grids.reduce((sum, grid) => sum + grid.cellCount, 0);
const fill = (grid, min, size, block) => grid.fill(vec(min), vec(min.map((c, i) => c + size[i])), block);

function addGround(scene, voxelSize, width, depth) {
  const grid = scene.addCollider({ type: "static" }).addShape({ type: "voxels", voxelSize });
  grid.setBlockType(BEDROCK, { anchor: true });
  grid.setBlockType(WOOD, { density: 600 });
  fill(grid, [0, -depth, 0], [width, depth, width], BEDROCK);
  return grid;
}

/** The split after a crater. The terrain has no anchor, so each search runs to `maxCells`: the dearest case. */
const craters = (terrainTiles) => ({
  build(random, scale) {
    const terrain = terrainFor(random, scale);
    const crater = () => {
      const [x, z] = times(2, () => 8 + random.int(terrain.size[0] - 16));
      return { center: [x, terrain.surface(x, z), z], radius: 4 };
    };
    return { ...blank, terrain, terrainTiles, craters: times(blank.steps, crater) };
  },
  time(world, data) {
    const [ground] = world.objects.scene.colliders[0].shapes;
    const pieces = [];
    let cells = ground.cellCount;
    const stepMs = data.craters.map((crater) => {
      cells -= world.dig(crater);
      const [ms, loose] = timed(() => ground.split());
      pieces.push(...loose.pieces);
      world.step();
      return ms;
    });
    return { stepMs, run: { loose: cellsIn(pieces), missing: cells - cellsIn([ground, ...pieces]) } };
  },
  quality: (_data, run) => run,
  valid: (r) => r.missing === 0 && r.loose < 1000,
});

export const splitCrater = craters(1);
export const splitCraterWide = craters(10);

/** The split that frees a roof of 112 by 4 by 112 cells, of two types, once its last pillar is cut. */
export const splitRoof = {
  build: (random) => ({ ...blank, corners: times(40, () => times(3, () => 8 + random.int(16))) }),
  time(world, data) {
    const ground = addGround(world.objects.scene, 0.25, 160, 8);
    const freed = [];
    const stepMs = data.corners.map(([x, y, z]) => {
      const feet = CORNERS.map(([i, k]) => [x + 108 * i, 0, z + 108 * k]);
      for (const foot of feet) fill(ground, foot, [4, y, 4], STONE);
      fill(ground, [x, y, z], [112, 2, 112], STONE);
      fill(ground, [x, y + 2, z], [112, 2, 112], WOOD);
      for (const foot of feet) fill(ground, foot, [4, y, 4], 0);
      const [ms, { pieces }] = timed(() => ground.split());
      freed.push(pieces.map((piece) => piece.cellCount).join());
      world.step();
      for (const piece of pieces) piece.collider.destroy();
      return ms;
    });
    return { stepMs, run: { freed } };
  },
  quality: (_data, run) => ({ wrong: run.freed.filter((cells) => cells !== `${112 * 4 * 112}`).length }),
  valid: (r) => r.wrong === 0,
};

// The town, in cells: houses of five floors, each on four pillars.
const CELL = 0.25;
const [MARGIN, PITCH, WIDTH, PILLAR, FLOORS, HEADROOM, THICKNESS] = [32, 32, 24, 3, 5, 10, 4];
const STOREY = HEADROOM + THICKNESS;

const pillarsOf = ([x, y, z]) =>
  CORNERS.map(([i, k]) => [x + (WIDTH - PILLAR) * i, y, z + (WIDTH - PILLAR) * k]);

/** Each step bombs the pillars of one storey, from the top floors down. A step's time holds all of that work. */
export const town = {
  build(random, scale) {
    const row = side(10, scale);
    const storeys = times(FLOORS * row ** 2, (i) => [
      MARGIN + PITCH * (i % row),
      STOREY * (FLOORS - 1 - Math.floor(i / row ** 2)),
      MARGIN + PITCH * (Math.floor(i / row) % row),
    ]);
    const bombAt = ([x, y, z]) => ({
      center: [x + PILLAR / 2, y + random.range(3, 7), z + PILLAR / 2].map(
        (c) => CELL * (c + random.range(-1, 1)),
      ),
      radius: CELL * random.range(4, 6),
    });
    const bombs = storeys.map((storey) => pillarsOf(storey).map(bombAt));
    return { ...blank, width: 2 * MARGIN + PITCH * row, storeys, bombs, steps: storeys.length + 120 };
  },
  time(world, data) {
    const { scene } = world.objects;
    const ground = addGround(scene, CELL, data.width, 5);
    for (const [x, y, z] of data.storeys) {
      for (const pillar of pillarsOf([x, y, z])) fill(ground, pillar, [PILLAR, HEADROOM, PILLAR], STONE);
      fill(ground, [x, y + HEADROOM, z], [WIDTH, THICKNESS, WIDTH], WOOD);
    }
    const [cells, pieces] = [ground.cellCount, []];
    let removed = 0;
    function bomb({ center, radius }) {
      const position = vec(center);
      for (const grid of scene.overlap({ type: "sphere", radius }, { position })) {
        removed += grid.fillSphere(grid.toCells(position), radius / CELL, 0, { only: [STONE, WOOD] });
        const loose = grid.split({ minCells: 8 });
        pieces.push(...loose.pieces);
        removed += loose.crumbs.length / 4;
      }
      scene.explode(position, 3 * radius, 20_000);
    }
    const poses = new Float32Array(7 * 4 * data.storeys.length);
    const colliders = [];
    const stepMs = times(data.steps, (step) => {
      const [ms] = timed(() => {
        data.bombs[step]?.forEach(bomb);
        while (colliders.length < pieces.length) colliders.push(pieces[colliders.length].collider);
        world.step();
        scene.readPoses(colliders, poses);
      });
      return ms;
    });
    const lowest = (piece) => piece.getClosestPoint({ x: 0, y: -1e4, z: 0 })?.y ?? 0;
    const run = {
      cells,
      pieces: pieces.length,
      missing: cells - removed - cellsIn([ground, ...pieces]),
      hanging: Math.max(0, ground.getBounds().max.y - HEADROOM),
      sunk: pieces.filter((piece) => lowest(piece) < -CELL).length,
      worstMs: Q.max(stepMs),
    };
    return { stepMs, run };
  },
  quality: (_data, run) => run,
  valid: (r) => r.cells >= 2e6 && r.pieces >= 500 && r.missing === 0 && r.hanging === 0 && r.sunk === 0,
};
