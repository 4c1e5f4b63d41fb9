import { vec } from "./world.mjs";

export function frames({ scene, grid, sink, point }) {
  const [cellMin, cellMax, cellSize, blocks] = [
    vec(8, -3, 8),
    vec(10, -1, 10),
    vec(2, 2, 2),
    new Uint8Array(8),
  ];

  const raft = scene
    .addCollider({ type: "dynamic", position: vec(60, 0, 60) })
    .addShape({ type: "voxels", density: 500 });
  raft.fill(vec(0, 0, 0), vec(3, 1, 3), 1);
  const pool = { type: "box", size: vec(20, 20, 20), isTrigger: true, fluid: {} };
  scene.addCollider({ type: "static", position: vec(60, -5, 60), shapes: [pool] });
  const [bomb, shielded] = [vec(59, 5, 60), { occlude: true }];

  return {
    destruction(frame) {
      raft.set(1, 1, 1, frame % 2);
      scene.explode(bomb, 8, frame % 2 ? 1 : -1, shielded);
      sink[0] += raft.cellCount;
    },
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
