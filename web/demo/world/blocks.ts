import type { Scene, VoxelShape } from "scree-physics";

/** By block type, from 1: a colour, and a density in kg/m³. */
const TYPES = {
  grass: [0x7dbb4c, 1500],
  dirt: [0x9a6f48, 1500],
  stone: [0x9a9ca6, 2400],
  sand: [0xecd9a0, 1600],
  wood: [0x7a5536, 500],
  leaves: [0x4a9a45, 200],
  blossom: [0xf5a9c0, 200],
  brick: [0xcf6f52, 1900],
  plank: [0xdba863, 450],
  bedrock: [0x77808c, 2400],
  plaster: [0xf6efe0, 1500],
  ochre: [0xf3c664, 1500],
  rose: [0xf2a196, 1500],
  teal: [0x7fc8c4, 1500],
  tile: [0xc9523c, 1600],
  slate: [0x56688a, 1600],
  paving: [0xcfc8ba, 2200],
};

export const Block = Object.fromEntries(Object.keys(TYPES).map((name, index) => [name, index + 1])) as Record<
  keyof typeof TYPES,
  number
>;

/** Four bytes for each block type, as in a `.vox` file. */
export const PALETTE = new Uint8Array(4 * 256);
PALETTE.set(
  Object.values(TYPES).flatMap(([color]) => [color >> 16, color >> 8, color, 255]),
  4,
);

/** In metres. */
export const [SEA_LEVEL, SEABED] = [0.6, -5];

/** Adds a sea, in which bodies float, and an empty grid on its bed. */
export function addLand(scene: Scene, voxelSize = 1): VoxelShape {
  const land = scene.addCollider({
    type: "static",
    shapes: [
      { type: "plane", position: { x: 0, y: SEABED, z: 0 } },
      { type: "plane", position: { x: 0, y: SEA_LEVEL, z: 0 }, isTrigger: true, fluid: {} },
    ],
  });
  return land.addShape({ type: "voxels", voxelSize });
}

/** Gives a grid the demo's block types. What is not joined to bedrock falls when the grid is split. */
export function setBlockTypes(grid: VoxelShape): VoxelShape {
  for (const [index, [, density]] of Object.values(TYPES).entries()) {
    grid.setBlockType(index + 1, { density, anchor: index + 1 === Block.bedrock });
  }
  return grid;
}

/** Fills a box of cells, given as its lowest cell and its size. */
export function fillBox(
  grid: VoxelShape,
  [x, y, z]: number[],
  [width, height, depth]: number[],
  block: number,
): void {
  grid.fill({ x, y, z }, { x: x + width, y: y + height, z: z + depth }, block);
}

export function plantTree(grid: VoxelShape, [x, y, z]: number[], height: number, leaves: number): void {
  grid.fillSphere({ x: x + 0.5, y: y + height + 0.2, z: z + 0.5 }, 0.58 * height, leaves, { only: [0] });
  fillBox(grid, [x, y, z], [1, height, 1], Block.wood);
}
