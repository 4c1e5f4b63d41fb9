import {
  checkBlock,
  checkFlag,
  checkInteger,
  checkList,
  checkMemory,
  checkNumber,
  checkObject,
  checkOptions,
  checkTypedArray,
  failure,
  refuse,
} from "./checks.js";
import type { Exchange } from "./exchange.js";
import { checkVoxelSize } from "./geometry.js";
import { type Fields, putFields } from "./handle.js";
import { At, InBox, Limit } from "./layout.js";
import { FRICTION, RADIUS, RESTITUTION, ShapeHandle } from "./shape.js";
import type { Vec3 } from "./types/math.js";
import type { BlockType, FillSphereOptions, SetRegionOptions, VoxelShape } from "./types/voxels.js";

const MATERIAL: Fields = [
  ["friction", At.blockFriction, FRICTION],
  ["restitution", At.blockRestitution, RESTITUTION],
];

/** One past the last cell: the end of a range that takes it in. */
const CELL_END = Limit.cell + 1;

function putCoordinates(io: Exchange, x: number, y: number, z: number): void {
  io.putInteger(At.minCell, checkInteger("x", x, -Limit.cell, Limit.cell));
  io.putInteger(At.minCell + 1, checkInteger("y", y, -Limit.cell, Limit.cell));
  io.putInteger(At.minCell + 2, checkInteger("z", z, -Limit.cell, Limit.cell));
}

function refuseEdit(name: string, cells: number): never {
  throw failure(`${name} spans ${cells} cells, and the limit of one call is ${Limit.editCells}`, RangeError);
}

/**
 * Writes the cells from `min` to `end`, which is their `max` or their `size`, and returns how many they are,
 * or 0 if they are not `limited`.
 */
function putRange(io: Exchange, min: Vec3, name: "max" | "size", end: Vec3, limited: boolean): number {
  const isSize = name === "size";
  io.putCell(At.minCell, "min", min, -Limit.cell, CELL_END);
  io.putCell(At.maxCell, name, end, isSize ? 0 : -Limit.cell, isSize ? Limit.cell + CELL_END : CELL_END);
  const { i32 } = io.heap;
  let cells = +limited;
  for (let axis = 0; axis < 3; axis++) {
    const low = i32[io.base + At.minCell + axis];
    const high = i32[io.base + At.maxCell + axis] + (isSize ? low : 0);
    if (high < low) refuse(`max.${"xyz"[axis]}`, `at least min's ${low}`, high, true);
    if (high > CELL_END)
      refuse(`size.${"xyz"[axis]}`, `at most ${CELL_END - low} from this min`, high - low, true);
    io.putInteger(At.maxCell + axis, high);
    cells *= high - low;
  }
  return cells > Limit.editCells ? refuseEdit(isSize ? name : "min to max", cells) : cells;
}

export class VoxelHandle extends ShapeHandle implements VoxelShape {
  get voxelSize(): number {
    return this.number("voxelSize", RADIUS);
  }

  set voxelSize(size: number) {
    this.edit("set voxelSize").putFloat(At.shape + RADIUS, checkVoxelSize(size));
    this.commit();
  }

  get(x: number, y: number, z: number): number {
    const io = this.look("get");
    putCoordinates(io, x, y, z);
    return io.core.getBlock(this.scene.index, this.index);
  }

  set(x: number, y: number, z: number, block: number): void {
    const io = this.change("set");
    putCoordinates(io, x, y, z);
    checkMemory(io.core.setBlock(this.scene.index, this.index, checkBlock("block", block)));
  }

  fill(min: Vec3, max: Vec3, block: number): void {
    const io = this.change("fill");
    putRange(io, min, "max", max, checkBlock("block", block) !== 0);
    checkMemory(io.core.fillCells(this.scene.index, this.index, block, 1));
  }

  unload(min: Vec3, max: Vec3): void {
    const io = this.change("unload");
    putRange(io, min, "max", max, false);
    checkMemory(io.core.fillCells(this.scene.index, this.index, 0, 0));
  }

