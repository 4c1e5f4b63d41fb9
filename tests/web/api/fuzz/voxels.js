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
    signed,
    scene,
  } = tools;
  const grids = ofType(allShapes, "voxels");
  const span = () => triple(() => below(8));
  const fromCell = (edit) => (grid) => {
    const [min, extent] = [cell(), span()];
    return edit(grid, min, extent, vec(min.x + extent.x, min.y + extent.y, min.z + extent.z));
  };
  const partBox = () => ({ min: triple(() => pick([0, 0, 0.25])), max: triple(() => pick([0.5, 1, 1])) });

  const fluid = () =>
    some({ density: () => amount(3000, 1e18), drag: () => amount(5, 1e18), flow: () => signed(3, 400) });
  const fill = (shape) => shape.setFluid(shape.isTrigger ? pick([null, fluid(), fluid()]) : null);
  function split(grid) {
    const { pieces, crumbs } = grid.split({ minCells: 1 + below(6), maxCells: pick([20, 1000]) });
    return [pieces.length, crumbs.length];
  }

  return [
    [1.5, on(grids, split)],
    [0.3, on(grids, (grid) => [grid.cellCount, grid.getBounds()])],
    [1, on(ofType(allShapes, "box", "plane"), fill)],
    [0.5, () => scene.explode(point(), amount(8, 1e6), amount(3000, 1e18), { occlude: flag() })],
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
          some({
            friction: () => amount(1, 1e6),
            density: () => amount(3000, 1e18),
            anchor: flag,
            fluid: () => pick([null, null, fluid()]),
            solid: flag,
            boxes: () => [partBox(), partBox()],
          }),
        ),
      ),
    ],
    [0.3, on(grids, (grid) => change(grid, { voxelSize: () => edge(number(0.25, 2), 1e-3, 1e3) }))],
  ];
}
