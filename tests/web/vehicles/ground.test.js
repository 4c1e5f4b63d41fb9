// What wheels find under them, and what they do to it.
import { describe, expect, test } from "vitest";
import { seededRandom } from "../api/random.js";
import {
  addDynamic,
  addGrid,
  addGround,
  addKinematic,
  addStatic,
  box,
  capsule,
  cube,
  DT,
  distance,
  expectNear,
  G,
  rotate,
  run,
  sharedEngine,
  sphere,
  turn,
  vec,
  X,
  Y,
  Z,
} from "../api/support.js";
import { addTestCar, compose, MASS, RADIUS, REST_HEIGHT, setWheels, tiltOf, totalLoad } from "./support.js";

const makeScene = sharedEngine();
const heightOf = (car) => car.chassis.getPosition().y;

describe("a wheel has a size", () => {
  test.each([
    ["boxes", (random) => box(random.range(0.05, 1), random.range(0.05, 0.4), random.range(0.05, 1))],
    [
      "triangles",
      (random) => ({
        type: "mesh",
        positions: [-0.4, 0, -0.4, 0.4, 0, -0.4, 0, 0, 0.5].map((c) => c + random.range(-0.1, 0.1)),
      }),
    ],
    [
      "height fields",
      (random) => ({
        type: "heightField",
        columns: 5,
        rows: 5,
        heights: Array.from({ length: 25 }, () => random.range(0, 0.05)),
        scale: vec(0.1, 1, 0.1),
      }),
    ],
    [
      "hulls",
      (random) => ({ type: "hull", points: Array.from({ length: 30 }, () => random.range(-0.3, 0.3)) }),
    ],
    ["spheres", (random) => sphere(random.range(0.05, 0.4))],
    ["capsules", (random) => capsule(random.range(0.05, 0.2), 0.5)],
  ])("it rests on %s where a cylinder that is cast down its strut does", (_, makeShape) => {
    const random = seededRandom(5);
    let compared = 0;
    for (let trial = 0; trial < 150; trial++) {
      const scene = makeScene({ gravity: vec() });
      addStatic(scene, makeShape(random), vec(random.range(-0.3, 0.3), -1.2, random.range(-0.5, 0.5)), {
        rotation: turn(random.vector(1), random.range(0, 0.6)),
      });
      const rotation = turn(random.vector(1), random.range(0, 0.2));
      const chassis = addDynamic(scene, sphere(0.01), vec(), {
        rotation,
        lockPosition: true,
        lockRotation: true,
      });
      const [wheel] = scene.addVehicle({
        chassis,
        wheels: [{ position: vec(), radius: RADIUS, width: 0.3, travel: 2 }],
      }).wheels;
      wheel.steer = random.range(-1, 1);
      const pose = {
        position: vec(),
        rotation: compose(compose(rotation, turn(Y, wheel.steer)), turn(Z, Math.PI / 2)),
      };
      const down = rotate(rotation, vec(0, -1, 0));
      const cast = scene.shapeCast({ type: "cylinder", radius: RADIUS, height: 0.3 }, pose, down, {
        ignore: chassis,
      });
      scene.update(DT);
      const ground = wheel.getGround();
      if (!cast) expect(ground).toBeNull();
      else if (cast.normal.y > 0.5) {
        expectNear(ground.distance, cast.distance, 1e-3, `trial ${trial}`);
        compared++;
      }
      scene.destroy();
    }
    expect(compared).toBeGreaterThan(60);
  });

  test.each([
    ["the front of a one-sided mesh", true, 1, 1, true],
    ["the same, mirrored", true, 1, -1, true],
    ["the back of a one-sided mesh", true, -1, 1, false],
    ["the back of a two-sided mesh", false, -1, 1, true],
  ])("on %s it stands as a body does", (_, oneSided, winding, mirror, stands) => {
    const scene = makeScene();
    const positions = [-20 * winding, 0, -20, 0, 0, 20, 20 * winding, 0, -20];
    addStatic(scene, { type: "mesh", positions, oneSided, scale: vec(mirror, 1, 1) }, vec());
    const car = addTestCar(scene);
    run(scene, 5);
    expect(car.wheels.map(({ grounded }) => grounded)).toEqual(Array(4).fill(stands));
  });

  test("it rolls over a gap, and dips by the sagitta", () => {
    const scene = makeScene();
    for (const side of [-1, 1]) addStatic(scene, box(9, 1, 20), vec(0, -0.5, -3 + side * 10.15));
    const car = addTestCar(scene, { linearVelocity: vec(0, 0, -0.5) });
    let lowest = Infinity;
    run(scene, 800, () => {
      setWheels(car, { torque: 3000 * (0.5 - car.speed) });
      expect(car.wheels.every((wheel) => wheel.grounded)).toBe(true);
      lowest = Math.min(lowest, car.wheels[0].getPose().position.y);
    });
    expect(car.chassis.getPosition().z).toBeLessThan(-6);
    expectNear(lowest, Math.sqrt(RADIUS ** 2 - 0.15 ** 2), 0.01);
  });

  test("it rolls along a slot that is narrower than its tread", () => {
    const scene = makeScene();
    for (const [x, width] of [
      [-2.4, 3],
      [0, 1.6],
      [2.4, 3],
    ])
      addStatic(scene, box(width, 1, 40), vec(x, -0.5, 0));
    const car = addTestCar(scene, { linearVelocity: vec(0, 0, -5) });
    run(scene, 120, () => expectNear(heightOf(car), REST_HEIGHT, 0.005));
  });

  test.each([2, 10, 30])("it mounts a kerb of 15 cm at %d m/s, and is not thrown", (speed) => {
    for (const offset of [0, 0.1, 0.2, 0.3, 0.4]) {
      const scene = makeScene();
      addGround(scene);
      addStatic(scene, box(9, 0.3, 200), vec(0, 0, -106 - offset));
      const car = addTestCar(scene, { linearVelocity: vec(0, 0, -speed) });
      setWheels(car, { torque: 100 });
      run(scene, 300, () => {
        expect(heightOf(car)).toBeLessThan(REST_HEIGHT + 0.15 + 0.1);
        expect(tiltOf(car.chassis)).toBeLessThan(8);
      });
      expectNear(heightOf(car), REST_HEIGHT + 0.15, 0.01);
      expect(car.speed).toBeGreaterThan(0.95 * speed);
    }
  });

  test("it does not climb a wall that it sticks out into", () => {
    const scene = makeScene();
    addGround(scene);
    addStatic(scene, box(1, 2, 99), vec(1.41, 1, 0));
    const car = addTestCar(scene, { linearVelocity: vec(0, 0, -5) });
    run(scene, 120, () => expectNear(heightOf(car), REST_HEIGHT, 0.005));
  });
});

