// A scene with enough work to share among threads. It uses nothing of Node's, so that any host can run it.

/** Stacks `count` more boxes in layers of 30 by 30, the first at `height`. */
export function addBoxes(scene, count, height) {
  const shapes = [{ type: "box", size: { x: 1, y: 1, z: 1 } }];
  for (let i = 0; i < count; i++) {
    const position = {
      x: (i % 30) * 1.1,
      y: height + Math.floor(i / 900),
      z: (Math.floor(i / 30) % 30) * 1.1,
    };
    scene.addCollider({ type: "dynamic", position, shapes });
  }
}

export function createPile(physics, count) {
  const scene = physics.createScene();
  scene.addCollider({ type: "static", shapes: [{ type: "plane" }] });
  addBoxes(scene, count, 0.5);
  return scene;
}

/** Rays for `raycastBatch` that point down at the pile. */
export function raysDown(count) {
  const rays = new Float32Array(7 * count);
  for (let i = 0; i < count; i++) rays.set([(i % 331) / 10, 20, (i % 317) / 10, 0, -1, 0, 100], 7 * i);
  return rays;
}
