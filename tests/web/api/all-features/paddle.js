import { vec } from "./shapes.js";

/** A kinematic grid that sweeps through the pile. */
export function addPaddle({ scene }) {
  const paddle = scene.addCollider({
    type: "kinematic",
    position: vec(-9, 1.5, 0),
    reportsAllContacts: true,
  });
  paddle.addShape({ type: "voxels", voxelSize: 0.5 }).fill(vec(-1, -1, -6), vec(1, 2, 6), 1);
  return (index) => {
    if (index < 120) paddle.moveTo(vec(index / 24 - 9, 1.5, 0), { x: 0, y: index / 400, z: 0, w: 1 });
  };
}