describe("on voxels", () => {
  function addRoad(scene) {
    const grid = addGrid(scene, { voxelSize: 0.25 });
    grid.fill(vec(-16, -8, -400), vec(16, 0, 16), 1);
    return grid;
  }

  test("no seam is felt at 20 m/s", () => {
    const scene = makeScene();
    addRoad(scene);
    const car = addTestCar(scene, { linearVelocity: vec(0, 0, -20) });
    run(scene, 120);
    run(scene, 120, () => expectNear(totalLoad(car) / (MASS * G), 1, 0.002));
  });

  test("a block's own friction counts, and the ground names its cell", () => {
    const scene = makeScene();
    const grid = addRoad(scene);
    grid.setBlockType(1, { friction: 0.05 });
    const car = addTestCar(scene, { linearVelocity: vec(0, 0, -10) });
    setWheels(car, { brake: 1e4 });
    run(scene, 60);
    expectNear(car.speed, 10 - 0.1 * G, 0.02);
    expect(car.wheels[1].getGround()).toMatchObject({ shape: grid, block: 1, voxel: { x: 3, y: -1 } });
  });

  test("a sleeping car wakes for an edit under a wheel, and for no other", () => {
    const scene = makeScene();
    const grid = addRoad(scene);
    const car = addTestCar(scene);
    run(scene, 60);
    grid.fill(vec(-16, -1, -40), vec(16, 0, -30), 0);
    expect(car.chassis.sleeping).toBe(true);
    grid.fill(vec(-16, -1, -16), vec(16, 0, 16), 0);
    run(scene, 180);
    expectNear(heightOf(car), REST_HEIGHT - 0.25, 0.005);
  });
});

