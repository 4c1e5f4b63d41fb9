import { vec } from "./shapes.js";

/** A truck with large wheels, which drives over the terrain's steps toward the pile. */
export function addVehicles({ scene, see }) {
  const shapes = [{ type: "box", size: vec(2, 0.5, 3) }];
  const chassis = scene.addCollider({ type: "dynamic", position: vec(2, 2.5, 14), shapes });
  const wheels = [0, 1, 2, 3].map((index) => ({
    position: vec(index % 2 ? 1.25 : -1.25, 0, index < 2 ? -1.5 : 1.5),
    radius: 1.25,
    travel: 0.5,
  }));
  const vehicle = scene.addVehicle({ chassis, wheels });
  return (frame) => {
    for (const [index, wheel] of vehicle.wheels.entries()) {
      wheel.torque = 4000;
      wheel.steer = index < 2 ? (frame % 64) / 256 : 0;
      wheel.brake = frame > 200 ? 20000 : 0;
      see(wheel.spin, wheel.load, wheel.slip, wheel.getPose().rotation.x);
    }
  };
}
