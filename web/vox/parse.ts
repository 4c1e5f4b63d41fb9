import { readContents } from "./chunks.js";
import { findInstances, type Instance } from "./graph.js";
import { makeBlockOfSlot, makePalette } from "./palette.js";
import { tooLarge } from "./reader.js";
import type { Triple } from "./transform.js";
import type { VoxFile, VoxModel, VoxOptions } from "./types.js";

const DEFAULT_MAX_CELLS = 2 ** 28;
/** Of a cell's coordinates, in size: what a voxel shape holds. */
const MAX_CELL = 2 ** 20;

/** The class of a value, also one from another realm. */
const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  return Object(value) === value ? `an object of type ${kindOf(value)}` : String(value);
}

function readBytes(bytes: Uint8Array | ArrayBuffer): Uint8Array {
  const kind = kindOf(bytes);
  if (kind === "Uint8Array") return bytes as Uint8Array;
  if (kind.endsWith("ArrayBuffer")) return new Uint8Array(bytes);
  throw new TypeError(`parseVox: bytes must be a Uint8Array or an ArrayBuffer, not ${describe(bytes)}`);
}

function readMaxCells(options: VoxOptions): number {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(`parseVox: options must be an object, not ${describe(options)}`);
  }
  const { maxCells = DEFAULT_MAX_CELLS } = options;
  if (typeof maxCells === "number" && maxCells >= 0) return maxCells;
  const Refusal = typeof maxCells === "number" ? RangeError : TypeError;
  throw new Refusal(`parseVox: options.maxCells must be a number of at least 0, not ${describe(maxCells)}`);
}

/** A cell's centre, `cell + 0.5 - floor(size / 2)`, goes through the transform; its floor is the cell's place. */
function boxOf({ model, transform }: Instance): Omit<VoxModel, "blocks"> {
  const size = transform.map(({ axis }) => model.size[axis]) as Triple;
  const min = transform.map(({ axis, sign, translation }) => {
    const side = model.size[axis];
    const low = translation - (sign > 0 ? Math.floor(side / 2) : Math.ceil(side / 2));
    if (low < -MAX_CELL || low + side > MAX_CELL) {
      throw tooLarge(`it places a model ${translation} cells from the origin; the limit is ${MAX_CELL}`);
    }
    return low;
  }) as Triple;
  return { min: { x: min[0], y: min[1], z: min[2] }, size: { x: size[0], y: size[1], z: size[2] } };
}

function blocksOf({ model: { size, voxels }, transform }: Instance): Uint8Array {
  // What a step along each of the file's axes adds to the index, and the index of the file's cell (0, 0, 0).
  const strides: Triple = [0, 0, 0];
  let [first, stride] = [0, 1];
  for (const { axis, sign } of transform) {
    strides[axis] = sign * stride;
    if (sign < 0) first += (size[axis] - 1) * stride;
    stride *= size[axis];
  }
  const blocks = new Uint8Array(stride);
  const at = (index: number): number => voxels[index] as number;
  for (let i = 0; i < voxels.length; i += 4) {
    blocks[first + strides[0] * at(i) + strides[1] * at(i + 1) + strides[2] * at(i + 2)] = at(i + 3);
  }
  return blocks;
}

/**
 * Reads a MagicaVoxel file: every visible model, placed by the scene graph and turned to y-up, so that the
 * file's x, y, z become x, z, -y. Of an animation it takes the first frame. `bytes` are neither kept nor changed.
 *
 * @throws Error that names the cause, for a file of another format, or one that is cut short, damaged or compressed.
 * @throws RangeError that states the limit, for a file that is too large. Nothing large was allocated by then.
 */
export function parseVox(bytes: Uint8Array | ArrayBuffer, options: VoxOptions = {}): VoxFile {
  const file = readBytes(bytes);
  const maxCells = readMaxCells(options);
  const contents = readContents(file);
  const instances = findInstances(contents).filter(({ model }) => model.voxels.length > 0);

  let cells = 0;
  // A model can list a cell many times, and each of its places pays for that.
  for (const { model } of instances)
    cells += Math.max(model.size[0] * model.size[1] * model.size[2], model.voxels.length / 4);
  if (cells > maxCells)
    throw tooLarge(`its models hold ${cells} cells; the limit, options.maxCells, is ${maxCells}`);

  const boxes = instances.map(boxOf);
  return {
    models: boxes.map((box, i) => ({ ...box, blocks: blocksOf(instances[i] as Instance) })),
    palette: makePalette(contents.colors),
    blockOfSlot: makeBlockOfSlot(contents.indexMap),
  };
}
