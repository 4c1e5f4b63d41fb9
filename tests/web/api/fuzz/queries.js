export function actions(tools) {
  const {
    scene,
    see,
    pick,
    below,
    number,
    amount,
    flag,
    maybe,
    point,
    direction,
    mask,
    convex,
    pose,
    some,
    allColliders,
  } = tools;
  const options = () => ({
    ...some({
      layerMask: mask,
      includeTriggers: flag,
      ignore: () => (flag() ? pick(allColliders()) : allColliders().filter(flag)),
      blocks: () => [below(4), 3],
    }),
    ...some({ maxDistance: () => amount(9, 1e30), filter: () => (shape) => shape.id % 2 === 0 }),
  });
  function castBatch() {
    const rays = Array.from({ length: 9 }, () => [
      ...Object.values(point()),
      ...Object.values(direction()),
      50,
    ]);
    const out = { distances: new Float32Array(9), normals: maybe(() => new Float32Array(27)) };
    scene.raycastBatch(Float32Array.from(rays.flat()), out, { layerMask: mask() });
    see(out);
  }
  function readAll() {
    const list = allColliders();
    const out = new Float32Array(16 * list.length);
    scene[pick(["readPoses", "readMatrices"])](list, out, number(0, 1));
    see(out);
  }

  return [
    [2, () => see(scene[pick(["raycast", "raycastAll"])](point(), direction(), options()))],
    [2, () => see(scene.shapeCast(convex(), pose(), direction(), options()))],
    [1, () => see(scene.overlap(convex(), pose(), options()).map(({ id }) => id))],
    [0.3, castBatch],
    [0.5, readAll],
    [0.3, () => scene.forEachMoved((collider) => see(collider.getPosition()))],
    [0.05, () => see(scene.debugLines().positions.length)],
  ];
}
