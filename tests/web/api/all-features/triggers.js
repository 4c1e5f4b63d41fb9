import { vec } from "./shapes.js";

/** Enough overlaps that triggers are tested on several threads. The one that moves crosses the other. */
export function addTriggers({ scene }) {
  const shapes = (size) => [{ type: "box", size, isTrigger: true }];
  scene.addCollider({ type: "static", shapes: shapes(vec(6, 4, 6)) });
  scene.addCollider({
    type: "kinematic",
    position: vec(0, 7, 0),
    linearVelocity: vec(0, -4, 0),
    shapes: shapes(vec(12, 7, 12)),
  });
}