describe("on what moves", () => {
  test("a braked car rides a platform that rises, slides and turns", () => {
    const scene = makeScene();
    const platform = addKinematic(scene, box(20, 1, 20), vec(0, -0.5, 0));
    const car = addTestCar(scene, { position: vec(3, REST_HEIGHT, 0) });
    setWheels(car, { brake: 3000 });
    run(scene, 60);
    expect(car.chassis.sleeping).toBe(true);
    platform.setLinearVelocity(vec(1, 0.5, 0));
    platform.setAngularVelocity(vec(0, 0.3, 0));
    const onPlatform = () => {
      const [at, origin, { w, ...axis }] = [
        car.chassis.getPosition(),
        platform.getPosition(),
        platform.getRotation(),
      ];
      return rotate({ ...axis, w: -w }, vec(at.x - origin.x, at.y - origin.y, at.z - origin.z));
    };
    run(scene, 180);
    const before = onPlatform();
    run(scene, 600);
    expect(distance(onPlatform(), before)).toBeLessThan(0.005);
    expectNear(before.y, REST_HEIGHT + 0.5, 0.005);
  });

  test("a car that drives on a raft on ice keeps their momentum, and presses on it with its weight", () => {
    const scene = makeScene();
    addGround(scene, { friction: 0, frictionCombine: "multiply" });
    const raft = addDynamic(scene, box(6, 0.4, 40), vec(0, 0.2, 0), { mass: 2400 });
    const car = addTestCar(scene, { position: vec(0, REST_HEIGHT + 0.4, 0) });
    let impulse = 0;
    scene.on("contactStay", (_a, _b, contact) => {
      impulse = contact.impulse;
    });
    setWheels(car, { torque: 200 });
    run(scene, 120);
    expect(car.speed).toBeGreaterThan(3);
    expectNear(raft.getLinearVelocity().z, car.speed / 2, 0.005);
    expectNear(impulse / ((MASS + 2400) * G * DT), 1, 0.01);
  });

  test("a car and the plank under it sleep and wake together", () => {
    const scene = makeScene();
    addGround(scene);
    const plank = addDynamic(scene, box(3, 0.2, 5), vec(0, 0.1, 0), { mass: 100 });
    const car = addTestCar(scene, { position: vec(0, REST_HEIGHT + 0.2, 0) });
    run(scene, 240);
    expect([plank.sleeping, car.chassis.sleeping]).toEqual([true, true]);
    plank.wake();
    expect(car.chassis.sleeping).toBe(false);
  });

  test("a car drives over a loose board of 5 kg", () => {
    const scene = makeScene();
    addGround(scene);
    const board = addDynamic(scene, box(2.4, 0.04, 0.5), vec(0, 0.02, -4), { mass: 5 });
    const car = addTestCar(scene, { linearVelocity: vec(0, 0, -4) });
    run(scene, 180, () => expect(tiltOf(car.chassis)).toBeLessThan(3));
    expect(car.chassis.getPosition().z).toBeLessThan(-10);
    expect(distance(board.getPosition(), vec(0, 0.02, -4))).toBeLessThan(1);
  });
});

describe("a sleeping car drops", () => {
  test.each([
    ["is destroyed", ({ deck }) => deck.destroy()],
    ["loses its shape", ({ deck }) => deck.shapes[0].destroy()],
    ["is moved", ({ deck }) => deck.setPosition(vec(50, 0, 0))],
    ["shrinks", ({ deck }) => deck.shapes[0].setGeometry(cube(0.1))],
    ["is disabled", ({ deck }) => Object.assign(deck, { enabled: false })],
    ["becomes a trigger", ({ deck }) => Object.assign(deck.shapes[0], { isTrigger: true })],
    ["is on a layer that it no longer meets", ({ scene }) => scene.setLayerCollision(0, 1, false)],
    ["is filtered out", ({ scene, deck, car }) => scene.setPairCollision(deck, car.chassis, false)],
  ])("when its ground %s", (_, change) => {
    const scene = makeScene();
    addGround(scene);
    const deck = addStatic(scene, box(9, 0.4, 9), vec(), { layer: 1 });
    const car = addTestCar(scene, { position: vec(0, REST_HEIGHT + 0.2, 0) });
    run(scene, 60);
    expect(car.chassis.sleeping).toBe(true);
    change({ scene, deck, car });
    run(scene, 180);
    expectNear(heightOf(car), REST_HEIGHT, 0.005);
  });
});

