import {
  checkBlock,
  checkFlag,
  checkInteger,
  checkList,
  checkMemory,
  checkNumber,
  checkObject,
  checkTypedArray,
  failure,
  refuse,
} from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { checkDesc, checkOptions, knownKeys } from "../../bridge/keys.js";
import { At, Call, EditResult, InBlock, InBox, InGeometry, InShape, Limit } from "../../bridge/layout.js";
import { beginRead, beginWrite, callOn, type ShapeRecord } from "../../bridge/records.js";
import { AMOUNT, defineFields, fields, putFields } from "../../bridge/settings.js";
import { recordOf } from "../../bridge/shell.js";
import type { SplitResult } from "../../types/collider.js";
import type { Filled, Vec3 } from "../../types/math.js";
import type {
  BlockType,
  CellBounds,
  FillSphereOptions,
  SetRegionOptions,
  SplitOptions,
  VoxelGrid,
} from "../../types/voxels.js";
import { putFluid } from "./fluid.js";
import { FRICTION, RESTITUTION } from "./records.js";
import { Shape } from "./shape.js";
import { split } from "./splitting.js";
import { refuseSpan, VOXEL_SIZE } from "./voxel-geometry.js";

const MATERIAL = fields({
  friction: [InBlock.friction, FRICTION],
  restitution: [InBlock.restitution, RESTITUTION],
  density: [InBlock.density, AMOUNT],
});

const BLOCK_KEYS = knownKeys("a block type", ["solid", "boxes", "anchor", "fluid", ...Object.keys(MATERIAL)]);
const FILL_KEYS = knownKeys("a fill", ["only"]);
const REGION_KEYS = knownKeys("a region", ["skipEmpty"]);

/** One past the last cell: the end of a range that takes it in. */
const CELL_END = Limit.cell + 1;

function putCoordinates(exchange: Exchange, x: number, y: number, z: number): void {
  exchange.putInteger(At.minCell, checkInteger("x", x, -Limit.cell, Limit.cell));
  exchange.putInteger(At.minCell + 1, checkInteger("y", y, -Limit.cell, Limit.cell));
  exchange.putInteger(At.minCell + 2, checkInteger("z", z, -Limit.cell, Limit.cell));
}

function checkEdit(result: number): number {
  return result === EditResult.tooLarge ? refuseSpan() : checkMemory(result);
}

function refuseEdit(name: string, cells: number): never {
  throw failure(`${name} spans ${cells} cells, and the limit of one call is ${Limit.editCells}`, RangeError);
}

/**
 * Writes the cells from `min` to `end`, which is their `max` or their `size`, and returns how many they are,
 * or 0 if they are not `limited`.
 */
function putRange(exchange: Exchange, min: Vec3, name: "max" | "size", end: Vec3, limited: boolean): number {
  const isSize = name === "size";
  exchange.putCell(At.minCell, "min", min, -Limit.cell, CELL_END);
  exchange.putCell(
    At.maxCell,
    name,
    end,
    isSize ? 0 : -Limit.cell,
    isSize ? Limit.cell + CELL_END : CELL_END,
  );
  const { i32 } = exchange.heap;
  let cells = +limited;
  for (let axis = 0; axis < 3; axis++) {
    const low = i32[exchange.base + At.minCell + axis];
    const high = i32[exchange.base + At.maxCell + axis] + (isSize ? low : 0);
    if (high < low) refuse(`max.${"xyz"[axis]}`, `at least min's ${low}`, high, true);
    if (high > CELL_END)
      refuse(`size.${"xyz"[axis]}`, `at most ${CELL_END - low} from this min`, high - low, true);
    exchange.putInteger(At.maxCell + axis, high);
    cells *= high - low;
  }
  return cells > Limit.editCells ? refuseEdit(isSize ? name : "min to max", cells) : cells;
}

export class VoxelShape extends Shape implements VoxelGrid {
  readonly #record: ShapeRecord = recordOf(this);
  declare voxelSize: number;

  get cellCount(): number {
    const shape = this.#record;
    const exchange = beginRead(shape, "cellCount");
    callOn(shape, Call.countCells);
    return exchange.heap.f64[((exchange.base + At.ball) >> 1) + 3];
  }

  getBounds(): CellBounds | null {
    const shape = this.#record;
    const { heap, base } = beginRead(shape, "getBounds");
    callOn(shape, Call.findCellBounds);
    const [min, max] = [base + At.minCell, base + At.maxCell].map((at) => ({
      x: heap.i32[at],
      y: heap.i32[at + 1],
      z: heap.i32[at + 2],
    }));
    return min.x < max.x ? { min, max } : null;
  }