  fillSphere(center: Vec3, radius: number, block: number, options?: FillSphereOptions): number {
    const io = this.change("fillSphere");
    // Checked as a vector of floats, but passed as doubles, which resolve a cell at the grid's edge.
    io.putVector(At.point, "center", center, CELL_END, -Limit.cell);
    const across = Math.floor(2 * checkNumber("radius", radius, 0, Limit.cell));
    if (across * across * across > Limit.editCells) refuseEdit(`radius ${radius}`, across * across * across);
    checkBlock("block", block);
    io.putBlocks(At.hasOnly, At.only, "only", checkOptions(options).only);
    const { f64 } = io.heap;
    const ball = (io.base + At.ball) >> 1;
    f64[ball] = center.x;
    f64[ball + 1] = center.y;
    f64[ball + 2] = center.z;
    f64[ball + 3] = radius;
    return checkMemory(io.core.fillBall(this.scene.index, this.index, block));
  }

  setRegion(min: Vec3, size: Vec3, blocks: Uint8Array, options?: SetRegionOptions): void {
    const io = this.change("setRegion");
    const cells = putRange(io, min, "size", size, true);
    checkTypedArray("blocks", blocks, "Uint8Array", cells);
    const { skipEmpty = false } = checkOptions(options);
    const skips = checkFlag("skipEmpty", skipEmpty);
    if (cells === 0) return;
    const stage = io.openStage(cells);
    io.heap.u8.set(blocks.length === cells ? blocks : blocks.subarray(0, cells), stage * 4);
    const result = io.core.setRegion(this.scene.index, this.index, skips);
    io.core.closeStage();
    checkMemory(result);
  }

  getRegion(min: Vec3, size: Vec3, out?: Uint8Array): Uint8Array {
    const io = this.look("getRegion");
    const cells = putRange(io, min, "size", size, true);
    const blocks = checkTypedArray("out", out ?? new Uint8Array(cells), "Uint8Array", cells);
    if (cells === 0) return blocks;
    const from = io.openStage(cells) * 4;
    io.core.getRegion(this.scene.index, this.index);
    const { u8 } = io.heap;
    // A view to copy from would be garbage, which only a large region outweighs.
    if (cells > Limit.stageBytes) blocks.set(u8.subarray(from, from + cells));
    else for (let index = 0; index < cells; index++) blocks[index] = u8[from + index];
    io.core.closeStage();
    return blocks;
  }

  setBlockType(block: number, type: BlockType): void {
    const io = this.change("setBlockType");
    checkInteger("block", block, 1, 255);
    const { solid = true, boxes } = checkObject("type", type);
    io.putFloat(At.blockFriction, -1);
    io.putFloat(At.blockRestitution, -1);
    putFields(io, 0, MATERIAL, type);
    // An empty list leaves nothing of the cell to collide with.
    const count =
      boxes === undefined
        ? 0
        : checkInteger("boxes.length", checkList("boxes", boxes).length, 0, Limit.blockBoxes);
    const isSolid = checkFlag("solid", solid) && (count > 0 || !boxes);
    const stage = io.openStage(count * InBox.words * 4) - io.base;
    for (let index = 0; boxes && index < count; index++) {
      const name = `boxes[${index}]`;
      const { min, max } = checkObject(name, boxes[index]);
      const at = stage + index * InBox.words;
      io.putVector(at + InBox.min, `${name}.min`, min, 1, 0);
      io.putVector(at + InBox.max, `${name}.max`, max, 1, 0);
      const low = io.vector(io.base + at + InBox.min);
      const high = io.vector(io.base + at + InBox.max);
      if (low.x >= high.x || low.y >= high.y || low.z >= high.z)
        refuse(`${name}.max`, "above min on each axis", max, true);
    }
    checkMemory(io.core.setBlockType(this.scene.index, this.index, block, +isSolid, count));
  }
}
