export function actions({ scene, see, pick, chance, on, allColliders, allShapes }) {
  function setPairCollision(a) {
    const b = pick(allColliders());
    if (a !== b) scene.setPairCollision(a, b, chance(0.3));
    see(+scene.getPairCollision(b, pick(allColliders())));
  }

  return [
    [1.5, on(allColliders, setPairCollision)],
    [1, on(allColliders, (collider) => collider.getContacts())],
    [1, on(allShapes, (shape) => shape.getOverlaps())],
  ];
}
