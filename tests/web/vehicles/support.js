import { addDynamic, addStatic, box, G, rotate, turn, vec, X, Y } from "../api/support.js";

export const MASS = 1200;
export const [RADIUS, TRAVEL, WHEELBASE, TRACK] = [0.35, 0.3, 2.7, 1.7];
/** From the chassis's centre down to the tops of the struts. */
const STRUT_DROP = 0.2;
export const UNLOADED_HEIGHT = STRUT_DROP + TRAVEL + RADIUS;
/** The four wheels' inertia adds this much to the mass that a torque or a slope must speed up. */
export const ROLLING_MASS = 1.02 * MASS;

export const sagAt = (frequency) => G / (2 * Math.PI * frequency) ** 2;
export const REST_HEIGHT = UNLOADED_HEIGHT - sagAt(1.5);

/** Its wheels are front left, front right, rear left and rear right. It starts at rest on ground at y = 0. */
export function addTestCar(scene, collider = {}, wheel = {}) {
  const chassis = addDynamic(scene, box(1.8, 0.6, 4), vec(0, REST_HEIGHT, 0), { mass: MASS, ...collider });
  const wheels = [0, 1, 2, 3].map((i) => ({
    position: vec(i % 2 ? TRACK / 2 : -TRACK / 2, -STRUT_DROP, i < 2 ? -WHEELBASE / 2 : WHEELBASE / 2),
    radius: RADIUS,
    ...wheel,
  }));
  return scene.addVehicle({ chassis, wheels });
}

export function setWheels(vehicle, values, indices = [0, 1, 2, 3]) {
  for (const index of indices) Object.assign(vehicle.wheels[index], values);
}

export const totalLoad = (vehicle) => vehicle.wheels.reduce((sum, { load }) => sum + load, 0);

/** The angle between its up and the world's, in degrees. */
export const tiltOf = (chassis) =>
  (180 / Math.PI) * Math.acos(Math.min(1, rotate(chassis.getRotation(), Y).y));

export function compose(a, b) {
  return {
    x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    y: a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
    z: a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
    w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  };
}

/** A plane through the origin that rises toward -z. Returns the pose of a chassis on it, turned by `heading`. */
export function addSlope(scene, degrees, heading = 0, height = REST_HEIGHT) {
  const rotation = turn(X, (degrees * Math.PI) / 180);
  addStatic(scene, { type: "plane" }, vec(), { rotation });
  return { position: rotate(rotation, vec(0, height, 0)), rotation: compose(rotation, turn(Y, heading)) };
}
