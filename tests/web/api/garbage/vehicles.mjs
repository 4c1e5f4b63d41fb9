import { createCar } from "scree-physics/rigs";
import { vec } from "./world.mjs";

export function frames({ scene, sink, hit }) {
  const shapes = [{ type: "box", size: vec(1, 0.3, 2) }];
  const chassis = scene.addCollider({ type: "dynamic", position: vec(10, 0.6, -10), shapes });
  const wheels = [0, 1, 2, 3].map((i) => ({
    position: vec(i % 2 ? 0.5 : -0.5, 0, i < 2 ? -0.8 : 0.8),
    radius: 0.3,
  }));
  const vehicle = scene.addVehicle({ chassis, wheels });
  const pose = { position: vec(0.5, 0.5, 0.5), rotation: { x: 0.5, y: 0.5, z: 0.5, w: 0.5 } };

  const car = createCar(scene, { position: vec(-10, 0.8, -10) });
  const input = { throttle: 0.5, steer: 0.5, brake: 0.5, handbrake: false };

  return {
    car(frame) {
      input.throttle = (frame % 4) / 50 - 0.03;
      input.steer = (frame % 9) / 4 - 1;
      input.handbrake = frame % 2 === 0;
      car.update(input, 1 / 60);
      sink[0] += car.gear + car.rpm;
    },
    "wheel controls"(frame) {
      const wheel = vehicle.wheels[frame % 4];
      wheel.steer = (frame % 7) / 70;
      wheel.torque = (frame % 5) - 2.5;
      wheel.brake = 100.5 + (frame % 3);
    },
    "wheel readings"(frame) {
      const wheel = vehicle.wheels[frame % 4];
      sink[0] += vehicle.speed + wheel.spin + wheel.load + wheel.slip;
    },
    "wheel poses"(frame) {
      const wheel = vehicle.wheels[frame % 4];
      sink[0] += +wheel.grounded + +(wheel.getGround(hit) === null);
      sink[0] += wheel.getPose(pose).position.y + wheel.getLocalPose(pose).rotation.x;
    },
  };
}
