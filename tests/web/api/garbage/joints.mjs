import { vec } from "./world.mjs";

export function frames({ scene, wheel, sink, point, vector, aim }) {
  const hinge = scene.addJoint({ type: "hinge", a: wheel, anchor: vec(0, 9, 9), axis: vec(1) });
  const motor = { velocity: 0.5, maxTorque: 100.5 };

  return {
    joints(frame) {
      aim(frame);
      motor.velocity = point.x;
      hinge.setMotor(motor);
      sink[0] += hinge.getForce(vector).y + hinge.getAnchor(vector).y;
    },
  };
}
