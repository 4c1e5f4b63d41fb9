import { createCar } from "scree-physics/rigs";
import { describe, expect, test } from "vitest";
import {
  addGrid,
  addGround,
  addKinematic,
  addStatic,
  box,
  DT,
  distance,
  expectNear,
  G,
  rotate,
  run,
  sharedEngine,
  vec,
  Z,
} from "../api/support.js";
import { addSlope, tiltOf } from "./support.js";

const makeScene = sharedEngine();
const START = vec(0, 0.8, 0);

function onFlat(options, ground) {
  const scene = makeScene();
  addGround(scene, ground);
  return [scene, createCar(scene, { position: START, ...options })];
}

/** `input` may be a function of the time. */
function drive(scene, car, seconds, input, afterStep) {
  for (let step = 0; step < seconds / DT; step++) {
    car.update(typeof input === "function" ? input(step * DT) : input, DT);
    scene.update(DT);
    afterStep?.(step);
  }
}

/** The angle between where it points and where it goes, in degrees. */
function driftOf({ vehicle }) {
  const { x, z } = vehicle.chassis.getLinearVelocity();
  return (180 / Math.PI) * Math.acos(Math.min(1, vehicle.speed / Math.hypot(x, z)));
}

describe.each(["all", "front", "rear"])("a car with %s wheel drive", (axles) => {
  test("goes straight from 0 to 100 km/h in under 10 s, and on through its gears to its top speed", () => {
    const [scene, car] = onFlat({ drive: axles });
    const gears = new Set();
    drive(scene, car, 9, { throttle: 1 }, () => gears.add(car.gear));
    expect(car.vehicle.speed).toBeGreaterThan(100 / 3.6);
    drive(scene, car, 30, { throttle: 1 }, () => gears.add(car.gear));
    expect([...gears]).toEqual([1, 2, 3, 4, 5]);
    expectNear(car.vehicle.speed, 55, 1.5);
    expectNear(car.vehicle.chassis.getPosition().x, 0, 1);
  });

  test.each([10, 25, 45])("neither spins nor tips when it is thrown about at %d m/s", (speed) => {
    for (const pedals of [{}, { throttle: 1 }, { brake: 1 }]) {
      const [scene, car] = onFlat({ drive: axles });
      while (car.vehicle.speed < speed) drive(scene, car, 0.2, { throttle: 1 });
      drive(
        scene,
        car,
        5,
        (time) => ({ ...pedals, steer: time % 2 < 1 ? 1 : -1 }),
        () => {
          expect(tiltOf(car.vehicle.chassis)).toBeLessThan(8);
          if (car.vehicle.speed > 8) expect(driftOf(car), JSON.stringify(pedals)).toBeLessThan(20);
        },
      );
    }
  });
});

test("a car turns left for a positive steer, within 12 m", () => {
  const [scene, car] = onFlat();
  let widest = 0;
  drive(
    scene,
    car,
    15,
    () => ({ throttle: 2 - car.vehicle.speed, steer: 1 }),
    () => {
      widest = Math.min(widest, car.vehicle.chassis.getPosition().x);
    },
  );
  expectNear(widest, -9, 3);
});

test("a car stops from 100 km/h within 45 m and locks no wheel, then reverses", () => {
  const [scene, car] = onFlat();
  while (car.vehicle.speed < 100 / 3.6) drive(scene, car, 0.1, { throttle: 1 });
  const from = car.vehicle.chassis.getPosition();
  while (car.vehicle.speed > 2) {
    drive(scene, car, 0.1, { throttle: -1 });
    for (const wheel of car.vehicle.wheels) expect(wheel.slip).toBeLessThan(0.15 * car.vehicle.speed + 0.3);
  }
  expect(distance(car.vehicle.chassis.getPosition(), from)).toBeLessThan(45);
  drive(scene, car, 5, { throttle: -1 });
  expect(car.gear).toBe(-1);
  expectNear(car.vehicle.speed, -11, 1.5);
});

test("a car coasts to a stop and sleeps while it is updated", () => {
  const [scene, car] = onFlat();
  drive(scene, car, 0.5, { throttle: 1, steer: 0.3 });
  drive(scene, car, 10, { throttle: 0, steer: 0, brake: 0 });
  expect(car.vehicle.chassis.sleeping).toBe(true);
});

test.each([0, 1, Math.PI / 2, Math.PI])(
  "a car parks on 20° at a heading of %d, and drives off",
  (heading) => {
    const scene = makeScene({ sleep: false });
    const car = createCar(scene, addSlope(scene, 20, heading, 0.76));
    drive(scene, car, 3, { brake: 1 });
    const parked = car.vehicle.chassis.getPosition();
    drive(scene, car, 30, { brake: 1 });
    expect(distance(car.vehicle.chassis.getPosition(), parked)).toBeLessThan(0.002);
    drive(scene, car, 2, { throttle: 1 });
    expect(car.vehicle.speed).toBeGreaterThan(5);
  },
);

