import { vec } from "../support.js";
import {
  also,
  argument,
  ending,
  getters,
  kept,
  NOT_OBJECTS,
  optional,
  options,
  reads,
  record,
  vector,
  whole,
} from "./values.js";

const TETRAHEDRON = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];

const points = argument(TETRAHEDRON, [
  ...NOT_OBJECTS,
  {},
  ending([], ", got 0"),
  ending([1, 2, 3, 4], ", got 4"),
  ending({ length: 3 * 2 ** 23 }, `, got ${3 * 2 ** 23}`),
  ending([0, Number.NaN, 0], ", got NaN"),
  ending([0, 0, 1e7], ", got 10000000"),
  ending([0, 0, "1"], ', got "1"'),
]);

export const members = {
  Physics: [
    "physics",
    { createHull: { points, options: optional(record(options({ maxVertices: whole(8, 3, 257) }))) } },
  ],
  Hull: ["hull", { ...kept(), ...reads("volume"), getTriangles: {} }],
  ShapeBase: [
    "shape",
    {
      getScale: { ...getters("getScale").getScale, on: "rock" },
      setScale: { scale: also(vector, ending(vec(1, 0, 1), ", got 0")), on: "rock" },
    },
  ],
};

export function addObjects({ physics, collider }) {
  const hull = physics.createHull(TETRAHEDRON);
  return { hull, rock: collider.addShape({ type: "hull", hull, scale: vec(0.1, 0.1, 0.1) }) };
}
