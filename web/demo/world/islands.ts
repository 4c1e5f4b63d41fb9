import type { Scene, VoxelShape } from "scree-physics";
import { Block, fillBox, plantTree, SEABED } from "./blocks.js";
import { addBody } from "./bodies.js";
import { hash, noise, smoothstep } from "./random.js";

/** The height of the level ground in the middle of each island, in cells. */
export const GROUND = 5;

/** The middle of the bed of the meadow's lagoon. */
export const LAGOON = { x: -15, y: SEABED + 2, z: -15 };
/** An island reaches this many cells from the origin, and up to this height. */
const [REACH, PEAK] = [56, 31];

const hills = (x: number, z: number) => noise(x / 17, z / 17) + 0.4 * noise(x / 7 + 9, z / 7);
const shore = (x: number, z: number) => smoothstep(62, 35, Math.hypot(x, z) + 7 * noise(x / 11 + 3, z / 11));

/** Raises an island. `survey` gives the height of the ground at a column, and whether a tree may grow there. */
function raise(
  grid: VoxelShape,
  survey: (x: number, z: number) => { height: number; top?: number; wooded: boolean },
): void {
  const size = { x: 2 * REACH, y: PEAK - SEABED, z: 2 * REACH };
  const blocks = new Uint8Array(size.x * size.y * size.z);
  const trees: number[][] = [];
  for (let z = -REACH; z < REACH; z++) {
    for (let x = -REACH; x < REACH; x++) {
      const column = survey(x + 0.5, z + 0.5);
      const height = Math.min(Math.round(SEABED + (column.height - SEABED) * shore(x + 0.5, z + 0.5)), PEAK);
      const top = column.top ?? (height < 3 ? Block.sand : Block.grass);
      for (let y = SEABED; y < height; y++) {
        const soil = top === Block.grass && y < height - 1 ? Block.dirt : top;
        const block = y === SEABED ? Block.bedrock : y < height - 3 ? Block.stone : soil;
        blocks[x + REACH + size.x * (y - SEABED + size.y * (z + REACH))] = block;
      }
      const hasRoom = () => trees.every((tree) => Math.hypot(tree[0] - x, tree[2] - z) > 7);
      if (column.wooded && top === Block.grass && hash(x, z) < 0.02 && hasRoom()) trees.push([x, height, z]);
    }
  }
  grid.setRegion({ x: -REACH, y: SEABED, z: -REACH }, size, blocks);
  for (const [x, y, z] of trees) {
    plantTree(
      grid,
      [x, y, z],
      4 + Math.floor(2 * hash(z, x)),
      hash(x + z, y) < 0.3 ? Block.blossom : Block.leaves,
    );
  }
}

/** A ring of hills around a bowl. */
export function raiseCrater(grid: VoxelShape): void {
  raise(grid, (x, z) => {
    const radius = Math.hypot(x, z);
    const rim = smoothstep(14, 26, radius) * smoothstep(44, 25, radius) * (5 + 6 * hills(x, z));
    const isBare = radius < 20 + 4 * noise(x / 4, z / 4);
    return {
      height: GROUND + rim,
      top: isBare ? Block.stone : undefined,
      wooded: radius > 31,
    };
  });
}

/** A meadow with a tower and a lagoon, among wooded hills. */
export function raiseMeadow(grid: VoxelShape): void {
  raise(grid, (x, z) => {
    const radius = Math.hypot(x, z);
    const rise = smoothstep(14, 28, radius) * (13 * hills(x, z) - 3) * smoothstep(25, -25, z + 0.9 * x);
    const bank = smoothstep(8, 19, Math.hypot(x - LAGOON.x, z - LAGOON.z));
    return { height: LAGOON.y + (GROUND + rise - LAGOON.y) * bank, wooded: radius > 15 && bank === 1 };
  });

  const top = GROUND + 9;
  const box = (
    x: number,
    y: number,
    z: number,
    width: number,
    height: number,
    depth: number,
    block: number,
  ) => fillBox(grid, [x, y, z], [width, height, depth], block);
  box(6, GROUND, -14, 5, 8, 5, Block.brick);
  box(5, top - 1, -15, 7, 2, 7, Block.stone);
  box(6, top, -14, 5, 1, 5, 0);
  box(7, GROUND, -13, 3, 7, 3, 0);
  box(8, GROUND, -10, 1, 3, 1, 0);
  box(6, GROUND + 5, -12, 5, 2, 1, 0);
  box(8, GROUND + 5, -14, 1, 2, 5, 0);
  for (let along = 0; along < 7; along += 2) {
    for (let across = 0; across < 7; across += 2) {
      if (along % 6 === 0 || across % 6 === 0) box(5 + along, top + 1, -15 + across, 1, 1, 1, Block.stone);
    }
  }
}

/** Things to knock over on the meadow: a pyramid of crates and some beach balls. */
export function addToys(scene: Scene): void {
  for (let row = 0; row < 6; row++) {
    for (let place = 0; place < 6 - row; place++) {
      addBody(scene, {
        position: { x: 0.6 + 1.05 * (place + row / 2), y: GROUND + 0.5 + row, z: -4.5 },
        shape: { type: "box", size: { x: 1, y: 1, z: 1 }, density: 60 },
        color: [0xe0a458, 0xd08c45, 0xeebb70][Math.floor(3 * hash(row, place))],
      });
    }
  }
  for (const [index, color] of [0xff6b5e, 0x4aa8ff, 0xffc857].entries()) {
    const radius = 0.9 - 0.2 * index;
    addBody(scene, {
      position: { x: 3.2 + 1.3 * index, y: GROUND + radius, z: 2 * index - 1 },
      rotation: { x: 0.3, y: 0, z: index - 0.6, w: 1 },
      shape: { type: "sphere", radius, density: 8, restitution: 0.8 },
      angularDamping: 0.8,
      color,
      stripe: true,
    });
  }
}
