import { vec } from "./world.mjs";

/** In a scene of its own, since a restore would take away what other subjects add. */
export function frames({ physics, ballShape, sink, count }) {
  const scene = physics.createScene({ sleep: false });
  scene
    .addCollider({ type: "static" })
    .addShape({ type: "voxels" })
    .fill(vec(-9, -1, -9), vec(9, 0, 9), 1);
  const addBall = (x) => scene.addCollider({ type: "dynamic", position: vec(x, 0.5), shapes: [ballShape] });
  const [first, second] = [0, 2].map(addBall);
  scene.addJoint({ type: "ball", a: first, b: second, anchor: vec(1, 0.5) });
  scene.addState(Float64Array.of(0.5, 1.5));
  scene.on("contactStay", count);
  scene.advance(0.04);

  // The two moments differ in their objects, and the second has an exit to come.
  const moments = [scene.snapshot()];
  scene.getCollider(first.id).destroy();
  addBall(4);
  moments.push(scene.snapshot());
  const latest = scene.snapshot();

  return {
    "snapshots and restores"(frame) {
      scene.restore(moments[frame % 2]);
      scene.snapshot(latest);
      sink[0] += +first.destroyed;
    },
    "rolling back and stepping again"() {
      scene.restore(moments[0]);
      scene.update(1 / 60);
      sink[0] += scene.snapshot(latest).byteLength + scene.colliders.length;
    },
  };
}
