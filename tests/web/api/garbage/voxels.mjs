import { vec } from "./world.mjs";

export function frames({ grid, sink, point }) {
  const [cellMin, cellMax, cellSize, blocks] = [
    vec(8, -3, 8),
    vec(10, -1, 10),
    vec(2, 2, 2),
    new Uint8Array(8),
  ];

  return {
    edits(frame) {
      const block = frame % 2;
      grid.set(9, -4, 9, block);
      grid.fill(cellMin, cellMax, block);
      point.x = 5.5;
      point.y = -2.5;
      point.z = 5.25;
      sink[0] += grid.fillSphere(point, 1.5, block) + grid.get(9, -4, 9);
      grid.setRegion(cellMin, cellSize, grid.getRegion(cellMin, cellSize, blocks));
    },
  };
}
