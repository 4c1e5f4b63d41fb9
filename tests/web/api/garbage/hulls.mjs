export function frames({ physics, scene, sink, point, down, rotation, hit, aim }) {
  const hull = physics.createHull([0, 0, 0, 0.5, 0, 0, 0, 0.5, 0, 0, 0, 0.5]);
  const scale = { x: 1.5, y: 1, z: -1 };
  const castShapes = [
    { type: "hull", hull, scale },
    { type: "cylinder", radius: 0.25, height: 0.5 },
    { type: "cone", radius: 0.25, height: 0.5 },
  ];
  const { shapes } = scene.addCollider({
    type: "static",
    position: { x: 50, y: 50, z: 50 },
    shapes: castShapes,
  });
  const pose = { position: point, rotation };

  return {
    "hulls and cylinders"(frame) {
      aim(frame);
      sink[0] += scene.shapeCast(castShapes[frame % 3], pose, down, undefined, hit).distance;
      shapes[0].getScale(scale).x = 1.25 + (frame % 2);
      shapes[0].setScale(scale);
    },
  };
}