describe("a vehicle", () => {
  function parked() {
    const scene = makeScene();
    addGround(scene);
    const car = addTestCar(scene);
    run(scene, 60);
    return [scene, car];
  }

  test("finds for each of 32 wheels the block that is under it", () => {
    const scene = makeScene();
    const random = seededRandom(3);
    const struts = Array.from({ length: 32 }, (_, i) => vec(2 * (i % 2) - 1, 0, 1.5 * (i >> 1) - 11.25));
    const drops = struts.map(() => random.range(0.05, 0.2));
    const blocks = struts.map(({ x, z }, i) =>
      addStatic(scene, cube(1), vec(x, -drops[i] - RADIUS - 0.5, z)),
    );
    const { wheels } = scene.addVehicle({
      chassis: addDynamic(scene, box(2, 0.2, 24), vec()),
      wheels: struts.map((position) => ({ position, radius: RADIUS })),
    });
    run(scene, 1);
    for (const [i, wheel] of wheels.entries()) {
      expect(wheel.getGround().shape).toBe(blocks[i].shapes[0]);
      expectNear(wheel.getGround().distance, drops[i], 1e-3);
    }
  });

  test("sleeps through controls that are set to what they are, and stays awake under a slight torque", () => {
    const [scene, car] = parked();
    setWheels(car, { steer: 0, torque: 0, brake: 0 });
    expect(car.chassis.sleeping).toBe(true);
    setWheels(car, { torque: 1 });
    run(scene, 600);
    expect(car.speed).toBeGreaterThan(0.08);
  });

  test("leaves its chassis to fall when it is destroyed, and goes with its chassis", () => {
    const [scene, car] = parked();
    car.destroy();
    run(scene, 60);
    expectNear(heightOf(car), 0.3, 0.005);
    expect(() => car.wheels[0].spin).toThrow("spin: this wheel's vehicle is destroyed");
    const second = scene.addVehicle({ chassis: car.chassis, wheels: [{ position: vec(), radius: 1 }] });
    car.chassis.destroy();
    expect(second.destroyed).toBe(true);
  });

  test("has idle wheels while its chassis is kinematic", () => {
    const [scene, car] = parked();
    car.chassis.type = "kinematic";
    run(scene, 2);
    expect([car.wheels[0].grounded, totalLoad(car)]).toEqual([false, 0]);
    car.chassis.type = "dynamic";
    run(scene, 60);
    expectNear(heightOf(car), REST_HEIGHT, 0.002);
  });

  test("turns its wheels' poses as they steer and roll, and drives on through a shift of the origin", () => {
    const [scene, car] = parked();
    setWheels(car, { torque: 10 });
    run(scene, 120);
    const rolled = -car.chassis.getPosition().z / RADIUS;
    expectNear(
      rotate(car.wheels[2].getPose().rotation, Y),
      vec(0, Math.cos(rolled), -Math.sin(rolled)),
      0.01,
    );
    car.wheels[0].steer = 0.5;
    expectNear(rotate(car.wheels[0].getLocalPose().rotation, X), vec(Math.cos(0.5), 0, -Math.sin(0.5)), 1e-4);
    scene.shiftOrigin(vec(100, 10, 0));
    expectNear(car.wheels[0].getGround().point.y, -10, 1e-4);
    run(scene, 10);
    expectNear(heightOf(car), REST_HEIGHT - 10, 0.002);
  });

  test("has its wheels in the debug lines", () => {
    const [scene, car] = parked();
    const count = () => scene.debugLines().positions.length;
    const withWheels = count();
    car.destroy();
    expect(withWheels - count()).toBeGreaterThan(4 * 20 * 6);
  });
});
