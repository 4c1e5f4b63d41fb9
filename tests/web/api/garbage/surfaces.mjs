import { vec } from "./world.mjs";

export function frames({ scene, sink, point, down, hit, ballShape }) {
  const level = scene.addCollider({ type: "static", position: vec(40, 0, 0) });
  const field = level.addShape({ type: "heightField", columns: 9, rows: 9, heights: new Float32Array(81) });
  level.addShape({ type: "mesh", positions: [0, 1, 0, 0, 1, 4, 4, 1, 0] });
  scene.addCollider({ type: "dynamic", position: vec(46, 0.5, 6), shapes: [ballShape] });
  const heights = new Float32Array(4);

  return {
    surfaces(frame) {
      heights[0] = (frame % 8) / 16;
      field.setHeights(1, 5, 2, 2, heights);
      field.setHole(7, 1, frame % 2 === 0);
      point.x = 40.25 + (frame % 6);
      point.y = 3.5;
      point.z = 0.5;
      sink[0] += scene.raycast(point, down, undefined, hit).triangle + field.isHole(7, 1);
    },
  };
}
