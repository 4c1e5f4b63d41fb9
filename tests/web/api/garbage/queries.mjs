export function frames({ scene, grid, ballShape, boxShape, mover, sink, point, down, rotation, hit, aim }) {
  const castShapes = [ballShape, boxShape, { type: "capsule", radius: 0.25, height: 0.5 }];
  const pose = { position: point, rotation };
  const shapes = [];
  const castOptions = { maxDistance: 20.5, layerMask: 1, ignore: mover, blocks: [1, 2] };
  const filtered = { filter: (shape) => shape === grid };
  const rays = Float32Array.from({ length: 70 }, (_, index) => [index / 7, 5, 0.5, 0, -1, 0, 9][index % 7]);
  const rayResults = {
    distances: new Float32Array(10),
    normals: new Float32Array(30),
    shapeIds: new Uint32Array(10),
  };

  return {
    casts(frame) {
      aim(frame);
      castOptions.maxDistance = 20 + point.x;
      sink[0] += scene.raycast(point, down, castOptions, hit).distance;
      sink[0] += scene.raycast(point, down, filtered, hit).point.y;
      sink[0] += scene.shapeCast(castShapes[frame % 3], pose, down, castOptions, hit).normal.y;
      point.y = 0.6;
      sink[0] += scene.overlap(ballShape, pose, undefined, shapes).length;
      scene.raycastBatch(rays, rayResults);
    },
  };
}
