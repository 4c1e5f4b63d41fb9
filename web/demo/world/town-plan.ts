// A canal town, in cells of half a metre.
import type { Scene, VoxelShape } from "scree-physics";
import { addLand, Block, fillBox, plantTree, SEABED, setBlockTypes } from "./blocks.js";
import { addBody, box } from "./bodies.js";
import { hash } from "./random.js";
import { yawed } from "./vectors.js";

const CELL = 0.5;
/** The level of the streets, and of the seabed. */
const [STREET, BED] = [4, SEABED / CELL];
const STOREY = 6;
/** Half the width of the canal, which runs along z. */
const CANAL = 9;

/** Hollow, with a floor and windows in each storey. It stands on pillars, with an arcade between them. */
function addWalls(
  grid: VoxelShape,
  [x, z]: number[],
  [width, depth]: number[],
  storeys: number,
  block: number,
): number {
  const top = STREET + storeys * STOREY;
  fillBox(grid, [x, STREET, z], [width, top - STREET, depth], block);
  for (let y = STREET; y < top; y += STOREY) {
    fillBox(grid, [x + 1, y, z + 1], [width - 2, STOREY - 1, depth - 2], 0);
    fillBox(grid, [x + 1, y + STOREY - 1, z + 1], [width - 2, 1, depth - 2], Block.plank);
    const [sill, height] = y === STREET ? [y, 4] : [y + 1, 3];
    for (let at = 2; at + 3 < width; at += 4) fillBox(grid, [x + at, sill, z], [2, height, depth], 0);
    for (let at = 2; at + 3 < depth; at += 4) fillBox(grid, [x, sill, z + at], [width, height, 2], 0);
  }
  return top;
}

/** A gable whose ridge runs along x, over walls of `wall`. */
function addRoof(
  grid: VoxelShape,
  [x, y, z]: number[],
  [width, depth]: number[],
  wall: number,
  roof: number,
): void {
  for (let rise = 0; 2 * rise < depth + 2; rise++) {
    fillBox(grid, [x - 1, y + rise, z - 1 + rise], [width + 2, 1, depth + 2 - 2 * rise], roof);
    const inner = depth - 2 - 2 * rise;
    if (inner <= 0) continue;
    fillBox(grid, [x - 1, y + rise, z + 1 + rise], [width + 2, 1, inner], 0);
    for (const end of [x, x + width - 1]) fillBox(grid, [end, y + rise, z + 1 + rise], [1, 1, inner], wall);
  }
}

function addTower(grid: VoxelShape, x: number, z: number): void {
  const top = addWalls(grid, [x, z], [10, 10], 6, Block.brick);
  fillBox(grid, [x - 1, top, z - 1], [12, 1, 12], Block.plaster);
  for (const [dx, dz] of [0, 1, 2, 3].map((corner) => [8 * (corner & 1), 4 * (corner & 2)])) {
    fillBox(grid, [x + dx, top + 1, z + dz], [2, 5, 2], Block.plaster);
  }
  fillBox(grid, [x + 4, top + 3, z + 4], [2, 3, 2], Block.ochre);
  for (let inset = 0; inset < 6; inset++) {
    fillBox(
      grid,
      [x - 1 + inset, top + 6 + 2 * inset, z - 1 + inset],
      [12 - 2 * inset, 2, 12 - 2 * inset],
      Block.teal,
    );
  }
}

/** A wooden house on four piles in the water: it floats once they are gone. */
function addBoathouse(grid: VoxelShape, x: number, z: number): void {
  for (const dx of [0, 9])
    for (const dz of [0, 9]) fillBox(grid, [x + dx, BED + 1, z + dz], [1, STREET - BED, 1], Block.wood);
  const top = addWalls(grid, [x, z], [10, 10], 1, Block.plank);
  fillBox(grid, [x - 1, STREET - 1, z - 1], [12, 1, 12], Block.wood);
  addRoof(grid, [x, top, z], [10, 10], Block.plank, Block.wood);
}

function addBridge(grid: VoxelShape, z: number): void {
  for (let x = -CANAL - 2; x < CANAL + 2; x++) {
    const y = STREET - 2 + Math.round(4 * Math.cos((x + 0.5) / 8));
    fillBox(grid, [x, y - 1, z], [1, 2, 6], Block.paving);
    for (const side of [0, 5]) fillBox(grid, [x, y + 1, z + side], [1, 1, 1], Block.plaster);
  }
}

export function buildTown(scene: Scene): Scene {
  const grid = setBlockTypes(addLand(scene, CELL));
  fillBox(grid, [-44, BED, -34], [88, 1, 80], Block.bedrock);
  for (const x of [-44, CANAL]) {
    fillBox(grid, [x, BED + 1, -34], [44 - CANAL, STREET - BED - 2, 66], Block.stone);
    fillBox(grid, [x, STREET - 1, -34], [44 - CANAL, 1, 66], Block.paving);
  }
  for (const [x, z, width, depth, storeys, wall, roof] of [
    [-28, -31, 14, 14, 3, Block.ochre, Block.tile],
    [-26, -13, 14, 10, 2, Block.plaster, Block.slate],
    [-41, -13, 10, 14, 3, Block.rose, Block.tile],
    [-28, 12, 14, 14, 2, Block.teal, Block.tile],
    [27, -31, 14, 14, 3, Block.plaster, Block.tile],
    [11, -31, 14, 10, 3, Block.rose, Block.slate],
    [27, 4, 14, 14, 2, Block.ochre, Block.tile],
  ]) {
    addRoof(grid, [x, addWalls(grid, [x, z], [width, depth], storeys, wall), z], [width, depth], wall, roof);
  }
  addTower(grid, 13, -13);
  addBridge(grid, 1);
  addBoathouse(grid, -5, 28);
  for (const [x, z] of [
    [-38, 10],
    [-37, 25],
    [-38, -27],
    [17, 14],
    [18, 26],
    [35, 26],
    [36, -7],
  ]) {
    fillBox(grid, [x - 3, STREET - 1, z - 3], [7, 1, 7], Block.grass);
    plantTree(grid, [x, STREET, z], 6, hash(x, z) < 0.4 ? Block.blossom : Block.leaves);
  }
  for (let index = 0; index < 10; index++) {
    addBody(scene, {
      position: { x: 6 * hash(index, 1) - 3, y: 0.7, z: index < 6 ? -14 + 2.2 * index : 1.8 * index - 5 },
      rotation: yawed(3 * hash(index, 2)),
      shape: { ...box(1.2, 0.9, 1.2), density: 400 },
      color: index % 2 ? 0xe0a458 : 0xff6b5e,
    });
  }
  return scene;
}
