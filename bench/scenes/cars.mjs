// Each car holds its steering, and before every step sets its pedals by its speed, as a game would.

import * as Q from "../judge/quality.mjs";
import * as G from "../lib/geometry.mjs";
import { between, blank, body, box, DT, MATERIAL, side, times, turn } from "./common.mjs";
import { Surface } from "./surface.mjs";

const [, Y, Z] = G.AXES;
const [CRUISE, STEER, WHEELBASE] = [5, 0.36, 2.7]; // m/s, rad, m
const RADIUS = WHEELBASE / Math.tan(STEER);
const PITCH = 24;
const SIZE = [1.8, 0.6, 4];

// It faces -z. The front wheels steer and the rear ones drive. The wheels' fields mean what they do in the API.
const MODEL = {
  mass: 1200,
  wheels: times(4, (i) => ({
    position: [i % 2 ? 0.85 : -0.85, -0.2, (i < 2 ? -WHEELBASE : WHEELBASE) / 2],
    front: i < 2,
  })),
  wheel: { radius: 0.35, width: 0.25, travel: 0.3, frequency: 1.5, dampingRatio: 0.5, grip: 1.2 },
  torque: 600, // N m on a driven wheel, at full throttle
  brake: 400, //  N m on every wheel, at full brake
  throttleAt: (speed) => Math.min(1, Math.max(0, CRUISE - speed)),
  brakeAt: (speed) => Math.min(1, Math.max(0, speed - CRUISE)),
};

const CHASSIS = {
  ...box(...SIZE),
  material: { ...MATERIAL, density: MODEL.mass / (SIZE[0] * SIZE[1] * SIZE[2]) },
};
const UNLOADED_HEIGHT = -MODEL.wheels[0].position[1] + MODEL.wheel.travel + MODEL.wheel.radius;

/** One strut's stiffness in N/m and damping in N s/m, under a quarter of the car. */
export function strutOf({ mass, wheel: { frequency, dampingRatio } }) {
  const rate = 2 * Math.PI * frequency;
  return { stiffness: (mass / 4) * rate ** 2, damping: (mass / 2) * dampingRatio * rate };
}

/** How far a car went from one sample to the next, and how far it turned to the left. */
function leg(from, to) {
  const [a, b] = [from, to].map(({ rotation }) => G.rotate(rotation, Z));
  const forward = -G.dot(G.sub(to.position, from.position), G.unit(G.along(a, b, 1)));
  return { forward, turned: Math.atan2(G.cross(a, b)[1], a[0] * b[0] + a[2] * b[2]) };
}

export const cars = {
  build(random, scale) {
    const row = side(10, scale);
    const surface = new Surface(random, { cells: 32 * Math.ceil((row * PITCH + 16) / 32), cell: 1 });
    const fleet = times(row ** 2, (i) => ({ body: i, model: MODEL, steer: random.int(2) ? STEER : -STEER }));
    const bodies = fleet.map(({ steer }, i) => {
      const rotation = turn(Y, random.range(0, 2 * Math.PI));
      const center = [i % row, 0, Math.floor(i / row)].map((k) => PITCH * (k - (row - 1) / 2));
      const [x, , z] = G.along(center, G.rotate(rotation, [1, 0, 0]), Math.sign(steer) * RADIUS);
      return body(CHASSIS, [x, surface.heightAt(x, z) + UNLOADED_HEIGHT + 0.3, z], { rotation });
    });
    return {
      ...blank,
      surface,
      field: surface.field,
      bodies,
      cars: fleet,
      settleSteps: 180,
      steps: 900,
      sampleEvery: 10,
    };
  },
  quality({ surface, cars: fleet, sampleEvery }, { samples }) {
    const all = samples.flat();
    const trips = fleet.map(({ body: i, steer }) => {
      const legs = samples.slice(1).map((bodies, k) => leg(samples[k][i], bodies[i]));
      const [forward, turned] = ["forward", "turned"].map((key) => Q.mean(legs.map((entry) => entry[key])));
      return { speed: forward / (sampleEvery * DT), radius: forward / (Math.sign(steer) * turned) };
    });
    // How far each strut is pressed in, if its wheel is on the ground.
    const sags = all.flatMap((chassis) =>
      MODEL.wheels.map(({ position }) => {
        const [x, y, z] = G.toWorld(chassis, position);
        return MODEL.wheel.travel + MODEL.wheel.radius - (y - surface.heightAt(x, z));
      }),
    );
    const sag = Q.mean(sags);
    return {
      maxTiltDeg: Q.max(
        all.map(({ rotation }) => (180 / Math.PI) * Math.acos(Math.min(1, G.rotate(rotation, Y)[1]))),
      ),
      speed: Q.mean(trips.map((trip) => trip.speed)),
      slowest: Math.min(...trips.map((trip) => trip.speed)),
      radius: Q.mean(trips.map((trip) => trip.radius)),
      sagMm: 1000 * sag,
      bounceMm: 1000 * Math.sqrt(Q.mean(sags.map((each) => (each - sag) ** 2))),
    };
  },
  valid: (r) =>
    r.maxTiltDeg <= 22 &&
    between(r.speed, 4.6, 5.1) &&
    r.slowest >= 4.3 &&
    between(r.radius, 7, 8.3) &&
    between(r.sagMm, 80, 150) &&
    between(r.bounceMm, 10, 60),
};
