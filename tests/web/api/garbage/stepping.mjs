import { vec } from "./world.mjs";

export function frames({ scene, bodies, mover, sink, point, rotation, aim, count }) {
  const contactPoint = { position: vec(0.5), normal: vec(0.5), impulse: 0.5, separation: 0.5 };
  const drawn = Array.from({ length: 150 }, (_, index) => bodies[index % 12]);
  const [poses, matrices] = [7, 16].map((floats) => new Float32Array(floats * drawn.length));

  for (const type of ["triggerEnter", "triggerStay", "triggerExit", "contactEnter", "contactExit"])
    scene.on(type, count);
  scene.on("contactStay", (_a, _b, contact) => {
    for (let index = 0; index < contact.pointCount; index++)
      sink[0] += contact.getPoint(index, contactPoint).impulse;
  });

  return {
    "stepping and events"(frame) {
      aim(frame);
      mover.moveTo(point, rotation);
      scene.update(1 / 60);
    },
    advance() {
      scene.readPoses(drawn, poses, scene.advance(1 / 50));
    },
    "bulk reads"() {
      scene.readPoses(drawn, poses);
      scene.readMatrices(drawn, matrices, 0.5);
      scene.forEachMoved(count);
    },
  };
}
