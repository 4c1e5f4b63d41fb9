import { type Attributes, damaged, decode, Reader, tooLarge } from "./reader.js";
import { readTransform, type Transform, type Triple } from "./transform.js";

/** A voxel's coordinates are a byte each. */
const MAX_MODEL_SIDE = 256;
/** Of the models and the nodes of the scene graph, each. */
export const MAX_NODES = 1 << 18;
/** "VOX ", the version, and the header of the MAIN chunk. */
const HEADER_BYTES = 20;
/** What some exporters write for the size of MAIN's children, which then run to the end of the file. */
const UNKNOWN_SIZE = 0x7fffff;

const OTHER_FORMATS: [start: RegExp, name: string][] = [
  [/^\x89PNG/, "a PNG image"],
  [/^PK/, "a ZIP archive"],
  [/^.\x8b/, "gzipped data"],
  [/^(\xef\xbb\xbf)?\s*</, "an HTML page or XML"],
  [/^version https:/, "a Git LFS pointer"],
];

export interface Model {
  size: Triple;
  /** Four bytes each: x, y, z and the colour index. */
  voxels: Uint8Array;
}

/** A transform, a group or a shape. */
export interface SceneNode {
  hidden: boolean;
  children: number[];
  layer?: number;
  transform?: Transform;
  model?: number;
}

/** A file's chunks, checked one by one but not against each other. */
export interface Contents {
  models: Model[];
  nodes: Map<number, SceneNode>;
  hiddenLayers: Set<number>;
  /** Whether the models are frames of one animation. */
  packed: boolean;
  colors?: Uint8Array;
  /** The colour index in each slot of the editor's palette, from slot 1. */
  indexMap?: Uint8Array;
}

const isHidden = (attributes: Attributes): boolean => Number(attributes._hidden) > 0;

/** Checks the header, and gives a reader of the chunks under MAIN. */
function openMain(file: Uint8Array): Reader {
  const start = decode(file);
  if (!"VOX ".startsWith(start.slice(0, 4))) {
    const known = OTHER_FORMATS.find(([pattern]) => pattern.test(start));
    const clue = known ? `it looks like ${known[1]}` : `it starts with ${JSON.stringify(start.slice(0, 4))}`;
    throw new Error(`parseVox: not a MagicaVoxel file: its header must be "VOX ", but ${clue}`);
  }
  const cutShort = (needed: number): Error =>
    new Error(`parseVox: the file is cut short: it has ${file.length} bytes and needs ${needed}`);
  if (file.length < HEADER_BYTES) throw cutShort(HEADER_BYTES);

  const header = new Reader(file, "MAIN", 8, 4, HEADER_BYTES);
  const version = header.integer();
  if (version < 150 || version > 200) {
    throw new Error(`parseVox: the file has version ${version}; only 150 to 200 can be read`);
  }
  if (decode(header.bytes(4)) !== "MAIN") throw damaged("its first chunk is not MAIN");
  const first = HEADER_BYTES + header.count();
  const childrenSize = header.count();
  const end = childrenSize === UNKNOWN_SIZE ? Math.max(first, file.length) : first + childrenSize;
  if (end > file.length) throw cutShort(end);
  return new Reader(file, "MAIN", 8, first, end);
}

function readSize(chunk: Reader): Triple {
  const size: Triple = [chunk.count(), chunk.count(), chunk.count()];
  if (Math.max(...size) > MAX_MODEL_SIDE) {
    throw tooLarge(
      `${chunk.name} gives a model the size ${size.join(" x ")}; the limit is ${MAX_MODEL_SIDE} a side`,
    );
  }
  return size;
}

/** Leaves out the voxels that lie outside the model's size, which some exporters write. */
function readModel(chunk: Reader, size: Triple): Model {
  const voxels = chunk.bytes(4 * chunk.count());
  const isInside = (start: number): boolean =>
    voxels[start] < size[0] && voxels[start + 1] < size[1] && voxels[start + 2] < size[2];
  let end = 0;
  while (end < voxels.length && isInside(end)) end += 4;
  if (end === voxels.length) return { size, voxels };

  const kept = new Uint8Array(voxels);
  for (let start = end; start < voxels.length; start += 4) {
    if (!isInside(start)) continue;
    kept.copyWithin(end, start, start + 4);
    end += 4;
  }
  return { size, voxels: kept.subarray(0, end) };
}

/** What follows a node's id. Of an animation, only the first frame is read. */
function readNode(chunk: Reader): SceneNode {
  const node: SceneNode = { hidden: isHidden(chunk.attributes()), children: [] };
  if (chunk.id === "nTRN") {
    node.children.push(chunk.integer());
    chunk.integer();
    node.layer = chunk.integer();
    if (chunk.count() > 0) node.transform = readTransform(chunk.attributes(), chunk);
  } else if (chunk.id === "nGRP") {
    const count = chunk.count();
    if (count > MAX_NODES) throw tooLarge(`${chunk.name} has ${count} children; the limit is ${MAX_NODES}`);
    while (node.children.length < count) node.children.push(chunk.integer());
  } else if (chunk.count() > 0) {
    node.model = chunk.integer();
  }
  return node;
}

export function readContents(file: Uint8Array): Contents {
  const contents: Contents = { models: [], nodes: new Map(), hiddenLayers: new Set(), packed: false };
  const { models, nodes, hiddenLayers } = contents;
  let size: Triple | undefined;
  for (const main = openMain(file); main.left > 0; ) {
    const chunk = main.chunk();
    switch (chunk.id) {
      case "SIZE":
        if (size) throw damaged(`${chunk.name} follows a SIZE chunk that has no XYZI chunk`);
        size = readSize(chunk);
        break;
      case "XYZI":
        if (!size) throw damaged(`${chunk.name} has no SIZE chunk before it`);
        models.push(readModel(chunk, size));
        size = undefined;
        break;
      case "TDCZ":
        throw new Error(
          `parseVox: the file uses Teardown's compression (${chunk.name}), which cannot be read: save it uncompressed`,
        );
      case "PACK":
        contents.packed = true;
        break;
      case "RGBA":
        contents.colors = chunk.bytes(4 * 255);
        break;
      case "IMAP":
        contents.indexMap = chunk.bytes(255);
        break;
      case "LAYR": {
        const layer = chunk.integer();
        if (isHidden(chunk.attributes())) hiddenLayers.add(layer);
        break;
      }
      case "nTRN":
      case "nGRP":
      case "nSHP": {
        const id = chunk.integer();
        if (nodes.has(id)) throw damaged(`${chunk.name} repeats the node id ${id}`);
        nodes.set(id, readNode(chunk));
      }
    }
    if (Math.max(models.length, nodes.size, hiddenLayers.size) > MAX_NODES) {
      throw tooLarge(`it has over ${MAX_NODES} models, nodes or layers, which is the limit`);
    }
  }
  if (size) throw damaged("its last SIZE chunk has no XYZI chunk");
  if (models.length === 0 && !contents.colors) {
    throw damaged("it has no model (no SIZE and XYZI chunks) and no palette");
  }
  return contents;
}
