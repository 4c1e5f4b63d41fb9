import { strutOf } from "../../scenes/cars.mjs";
import { DT } from "../../scenes/common.mjs";
import { jointIn } from "../../scenes/ragdolls.mjs";
import { quat, vec } from "../shared.mjs";

/**
 * Rapier's JavaScript API has no cone limit. The nearest is a limit on each axis of a spherical joint,
 * which only the raw joint set offers. That makes a pyramid, whose corners lie outside the cone.
 */
export function addJoint(R, world, joint, bodies, starts) {
  const { parent, child, twist, swing } = joint;
  const [first, second] = [parent, child].map((i) => jointIn(starts[i], joint));
  const anchors = [vec(first.position), vec(second.position)];
  const desc = swing ? R.JointData.spherical(...anchors) : R.JointData.revolute(...anchors, vec([1, 0, 0]));
  const created = world.createImpulseJoint(desc, bodies[parent], bodies[child], true);
  created.setFrameX1(quat(first.rotation));
  created.setFrameX2(quat(second.rotation));
  created.setContactsEnabled(false);
  const limit = (axis, min, max) => world.impulseJoints.raw.jointSetLimits(created.handle, axis, min, max);
  limit(R.JointAxis.AngX, ...twist);
  if (swing) for (const axis of [R.JointAxis.AngY, R.JointAxis.AngZ]) limit(axis, -swing, swing);
}

/** Returns the function that drives it, before each step. */
export function addCar(world, { model, steer }, chassis) {
  const { radius, travel, grip } = model.wheel;
  const { stiffness, damping } = strutOf(model);
  const car = world.createVehicleController(chassis);
  car.setIndexForwardAxis = 2;
  model.wheels.forEach(({ position, front }, i) => {
    car.addWheel(vec(position), vec([0, -1, 0]), vec([1, 0, 0]), travel, radius);
    car.setWheelSuspensionStiffness(i, stiffness / model.mass); // Rapier multiplies these three by the mass
    car.setWheelSuspensionCompression(i, damping / model.mass);
    car.setWheelSuspensionRelaxation(i, damping / model.mass);
    car.setWheelMaxSuspensionTravel(i, travel);
    car.setWheelMaxSuspensionForce(i, 100 * model.mass);
    car.setWheelFrictionSlip(i, grip);
    car.setWheelSteering(i, front ? steer : 0);
  });
  return () => {
    const speed = -car.currentVehicleSpeed();
    const force = (model.torque * model.throttleAt(speed)) / radius;
    const impulse = (model.brake * model.brakeAt(speed) * DT) / radius;
    for (let i = 0; i < model.wheels.length; i++) {
      if (!model.wheels[i].front) car.setWheelEngineForce(i, force);
      car.setWheelBrake(i, impulse);
    }
    car.updateVehicle(DT);
  };
}
