// Struts and tyres against their formulas.
import { describe, expect, test } from "vitest";
import { addGround, DT, distance, expectNear, G, length, run, sharedEngine, vec } from "../api/support.js";
import {
  addSlope,
  addTestCar,
  MASS,
  RADIUS,
  REST_HEIGHT,
  ROLLING_MASS,
  sagAt,
  setWheels,
  TRACK,
  TRAVEL,
  totalLoad,
  UNLOADED_HEIGHT,
  WHEELBASE,
} from "./support.js";

const makeScene = sharedEngine();

function onFlat(collider, wheel, ground) {
  const scene = makeScene({ sleep: false });
  addGround(scene, ground);
  return [scene, addTestCar(scene, collider, wheel)];
}

/** Its mean forward acceleration over some steps. */
function accelerationOver(scene, car, steps) {
  const before = car.speed;
  run(scene, steps);
  return (car.speed - before) / (steps * DT);
}

describe("a strut", () => {
  test.each([
    [1, 1200],
    [1.5, 5],
    [3, 40_000],
    [30, 1200],
  ])("of %d Hz sags by g / ω² under %d kg, and bears a quarter of the weight", (frequency, mass) => {
    const [scene, car] = onFlat({ mass }, { frequency });
    run(scene, 400);
    expectNear(car.chassis.getPosition().y, UNLOADED_HEIGHT - sagAt(frequency), 1e-4);
    for (const wheel of car.wheels) {
      expectNear(wheel.load / ((mass * G) / 4), 1, 0.005);
      expectNear(wheel.getGround().distance, TRAVEL - sagAt(frequency), 1e-4);
      expectNear(wheel.getPose().position.y, RADIUS, 1e-4);
    }
  });

  test.each([0.1, 0.5, 1])("with a damping ratio of %d follows the damped oscillator", (dampingRatio) => {
    const [amplitude, rate] = [0.05, 2 * Math.PI * 1.5];
    const [scene, car] = onFlat({ position: vec(0, REST_HEIGHT + amplitude, 0) }, { dampingRatio });
    const damped = rate * Math.sqrt(1 - dampingRatio ** 2) || 1e-6;
    run(scene, 120, (step) => {
      const t = (step + 1) * DT;
      const wave = Math.cos(damped * t) + ((dampingRatio * rate) / damped) * Math.sin(damped * t);
      expectNear(
        car.chassis.getPosition().y - REST_HEIGHT,
        amplitude * Math.exp(-dampingRatio * rate * t) * wave,
        0.03 * amplitude,
      );
    });
  });

  test.each([1 / 240, 1 / 20])("sags as far at steps of %d s", (dt) => {
    const [scene, car] = onFlat({ position: vec(0, 1, 0) });
    for (let time = 0; time < 4; time += dt) scene.update(dt);
    expectNear(car.chassis.getPosition().y, REST_HEIGHT, 1e-4);
  });

  test("ends at its bump stop, in a fall of 10 m and under an overload", () => {
    const [scene, car] = onFlat({ position: vec(0, 10, 0) }, { frequency: 0.3 });
    run(scene, 240, () =>
      expect(car.chassis.getPosition().y).toBeGreaterThan(UNLOADED_HEIGHT - TRAVEL - 0.02),
    );
    expectNear(car.chassis.getPosition().y, UNLOADED_HEIGHT - TRAVEL, 1e-3);
    expectNear(totalLoad(car) / (MASS * G), 1, 0.01);
  });

  test("never pulls: a car that is thrown up flies as a stone does", () => {
    const [scene, car] = onFlat({ linearVelocity: vec(0, 5, 0) });
    run(scene, 30);
    expectNear(car.chassis.getLinearVelocity().y, 5 - G / 2, 1e-3);
    expect(car.wheels.map((wheel) => [wheel.grounded, wheel.load, wheel.getGround()])).toEqual(
      Array(4).fill([false, 0, null]),
    );
  });
});

