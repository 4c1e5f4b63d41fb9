import type { Entity } from "@galacean/engine";
import type { Scene, Vec3, VoxelShape } from "scree-physics";
import { parseVox } from "scree-physics/vox";
import { VoxelView } from "../render/voxel-view.js";
import { hash } from "./random.js";

export const Block = { grass: 1, dirt: 2, stone: 3, sand: 4, wood: 5, leaves: 6, blossom: 7, brick: 8 };
const COLORS = [0, 0x7dbb4c, 0x9a6f48, 0x9a9ca6, 0xecd9a0, 0x7a5536, 0x4a9a45, 0xf5a9c0, 0xcf6f52];

/** An island reaches this many cells from the origin. */
const REACH = 52;

/** Voxels that are drawn, on a level seabed. Each edit goes to the physics, and tells the view where to look again. */
export class Land {
  readonly voxels: VoxelShape;
  readonly view: VoxelView;
  private filled: { min: Vec3; max: Vec3 }[] = [];

  constructor(parent: Entity, scene: Scene) {
    const ground = scene.addCollider({ type: "static", shapes: [{ type: "plane" }] });
    this.voxels = ground.addShape({ type: "voxels" });
    const palette = new Uint8Array(4 * 256);
    palette.set(COLORS.flatMap((color) => [color >> 16, color >> 8, color, 255]));
    this.view = new VoxelView(parent, this.voxels, palette);
  }

  set({ x, y, z }: Vec3, block: number): void {
    this.fill({ x, y, z }, { x: x + 1, y: y + 1, z: z + 1 }, block);
  }

  fill(min: Vec3, max: Vec3, block: number): void {
    this.voxels.fill(min, max, block);
    this.changed(min, max);
  }

  /** @returns how many cells it emptied. */
  carve(center: Vec3, radius: number): number {
    this.view.touchAround(center, radius + 1);
    return this.voxels.fillSphere(center, radius, 0);
  }

  /** Raises an island. `survey` gives the height of the ground at a column, and whether a tree may grow there. */
  raise(survey: (x: number, z: number) => { height: number; top?: number; wooded: boolean }): void {
    const min = { x: -REACH, y: 0, z: -REACH };
    const size = { x: 2 * REACH, y: 31, z: 2 * REACH };
    const blocks = new Uint8Array(size.x * size.y * size.z);
    const trees: Vec3[] = [];
    for (let z = -REACH; z < REACH; z++) {
      for (let x = -REACH; x < REACH; x++) {
        const column = survey(x + 0.5, z + 0.5);
        const height = Math.min(Math.round(column.height), size.y);
        const top = column.top ?? (height < 3 ? Block.sand : Block.grass);
        for (let y = 0; y < height; y++) {
          const soil = top === Block.grass && y < height - 1 ? Block.dirt : top;
          blocks[x + REACH + size.x * (y + size.y * (z + REACH))] = y < height - 3 ? Block.stone : soil;
        }
        const hasRoom = () => trees.every((tree) => Math.hypot(tree.x - x, tree.z - z) > 7);
        if (column.wooded && top === Block.grass && hash(x, z) < 0.02 && hasRoom())
          trees.push({ x, y: height, z });
      }
    }
    this.stamp(min, size, blocks);
    for (const tree of trees) this.plant(tree);
  }

  /**
   * Replaces all with a MagicaVoxel file, centred and set on the seabed. A bad file changes nothing.
   * @returns the size of the level, in cells.
   */
  open(bytes: ArrayBuffer): Vec3 {
    const { models, palette } = parseVox(bytes);
    if (models.length === 0) throw new Error("it has no visible model");
    const [x, y, z] = (["x", "y", "z"] as const).map((axis) => {
      const low = Math.min(...models.map(({ min }) => min[axis]));
      const size = Math.max(...models.map(({ min, size }) => min[axis] + size[axis])) - low;
      return { size, shift: -low - (axis === "y" ? 0 : size >> 1) };
    });
    if (Math.max(x.size, y.size, z.size) > 4096) throw new Error("its models lie over 4,096 cells apart");

    for (const { min, max } of this.filled) this.voxels.fill(min, max, 0);
    this.filled = [];
    this.view.clear();
    this.view.palette = palette;
    for (const { min, size, blocks } of models) {
      this.stamp({ x: min.x + x.shift, y: min.y + y.shift, z: min.z + z.shift }, size, blocks);
    }
    return { x: x.size, y: y.size, z: z.size };
  }

  private stamp(min: Vec3, size: Vec3, blocks: Uint8Array): void {
    this.voxels.setRegion(min, size, blocks, { skipEmpty: true });
    this.changed(min, { x: min.x + size.x, y: min.y + size.y, z: min.z + size.z });
  }

  private plant({ x, y, z }: Vec3): void {
    const top = y + 4 + Math.floor(2 * hash(z, x));
    const leaves = hash(x + z, y) < 0.3 ? Block.blossom : Block.leaves;
    this.voxels.fillSphere({ x: x + 0.5, y: top + 0.2, z: z + 0.5 }, 2.6, leaves, { only: [0] });
    this.changed({ x: x - 3, y: top - 3, z: z - 3 }, { x: x + 4, y: top + 4, z: z + 4 });
    this.fill({ x, y, z }, { x: x + 1, y: top, z: z + 1 }, Block.wood);
  }

  private changed(min: Vec3, max: Vec3): void {
    this.filled.push({ min, max });
    this.view.touch(min, max);
  }
}
