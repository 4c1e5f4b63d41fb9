// `VoxelShape.split`: the core makes the pieces, and this gives them and their joints their records.
import { checkInteger, checkMemory } from "../../bridge/checks.js";
import { checkOptions, knownKeys } from "../../bridge/keys.js";
import { At, Call, InCrumb, InSplitPiece } from "../../bridge/layout.js";
import { beginWrite, callOn, type ShapeRecord } from "../../bridge/records.js";
import type { SplitResult, VoxelShape } from "../../types/collider.js";
import type { SplitOptions } from "../../types/voxels.js";
import { adoptBody } from "../bodies.js";
import { followBodies } from "../joints/sides.js";
import { adoptShape } from "./records.js";

const KEYS = knownKeys("a split", ["minCells", "maxCells"]);
const DEFAULT_MAX_CELLS = 2 ** 18;
/** The core counts in 32 bits, and no dynamic grid holds more cells. */
const MOST_CELLS = 2 ** 31 - 1;

function checkCount(name: string, count: number): number {
  if (count !== Infinity) checkInteger(name, count, 0, Number.MAX_SAFE_INTEGER);
  return Math.min(count, MOST_CELLS);
}

export function split(shape: ShapeRecord, options: SplitOptions | undefined): SplitResult {
  const { core, heap, base } = beginWrite(shape, "split");
  const { scene } = shape;
  const { minCells = 1, maxCells = DEFAULT_MAX_CELLS } = checkOptions(KEYS, options);
  const count = callOn(
    shape,
    Call.splitGrid,
    checkCount("minCells", minCells),
    checkCount("maxCells", maxCells),
  );
  const pieces: VoxelShape[] = [];
  for (let at = heap.u32[base + At.list] >>> 2; pieces.length < count; at += InSplitPiece.words) {
    const collider = adoptBody(scene, heap.i32[at + InSplitPiece.body], undefined);
    pieces.push(adoptShape(collider, heap.i32[at + InSplitPiece.shape], undefined).object as VoxelShape);
  }
  if (count > 0 && shape.collider.firstAttachment) followBodies(scene);
  const words = core[Call.listCrumbs]() * InCrumb.words;
  const first = heap.u32[base + At.list] >>> 2;
  const crumbs = heap.i32.slice(first, first + words);
  core[Call.closeSplit]();
  checkMemory(count);
  return { pieces, crumbs };
}
