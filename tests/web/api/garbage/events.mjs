import { vec } from "./world.mjs";

export function frames({ scene, grid, bodies, mover, wheel, sink, point, vector, down, hit, aim, count }) {
  const trigger = scene
    .addCollider({ type: "static" })
    .addShape({ type: "sphere", radius: 3, isTrigger: true });
  const contactPoint = { position: vec(0.5), normal: vec(0.5), impulse: 0.5, separation: 0.5 };
  const [contacts, overlaps] = [[], []];
  const options = { ignore: [mover, wheel, bodies[3]] };
  scene.setPairCollision(mover, wheel, false);

  // These run in every frame that steps.
  for (const type of ["beforeStep", "afterStep"])
    scene.on(type, (dt) => {
      sink[0] += dt;
    });
  scene.on("contactStay", count, { minImpulse: 100.5 });
  bodies[6].on("triggerStay", count);
  bodies[6].on("contactStay", (_own, _other, contact) => {
    sink[0] += contact.impulse + contact.getPoint(0, contactPoint).block;
  });

  return {
    "contacts, overlaps and lists to ignore"(frame) {
      aim(frame);
      sink[0] += bodies[6].getContacts(contacts).length + trigger.getOverlaps(overlaps).length;
      sink[0] += scene.raycast(point, down, options, hit).distance + grid.toCells(point, vector).x;
    },
  };
}
