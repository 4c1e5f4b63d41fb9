import { vec } from "./values.js";

/** Makers of the descs of meshes and height fields, and of their scales. */
export function makeSurfaceDescs({ below, pick, edge, number, flag }) {
  const scale = () => vec(...[0, 1, 2].map(() => edge(number(0.5, 3), 1e-6, 1e5) * pick([1, 1, -1])));
  const heights = (count) => Array.from({ length: count }, () => pick([0, 0, number(-2, 2)]));
  function meshData() {
    // Corners on a coarse lattice give shared edges, doubles and triangles with no area.
    const count = 3 + below(12);
    const others = Array.from({ length: 3 * count - 9 }, () => pick([-6, 0, 0, 6, number(-6, 6)]));
    const indices = Array.from({ length: 3 * below(30) }, () => below(count));
    return { positions: [-6, 0, -6, 0, 0, 6, 6, 0, -6, ...others], indices: [...indices, 0, 1, 2] };
  }
  function field() {
    const [columns, rows] = [2 + below(8), pick([2 + below(8), 35])];
    return { type: "heightField", columns, rows, heights: heights(columns * rows), scale: scale() };
  }
  const mesh = () => ({ type: "mesh", ...meshData(), scale: scale(), oneSided: flag() });
  return { scale, heights, surface: () => pick([mesh, field])() };
}

export function actions(tools) {
  const { below, pick, amount, flag, change, on, ofType, allShapes } = tools;
  const { scale, heights } = makeSurfaceDescs(tools);
  const [meshes, fields] = [ofType(allShapes, "mesh"), ofType(allShapes, "heightField")];

  function editHeights(field) {
    const [column, row] = [below(field.columns), below(field.rows)];
    const [columns, rows] = [below(field.columns - column + 1), below(field.rows - row + 1)];
    field.setHeights(column, row, columns, rows, heights(columns * rows));
    return field.getHeight(column, row);
  }
  function shareMesh(shape) {
    const mesh = pick(meshes()).getMesh();
    shape.setMesh(mesh);
    mesh.destroy();
  }

  return [
    [1, on(fields, editHeights)],
    [1, on(fields, (field) => field.setHole(below(field.columns - 1), below(field.rows - 1), flag()))],
    [0.5, on(fields, (field) => change(field, { scale, thickness: () => amount(3, 1e6) }))],
    [0.5, on(meshes, (shape) => change(shape, { scale, oneSided: flag }))],
    [0.3, on(meshes, shareMesh)],
  ];
}