test("a car takes a slalom over hills at 15 m/s, and does not roll over", () => {
  const scene = makeScene();
  const [columns, rows] = [60, 300];
  const heightAt = (x, z) => 0.6 * Math.sin(x / 5) * Math.cos(z / 7) + 1.5 * Math.sin(z / 23);
  const heights = Array.from({ length: columns * rows }, (_, i) =>
    heightAt(2 * (i % columns) - 60, 2 * Math.floor(i / columns) - 580),
  );
  addStatic(scene, { type: "heightField", columns, rows, heights, scale: vec(2, 1, 2) }, vec(-60, 0, -580));
  const car = createCar(scene, { position: vec(0, 1, 0) });
  const { chassis } = car.vehicle;
  const lineAt = (z) => 3 * Math.sin((Math.PI * z) / 30);
  const steerToLine = () => {
    const [{ x, z }, back] = [chassis.getPosition(), rotate(chassis.getRotation(), Z)];
    return {
      throttle: 15 - car.vehicle.speed,
      steer: 5 * (Math.atan2(x - lineAt(z - 10), 10) - Math.atan2(back.x, back.z)),
    };
  };
  drive(scene, car, 26, steerToLine, () => {
    const { x, z } = chassis.getPosition();
    expect(tiltOf(chassis)).toBeLessThan(20);
    expect(Math.abs(x - lineAt(z))).toBeLessThan(2);
  });
  expect(chassis.getPosition().z).toBeLessThan(-350);
});

test("a car crosses a mesh, steps of voxels and a moving deck", () => {
  const scene = makeScene();
  const mesh = addStatic(scene, {
    type: "mesh",
    positions: [-9, 0, 9, 9, 0, 9, 9, 0.5, -20, -9, 0.5, -20],
    indices: [0, 1, 2, 0, 2, 3],
  });
  const grid = addGrid(scene, { voxelSize: 0.125 });
  for (const [top, from] of [
    [4, -160],
    [5, -200],
    [6, -240],
  ])
    grid.fill(vec(-40, 0, -320), vec(40, top, from), 1);
  const deck = addKinematic(scene, box(60, 1, 20), vec(0, 0.25, -50), { linearVelocity: vec(1, 0, 0) });
  const end = addStatic(scene, box(60, 1, 60), vec(0, 0.25, -90));
  const car = createCar(scene, { position: vec(0, 0.9, 0) });
  const grounds = new Set();
  drive(
    scene,
    car,
    10,
    () => ({ throttle: 8 - car.vehicle.speed }),
    () => {
      grounds.add(car.vehicle.wheels[0].getGround()?.shape.collider ?? mesh);
      expect(tiltOf(car.vehicle.chassis)).toBeLessThan(8);
    },
  );
  expect([...grounds].map(({ id }) => id)).toEqual([mesh, grid.collider, deck, end].map(({ id }) => id));
});

test("a car drives forward on a deck that goes backward", () => {
  const scene = makeScene();
  addKinematic(scene, box(9, 1, 200), vec(0, -0.5, 0), { linearVelocity: vec(0, 0, 4) });
  const car = createCar(scene, { position: START });
  drive(scene, car, 2, { brake: 1 });
  expectNear(car.vehicle.speed, -4, 0.01);
  drive(scene, car, 2, { throttle: 1 });
  expect(car.vehicle.speed).toBeGreaterThan(5);
});

test("a car gains speed on ice no faster than its grip allows", () => {
  const [scene, car] = onFlat({}, { friction: 0.05 });
  drive(scene, car, 5, { throttle: 1 });
  expectNear(car.vehicle.speed / (5 * G), 1.3 / 12, 0.01);
});

test.each([
  [vec(0.18, 0.06, 0.4), 2, 10],
  [vec(2.5, 1.5, 8), 12_000, 25],
])("a car of size %j drives too", (size, mass, topSpeed) => {
  const [scene, car] = onFlat({ size, mass, topSpeed, position: vec(0, size.z / 4, 0) });
  drive(scene, car, 8, { throttle: 1 });
  expect(car.vehicle.speed).toBeGreaterThan(0.9 * topSpeed);
  drive(scene, car, 4, { throttle: 0.3, steer: 1 }, () =>
    expect(tiltOf(car.vehicle.chassis)).toBeLessThan(15),
  );
});

describe("a car goes on bit for bit", () => {
  const input = (time) => ({ throttle: 1, steer: Math.sin(3 * time), handbrake: time > 2.5 });

  test("after a restore, also one that revives it", () => {
    const [scene, car] = onFlat();
    drive(scene, car, 3, { throttle: 1, steer: 0.2 });
    const snapshot = scene.snapshot();
    const finish = () => {
      drive(scene, car, 3, input);
      return [scene.stateHash(), car.gear, car.rpm];
    };
    const first = finish();
    car.destroy();
    expect(() => car.update({}, DT)).toThrow("update: this car is destroyed");
    run(scene, 5);
    scene.restore(snapshot);
    expect(finish()).toEqual(first);
  });

  test("as a vehicle in a loaded scene", () => {
    const [scene, car] = onFlat({ userData: "red" });
    drive(scene, car, 2, input);
    const loaded = makeScene.physics.loadScene(scene.save());
    const [twin] = loaded.vehicles;
    expect([twin.userData, twin.wheels[0].steer]).toEqual(["red", car.vehicle.wheels[0].steer]);
    for (const each of [scene, loaded]) run(each, 120);
    expect([loaded.stateHash(), twin.wheels[3].getPose()]).toEqual([
      scene.stateHash(),
      car.vehicle.wheels[3].getPose(),
    ]);
  });
});

test("a car refuses bad arguments by name, and adds nothing", () => {
  const [scene, car] = onFlat();
  expect(() => createCar(scene, { position: [0, 1, 0] })).toThrow(/^createCar: position.x must be a number/);
  expect(() => createCar(scene, { position: START, mass: 0 })).toThrow(RangeError);
  expect(() => createCar(scene, { position: START, drive: "4wd" })).toThrow(
    'drive must be one of "all", "front", "rear", got "4wd"',
  );
  expect(() => car.update({ steer: Number.NaN }, DT)).toThrow(
    "update: input.steer must be a finite number, got NaN",
  );
  expect(() => car.update({})).toThrow("update: dt must be a number from 0 to 10, got undefined");
  expect(scene.stats.colliders).toBe(2);
});
