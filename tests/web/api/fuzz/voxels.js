import { vec } from "./values.js";

export function actions(tools) {
  const {
    pick,
    below,
    edge,
    number,
    triple,
    amount,
    flag,
    maybe,
    cell,
    some,
    change,
    on,
    ofType,
    allShapes,
    point,
  } = tools;
  const grids = ofType(allShapes, "voxels");
  const span = () => triple(() => below(8));
  const fromCell = (edit) => (grid) => {
    const [min, extent] = [cell(), span()];
    return edit(grid, min, extent, vec(min.x + extent.x, min.y + extent.y, min.z + extent.z));
  };
  const partBox = () => ({ min: triple(() => pick([0, 0, 0.25])), max: triple(() => pick([0.5, 1, 1])) });

  return [
    [0.3, on(grids, (grid) => grid.toCells(point()))],
    [2, on(grids, (grid) => grid.set(...Object.values(cell()), below(4)))],
    [
      2,
      on(
        grids,
        fromCell((grid, min, _, max) => grid.fill(min, max, below(4))),
      ),
    ],
    [
      1,
      on(
        grids,
        fromCell((grid, min, _, max) => grid.unload(min, max)),
      ),
    ],
    [
      1,
      on(
        grids,
        fromCell((grid, min, extent) =>
          grid.setRegion(
            min,
            extent,
            Uint8Array.from({ length: 512 }, () => below(4)),
            { skipEmpty: flag() },
          ),
        ),
      ),
    ],
    [
      1,
      on(
        grids,
        fromCell((grid, min, extent) => grid.getRegion(min, extent)),
      ),
    ],
    [
      1,
      on(grids, (grid) =>
        grid.fillSphere(cell(), number(0, 4), below(4), { only: maybe(() => [0, below(4)]) }),
      ),
    ],
    [
      1,
      on(grids, (grid) =>
        grid.setBlockType(
          1 + below(3),
          some({ friction: () => amount(1, 1e6), solid: flag, boxes: () => [partBox(), partBox()] }),
        ),
      ),
    ],
    [0.3, on(grids, (grid) => change(grid, { voxelSize: () => edge(number(0.25, 2), 1e-3, 1e3) }))],
  ];
}
