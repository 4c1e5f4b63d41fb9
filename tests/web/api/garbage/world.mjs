export const vec = (x = 0, y = 0, z = 0) => ({ x, y, z });

/** The scene that every subject adds to, and objects for its calls to reuse. */
export function makeWorld(physics) {
  const scene = physics.createScene({ sleep: false });
  const grid = scene.addCollider({ type: "static" }).addShape({ type: "voxels" });
  grid.fill(vec(-16, -4, -16), vec(16, 0, 16), 1);
  grid.set(15, -4, 15, 2);
  const ballShape = { type: "sphere", radius: 0.5 };
  const boxShape = { type: "box", size: vec(0.9, 0.9, 0.9) };
  const bodies = Array.from({ length: 12 }, (_, index) =>
    scene.addCollider({
      type: "dynamic",
      position: vec(2 * index - 11.5, 0.5, 0.5),
      shapes: [index % 2 ? ballShape : boxShape],
    }),
  );
  scene.addCollider({ type: "static", shapes: [{ type: "box", size: vec(8, 8, 8), isTrigger: true }] });
  const mover = scene.addCollider({ type: "kinematic", shapes: [ballShape] });
  const wheel = scene.addCollider({ type: "dynamic", position: vec(0, 9, 9), shapes: [ballShape] });

  // What results are written to, so that they are used and yet never boxed.
  const sink = new Float64Array(1);
  const [point, vector, down] = [vec(0.5, 0.5, 0.5), vec(0.5, 0.5, 0.5), vec(0.01, -1, 0)];
  const rotation = { x: 0, y: 0.5, z: 0, w: 0.5 };
  const hit = scene.raycast(vec(0.5, 5, 5.5), down);
  const count = () => void sink[0]++;

  function aim(frame) {
    point.x = (frame % 16) - 7.45;
    point.y = 3.5;
    point.z = 0.5;
  }

  return {
    physics,
    scene,
    grid,
    ballShape,
    boxShape,
    bodies,
    mover,
    wheel,
    sink,
    point,
    vector,
    down,
    rotation,
    hit,
    aim,
    count,
  };
}