  split(options?: SplitOptions): SplitResult {
    return split(this.#record, options);
  }

  toCells<Out extends Vec3 = Vec3>(worldPoint: Vec3, out?: Out): Filled<Out> {
    const shape = this.#record;
    const exchange = beginRead(shape, "toCells");
    exchange.putPoint(At.point, "worldPoint", worldPoint);
    callOn(shape, Call.toCells);
    return exchange.result(out);
  }

  get(x: number, y: number, z: number): number {
    const shape = this.#record;
    const exchange = beginRead(shape, "get");
    putCoordinates(exchange, x, y, z);
    return exchange.core[Call.getBlock](shape.scene.index, shape.index);
  }

  set(x: number, y: number, z: number, block: number): void {
    const shape = this.#record;
    const exchange = beginWrite(shape, "set");
    putCoordinates(exchange, x, y, z);
    checkEdit(callOn(shape, Call.setBlock, checkBlock("block", block)));
  }

  fill(min: Vec3, max: Vec3, block: number): void {
    const shape = this.#record;
    const exchange = beginWrite(shape, "fill");
    putRange(exchange, min, "max", max, checkBlock("block", block) !== 0);
    checkEdit(callOn(shape, Call.fillCells, block, 1));
  }

  unload(min: Vec3, max: Vec3): void {
    const shape = this.#record;
    const exchange = beginWrite(shape, "unload");
    putRange(exchange, min, "max", max, false);
    checkEdit(callOn(shape, Call.fillCells, 0, 0));
  }

  fillSphere(center: Vec3, radius: number, block: number, options?: FillSphereOptions): number {
    const shape = this.#record;
    const exchange = beginWrite(shape, "fillSphere");
    // Checked as a vector of floats, but passed as doubles, which resolve a cell at the grid's edge.
    exchange.putVector(At.point, "center", center, CELL_END, -Limit.cell);
    const across = Math.floor(2 * checkNumber("radius", radius, 0, Limit.cell));
    if (across * across * across > Limit.editCells) refuseEdit(`radius ${radius}`, across * across * across);
    checkBlock("block", block);
    exchange.putBlocks(At.hasOnly, At.only, "only", checkOptions(FILL_KEYS, options).only);
    const { f64 } = exchange.heap;
    const ball = (exchange.base + At.ball) >> 1;
    f64[ball] = center.x;
    f64[ball + 1] = center.y;
    f64[ball + 2] = center.z;
    f64[ball + 3] = radius;
    return checkEdit(callOn(shape, Call.fillBall, block));
  }

  setRegion(min: Vec3, size: Vec3, blocks: Uint8Array, options?: SetRegionOptions): void {
    const shape = this.#record;
    const exchange = beginWrite(shape, "setRegion");
    const cells = putRange(exchange, min, "size", size, true);
    checkTypedArray("blocks", blocks, "Uint8Array", cells);
    const { skipEmpty = false } = checkOptions(REGION_KEYS, options);
    const skips = checkFlag("skipEmpty", skipEmpty);
    if (cells === 0) return;
    const buffer = exchange.openTransfer(cells);
    exchange.heap.u8.set(blocks.length === cells ? blocks : blocks.subarray(0, cells), buffer * 4);
    const result = callOn(shape, Call.setRegion, skips);
    exchange.closeTransfer();
    checkEdit(result);
  }

  getRegion(min: Vec3, size: Vec3, out?: Uint8Array): Uint8Array {
    const shape = this.#record;
    const exchange = beginRead(shape, "getRegion");
    const cells = putRange(exchange, min, "size", size, true);
    const blocks = checkTypedArray("out", out ?? new Uint8Array(cells), "Uint8Array", cells);
    if (cells === 0) return blocks;
    const from = exchange.openTransfer(cells) * 4;
    callOn(shape, Call.getRegion);
    const { u8 } = exchange.heap;
    // A view to copy from would be garbage, which only a large region outweighs.
    if (cells > Limit.stageBytes) blocks.set(u8.subarray(from, from + cells));
    else for (let index = 0; index < cells; index++) blocks[index] = u8[from + index];
    exchange.closeTransfer();
    return blocks;
  }

  setBlockType(block: number, type: BlockType): void {
    const shape = this.#record;
    const exchange = beginWrite(shape, "setBlockType");
    checkInteger("block", block, 1, 255);
    const { solid = true, anchor = false, fluid = null, boxes } = checkDesc(BLOCK_KEYS, "type", type);
    exchange.resetSettings();
    putFields(exchange, At.block, MATERIAL, type);
    putFluid(exchange, At.block + InBlock.fluid, fluid);
    const isAnchor = checkFlag("anchor", anchor);
    // An empty list leaves nothing of the cell to collide with.
    const count =
      boxes === undefined
        ? 0
        : checkInteger("boxes.length", checkList("boxes", boxes).length, 0, Limit.blockBoxes);
    const isSolid = checkFlag("solid", solid) && !fluid && (count > 0 || !boxes);
    const buffer = exchange.openTransfer(count * InBox.words * 4) - exchange.base;
    for (let index = 0; boxes && index < count; index++) {
      const name = `boxes[${index}]`;
      const { min, max } = checkObject(name, boxes[index]);
      const at = buffer + index * InBox.words;
      exchange.putVector(at + InBox.min, `${name}.min`, min, 1, 0);
      exchange.putVector(at + InBox.max, `${name}.max`, max, 1, 0);
      const low = exchange.vector(exchange.base + at + InBox.min);
      const high = exchange.vector(exchange.base + at + InBox.max);
      if (low.x >= high.x || low.y >= high.y || low.z >= high.z)
        refuse(`${name}.max`, "above min on each axis", max, true);
    }
    checkEdit(callOn(shape, Call.setBlockType, block, +isSolid, isAnchor, count));
  }
}

defineFields(VoxelShape, fields({ voxelSize: [InShape.geometry + InGeometry.radius, VOXEL_SIZE] }));
