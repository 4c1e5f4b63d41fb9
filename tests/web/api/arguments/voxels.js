import { addGrid, vec } from "../support.js";
import { fluid } from "./shapes.js";
import {
  also,
  amount,
  argument,
  block,
  cell,
  components,
  coordinate,
  ending,
  flag,
  kept,
  list,
  nullable,
  optional,
  options,
  out,
  positive,
  reads,
  record,
  typed,
  valuesOf,
  vector,
  whole,
} from "./values.js";

const fraction = (good) => components("xyz", argument(good, [...valuesOf(amount), 1.5]));
const range = { min: cell, max: also(cell, ending(vec(2, 0, 2), ", got 0")) };
const region = {
  min: cell,
  size: also(components("xyz", whole(2, -1, 2 ** 22)), ending(vec(2 ** 20 + 1, 1, 1), ", got 1048577")),
};

const count = { good: 3, bad: whole(3, -1).bad.filter(([value]) => value !== Infinity) };

export const members = {
  VoxelShape: [
    "grid",
    {
      type: kept("type").type,
      split: { options: optional(record(options({ minCells: count, maxCells: count }))) },
    },
  ],
  VoxelGrid: [
    "grid",
    {
      voxelSize: { set: positive },
      ...reads("cellCount"),
      getBounds: {},
      toCells: { worldPoint: vector, out },
      get: { x: coordinate, y: coordinate, z: coordinate },
      set: { x: coordinate, y: coordinate, z: coordinate, block },
      fill: { ...range, block },
      unload: range,
      fillSphere: {
        center: vector,
        radius: also(amount, ending(1e5, /radius 100000 spans \d+ cells, and the limit /)),
        block,
        options: optional(record(options({ only: list(block) }))),
      },
      setRegion: {
        ...region,
        blocks: typed(Uint8Array, 8),
        options: optional(record(options({ skipEmpty: flag }))),
      },
      getRegion: { ...region, out: nullable(optional(typed(Uint8Array, 8))) },
      setBlockType: {
        block: also(block, 0),
        type: record(
          options({
            friction: amount,
            restitution: amount,
            density: amount,
            anchor: flag,
            fluid,
            solid: flag,
            boxes: list(record({ min: fraction(0.25), max: also(fraction(1), vec(1, 0.25, 1)) }), "boxes"),
          }),
        ),
      },
    },
  ],
};

export function addObjects({ scene }) {
  const grid = addGrid(scene);
  grid.fill(vec(-2, 0, -2), vec(4, 1, 4), 2);
  return { grid };
}
