import { addStatic, vec } from "../support.js";
import {
  amount,
  argument,
  ending,
  flag,
  kept,
  lazy,
  NOT_OBJECTS,
  optional,
  reads,
  record,
  whole,
} from "./values.js";

const TRIANGLE = [0, 0, 0, 0, 0, 1, 1, 0, 0];

/** An array with each of `badItems` in place of its last. */
const numbers = (good, ...badItems) =>
  argument(good, [
    ...NOT_OBJECTS,
    {},
    ending(good.slice(1), `, got ${good.length - 1}`),
    ending([...good.slice(1), "1"], ', got "1"'),
    ...[Number.NaN, Infinity, null, ...badItems].map((item) =>
      ending([...good.slice(1), item], `, got ${item}`),
    ),
  ]);
const mesh = argument(
  lazy((f) => f.mesh),
  [
    ...NOT_OBJECTS,
    {},
    ending(
      lazy((f) => f.goneMesh),
      " is a destroyed mesh",
    ),
  ],
);
const sample = { column: whole(1, -1, 3), row: whole(1, -1, 4) };
const cell = { column: whole(1, -1, 2), row: whole(1, -1, 3) };

export const members = {
  Physics: [
    "physics",
    {
      createMesh: {
        data: record({
          positions: numbers(TRIANGLE, 1e8),
          indices: optional(numbers([0, 1, 2], -1, 3, 0.5)),
        }),
      },
    },
  ],
  Mesh: ["mesh", { ...kept(), ...reads("triangleCount") }],
  MeshSurface: ["meshShape", { oneSided: { set: flag }, getMesh: {}, setMesh: { mesh } }],
  HeightGrid: [
    "field",
    {
      ...reads("columns", "rows"),
      thickness: { set: amount },
      getHeight: sample,
      setHeights: {
        ...sample,
        columns: whole(2, -1, 3),
        rows: whole(1, -1, 4),
        heights: numbers([1, 2], 1e8),
      },
      isHole: cell,
      setHole: { ...cell, hole: flag },
    },
  ],
};

export function addObjects({ physics, scene }) {
  const [shared, goneMesh] = [0, 1].map(() => physics.createMesh({ positions: TRIANGLE }));
  goneMesh.destroy();
  const field = { type: "heightField", columns: 3, rows: 4, heights: new Float32Array(12) };
  return {
    mesh: shared,
    goneMesh,
    meshShape: addStatic(scene, { type: "mesh", mesh: shared }, vec(20, 1, 0)).shapes[0],
    field: addStatic(scene, field, vec(30, 1, 0)).shapes[0],
  };
}
