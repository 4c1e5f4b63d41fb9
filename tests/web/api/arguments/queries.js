import { convex } from "./shapes.js";
import {
  argument,
  block,
  callback,
  collider,
  direction,
  ending,
  flag,
  lazy,
  list,
  mask,
  maximum,
  NOT_OBJECTS,
  optional,
  options,
  out,
  outList,
  pose,
  record,
  resolve,
  typed,
  vector,
} from "./values.js";

const ignored = collider((f) => f.mover);
const queryMembers = {
  layerMask: mask,
  includeTriggers: flag,
  ignore: {
    good: ignored.good,
    bad: [
      ...ignored.bad,
      ...ignored.bad.map(([value, , end]) => [
        lazy((f) => [f.character, resolve(value, f)]),
        "ignore[1]",
        end,
      ]),
    ],
  },
  blocks: list(block),
};
const queryOptions = optional(record(options({ ...queryMembers, filter: callback })));
const castOptions = optional(record(options({ ...queryMembers, filter: callback, maxDistance: maximum })));
const ray = (...numbers) => Float32Array.of(0, 9, 0, 0, -1, 0, Infinity, ...numbers);
const rays = argument(ray(0, 0, 0, 1, 1, 1, 1), [
  ...NOT_OBJECTS,
  [...ray()],
  ending(ray(0), ", got 8"),
  ending(ray(Number.NaN, 0, 0, 1, 1, 1, 1), ", got NaN"),
  ending(ray(0, 1e30, 0, 1, 1, 1, 1), `, got ${Math.fround(1e30)}`),
  ending(ray(0, 0, 0, 0, 0, 0, 1), ", got (0, 0, 0)"),
  ending(ray(0, 0, 0, 1, Infinity, 1, 1), ", got Infinity"),
  ending(ray(0, 0, 0, 1, 1, 1, -1), ", got -1"),
  ending(ray(0, 0, 0, 1, 1, 1, Number.NaN), ", got NaN"),
]);
const rayResults = record({
  distances: typed(Float32Array, 2),
  ...options({
    normals: typed(Float32Array, 6),
    shapeIds: typed(Uint32Array, 2),
    voxels: typed(Int32Array, 6),
  }),
});

export const members = {
  Scene: [
    "scene",
    {
      raycast: { origin: vector, direction, options: castOptions, out },
      raycastAll: { origin: vector, direction, options: castOptions },
      shapeCast: { shape: convex, pose, direction, options: castOptions, out },
      overlap: { shape: convex, pose, options: queryOptions, out: outList },
      raycastBatch: {
        rays,
        out: rayResults,
        options: optional(
          record(
            options({
              ...queryMembers,
              filter: argument(undefined, [ending(() => true, " cannot run on other threads")]),
            }),
          ),
        ),
      },
    },
  ],
};