describe("a tyre", () => {
  test("drives with its torque over its radius, and shifts the load to the rear by m a h / L", () => {
    const [scene, car] = onFlat();
    setWheels(car, { torque: 600 }, [2, 3]);
    run(scene, 120);
    const acceleration = 1200 / RADIUS / ROLLING_MASS;
    expectNear(accelerationOver(scene, car, 60), acceleration, 0.005 * acceleration);
    const [front, , rear] = car.wheels;
    expectNear((rear.load - front.load) / ((MASS * acceleration * REST_HEIGHT) / WHEELBASE), 1, 0.05);
    expectNear(front.spin * RADIUS, car.speed, 0.005 * car.speed);
    // The slip ratio is 8% at full grip, and in proportion below.
    expectNear(rear.slip / car.speed, (0.08 * 600) / RADIUS / (1.2 * rear.load), 0.003);
  });

  test.each([
    [1.2, 0.6, 1.2],
    [1.2, 2, 1.2],
    [1.2, 0.15, 0.3],
    [0.5, 0.6, 0.5],
    [1.2, 0, 0],
  ])("of grip %d on friction %d slides and spins with %d times its load", (grip, friction, share) => {
    const [scene, car] = onFlat(
      { linearVelocity: vec(0, 0, -50), centerOfMass: vec(0, -0.4, 0) },
      { grip },
      { friction },
    );
    setWheels(car, { brake: 1e5 });
    run(scene, 60);
    expectNear(accelerationOver(scene, car, 60), -share * G, 0.05);
    expect(car.wheels[0].spin).toBe(0);
    expectNear(car.wheels[0].slip, car.speed, 0.01);
    setWheels(car, { brake: 0, torque: 1e4 });
    run(scene, 90);
    expectNear(accelerationOver(scene, car, 30), share * G, 0.05);
  });

  test("brakes with the brake's torque over its radius, stops, and does not roll back", () => {
    const [scene, car] = onFlat({ linearVelocity: vec(0, 0, -10) });
    setWheels(car, { brake: 300 });
    run(scene, 60);
    expectNear(accelerationOver(scene, car, 60), -1200 / RADIUS / ROLLING_MASS, 0.02);
    run(scene, 300);
    expectNear(car.speed, 0, 1e-3);
  });

  test("rolls down a slope at g sin θ, less its inertia", () => {
    const scene = makeScene();
    const car = addTestCar(scene, addSlope(scene, 10));
    run(scene, 60);
    expectNear(accelerationOver(scene, car, 120), (-G * Math.sin(Math.PI / 18) * MASS) / ROLLING_MASS, 0.005);
  });

  test("steers a slow car to the left on a circle of L / tan δ", () => {
    const [scene, car] = onFlat({ linearVelocity: vec(0, 0, -3) });
    for (const side of [0, 1]) car.wheels[side].steer = Math.atan(WHEELBASE / (10 + (side - 0.5) * TRACK));
    run(scene, 120);
    expectNear(car.speed / car.chassis.getAngularVelocity().y, 10, 0.1);
    expectNear(car.wheels[3].spin / car.wheels[2].spin, (10 + TRACK / 2) / (10 - TRACK / 2), 0.01);
    expect(car.chassis.getPosition().x).toBeLessThan(-1);
  });

  test("never gives more than its grip, whatever mix of steering, torque and brake asks for it", () => {
    const [scene, car] = onFlat({ linearVelocity: vec(0, 0, -30), centerOfMass: vec(0, -0.5, 0) });
    let [before, most] = [car.chassis.getLinearVelocity(), 0];
    run(scene, 300, (step) => {
      const now = car.chassis.getLinearVelocity();
      const force = (MASS * Math.hypot(now.x - before.x, now.z - before.z)) / DT;
      most = Math.max(most, force / (1.2 * totalLoad(car)));
      before = now;
      setWheels(car, { steer: 0.5 * Math.sin(step / 20) }, [0, 1]);
      setWheels(car, { torque: 1500 * Math.sin(step / 33), brake: step % 100 > 80 ? 2000 : 0 });
    });
    expectNear(most, 0.99, 0.015);
  });

  test("that is locked slides straight on, however it is steered", () => {
    const [scene, car] = onFlat({ linearVelocity: vec(0, 0, -20), centerOfMass: vec(0, -0.4, 0) });
    setWheels(car, { brake: 1e5 });
    setWheels(car, { steer: 0.5 }, [0, 1]);
    run(scene, 60);
    expectNear(car.chassis.getPosition().x, 0, 0.02);
  });

  test("spins past the cap on bodies' spin, to 100 m/s", () => {
    const [scene, car] = onFlat({ linearVelocity: vec(0, 0, -100) });
    run(scene, 120);
    expectNear(car.speed, (100 * MASS) / ROLLING_MASS, 0.3);
    expectNear(car.wheels[0].spin, car.speed / RADIUS, 0.1);
  });

  test("in the air gains its torque less its brake, over its inertia", () => {
    const scene = makeScene({ gravity: vec() });
    const car = addTestCar(scene);
    setWheels(car, { torque: 30, brake: 10 });
    run(scene, 60);
    expectNear(car.wheels[0].spin, 20 / (((ROLLING_MASS - MASS) / 4) * RADIUS ** 2), 0.01);
  });
});

describe.each([true, false])("a braked car, with sleep %s,", (sleep) => {
  test.each([
    [10, "across", Math.PI / 2],
    [10, "along", 0],
    [30, "aslant", 1],
  ])("stays put on a slope of %d°, %s it", (degrees, _, heading) => {
    const scene = makeScene({ sleep });
    const car = addTestCar(scene, addSlope(scene, degrees, heading));
    setWheels(car, { brake: 3000 });
    run(scene, 180);
    const parked = car.chassis.getPosition();
    run(scene, 1800);
    expect(distance(car.chassis.getPosition(), parked)).toBeLessThan(0.002);
    expect(length(car.chassis.getLinearVelocity())).toBeLessThan(1e-3);
    expect(car.chassis.sleeping).toBe(sleep);
  });
});

test("a brake holds a slope just as steep as its torque allows", () => {
  const needed = (MASS * G * Math.sin(Math.PI / 18) * RADIUS) / 4;
  const [weak, strong] = [0.95, 1.05].map((share) => {
    const scene = makeScene({ sleep: false });
    const car = addTestCar(scene, addSlope(scene, 10));
    setWheels(car, { brake: share * needed });
    run(scene, 300);
    return car.speed;
  });
  expect(weak).toBeLessThan(-0.3);
  expectNear(strong, 0, 1e-3);
});
