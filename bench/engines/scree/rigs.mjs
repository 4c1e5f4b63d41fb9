import { AXES, rotate } from "../../lib/geometry.mjs";
import { vec } from "../shared.mjs";

export function addJoint(scene, { parent, child, anchor, frame, twist: [min, max], swing }, colliders) {
  const common = {
    a: colliders[child],
    b: colliders[parent],
    anchor: vec(anchor),
    axis: vec(rotate(frame, AXES[0])),
  };
  if (!swing) return scene.addJoint({ type: "hinge", ...common, limits: { min, max } });
  return scene.addJoint({
    type: "ball",
    ...common,
    normal: vec(rotate(frame, AXES[1])),
    swing,
    twist: { min, max },
  });
}

/** Returns the function that drives it, before each step. */
export function addCar(scene, { model, steer }, chassis) {
  const vehicle = scene.addVehicle({
    chassis,
    wheels: model.wheels.map(({ position }) => ({ ...model.wheel, position: vec(position) })),
  });
  const { wheels } = vehicle;
  for (const [i, { front }] of model.wheels.entries()) wheels[i].steer = front ? steer : 0;
  return () => {
    const { speed } = vehicle;
    const torque = model.torque * model.throttleAt(speed),
      brake = model.brake * model.brakeAt(speed);
    for (let i = 0; i < wheels.length; i++) {
      if (!model.wheels[i].front) wheels[i].torque = torque;
      wheels[i].brake = brake;
    }
  };
}
