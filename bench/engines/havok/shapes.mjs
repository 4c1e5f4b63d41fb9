import { IDENTITY } from "../../lib/geometry.mjs";
import { MATERIAL } from "../../scenes/common.mjs";
import { materialOf, memoize, transposed } from "../shared.mjs";

const ORIGIN = [0, 0, 0];

function withMaterial(H, [, shape], { friction, restitution, density } = MATERIAL) {
  const average = H.MaterialCombine.ARITHMETIC_MEAN;
  H.HP_Shape_SetMaterial(shape, [friction, friction, restitution, average, average]);
  H.HP_Shape_SetDensity(shape, density);
  return shape;
}

/** Calls `use` with the addresses of copies of the typed arrays in Havok's heap. */
function inHeap(H, arrays, use) {
  const addresses = arrays.map((array) => H._malloc(array.byteLength));
  for (const [i, array] of arrays.entries()) {
    (array instanceof Float32Array ? H.HEAPF32 : H.HEAPU32).set(array, addresses[i] / 4);
  }
  const result = use(...addresses);
  for (const address of addresses) H._free(address);
  return result;
}

function createGeometry(H, { type, radius, height, size, points }) {
  if (type === "sphere") return H.HP_Shape_CreateSphere(ORIGIN, radius);
  if (type === "box") return H.HP_Shape_CreateBox(ORIGIN, IDENTITY, size);
  if (type === "hull")
    return inHeap(H, [Float32Array.from(points.flat())], (p) =>
      H.HP_Shape_CreateConvexHull(p, points.length),
    );
  const ends = [
    [0, -height / 2, 0],
    [0, height / 2, 0],
  ];
  return type === "capsule"
    ? H.HP_Shape_CreateCapsule(...ends, radius)
    : H.HP_Shape_CreateCylinder(...ends, radius);
}

/** shapeOf(desc) makes each shape once; createCompound(boxes) shares the boxes of one size. */
export function shapeMakers(H) {
  const createConvex = (desc) => withMaterial(H, createGeometry(H, desc), materialOf(desc));
  const boxOf = memoize((size) => createConvex({ type: "box", size }), String);
  function createCompound(boxes) {
    const [, container] = H.HP_Shape_CreateContainer();
    for (const box of boxes)
      H.HP_Shape_AddChild(container, boxOf(box.size), [box.center, IDENTITY, [1, 1, 1]]);
    return container;
  }
  return {
    createCompound,
    shapeOf: memoize((desc) => (desc.boxes ? createCompound(desc.boxes) : createConvex(desc))),
  };
}

export const createMesh = (H, { vertices, indices }) =>
  withMaterial(
    H,
    inHeap(H, [vertices, indices], (v, i) =>
      H.HP_Shape_CreateMesh(v, vertices.length / 3, i, indices.length / 3),
    ),
  );

export const createField = (H, { samples, cell, heights }) =>
  withMaterial(
    H,
    inHeap(H, [transposed(heights, samples)], (p) =>
      H.HP_Shape_CreateHeightField(samples, samples, [cell, 1, cell], p),
    ),
  );
