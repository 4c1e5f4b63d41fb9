import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGround,
  addStatic,
  box,
  cube,
  DT,
  expectNear,
  G,
  length,
  run,
  sharedEngine,
  sphere,
  vec,
  WEIGHTLESS,
} from "./support.js";

const makeScene = sharedEngine();
const BILLIARD = 0.0286;
const ELASTIC = { restitution: 1, friction: 0 };

/** Six elastic walls around the origin. */
function addRoom(scene, width) {
  for (const axis of ["x", "y", "z"])
    for (const sign of [-1, 1])
      addStatic(
        scene,
        { type: "box", size: { ...vec(8, 8, 8), [axis]: 1 }, ...ELASTIC },
        { ...vec(), [axis]: (sign * (width + 1)) / 2 },
      );
}

/** A lattice of `side`³ bodies that fly every way. */
function fillRoom(scene, width, side, shape) {
  return Array.from({ length: side ** 3 }, (_, i) => {
    const place = [1, side, side ** 2].map(
      (stride) => (((Math.floor(i / stride) % side) + 0.5) / side - 0.5) * width,
    );
    const linearVelocity = vec(...[1, 2, 3].map((k) => 2 * Math.sin(k * i * i + k)));
    return addDynamic(scene, shape, vec(...place), { linearVelocity });
  });
}

describe("a bounce", () => {
  test.each([sphere(0.25), cube(0.5)])("of an elastic $type keeps its height", (shape) => {
    const scene = makeScene();
    addGround(scene, { restitution: 1 });
    const body = addDynamic(scene, { ...shape, restitution: 1 }, vec(0, 2.25));
    let height = 0;
    run(scene, 170, (step) => {
      if (step > 120) height = Math.max(height, body.getPosition().y - 0.25);
    });
    expectNear(height, 2, 0.01);
  });

  test("of a box that meets a wall face on does not turn it, wherever in a substep that falls", () => {
    for (let phase = 0; phase < 48; phase++) {
      const scene = makeScene();
      const slippery = { restitution: 0.8, friction: 0 };
      addGround(scene, slippery);
      addStatic(scene, box(1, 3, 40, slippery), vec(0.5, 1.5));
      const crate = addDynamic(scene, cube(0.5, slippery), vec(-0.25 - 8 * (10 + phase / 48) * DT, 0.25), {
        linearVelocity: vec(8, 0, 2.4),
      });
      run(scene, 15);
      expectNear(crate.getLinearVelocity(), vec(-6.4, 0, 2.4), 0.02);
      scene.destroy();
    }
  });

  test("of a table that lands on its four legs at once is straight up", () => {
    const scene = makeScene();
    addGround(scene, { restitution: 0.6 });
    const table = scene.addCollider({ type: "dynamic", position: vec(0, 1.25) });
    for (const x of [-0.5, 0.5])
      for (const z of [-0.3, 0.3])
        table.addShape(box(0.1, 0.5, 0.1, { position: vec(x, 0, z), restitution: 0.6 }));
    let height = 0;
    run(scene, 55, (step) => {
      if (step > 30) height = Math.max(height, table.getPosition().y - 0.25);
    });
    expectNear(height, 0.6 ** 2, 0.005);
    expect(length(table.getAngularVelocity())).toBeLessThan(0.02);
  });

  test.each([0.1, 1, 3])(
    "off a crate on the floor is as high as off the floor, at %f times its mass",
    (ratio) => {
      const scene = makeScene();
      addGround(scene);
      addDynamic(scene, cube(1, { density: 1000 }), vec(0, 0.5));
      const density = (1000 * ratio) / ((4 / 3) * Math.PI * 0.25 ** 3);
      const ball = addDynamic(
        scene,
        sphere(0.25, { restitution: 0.8, restitutionCombine: "max", density }),
        vec(0, 3.25),
      );
      let height = 0;
      run(scene, 100, (step) => {
        if (step > 45) height = Math.max(height, ball.getPosition().y - 1.25);
      });
      expectNear(height, 2 * 0.8 ** 2, 0.05);
    },
  );

  test("of a ball that strikes two at once sends them off alike", () => {
    const scene = makeScene(WEIGHTLESS);
    const ball = sphere(0.25, ELASTIC);
    const struck = [-1, 1].map((side) => addDynamic(scene, ball, vec(0, 0, side * 0.25)));
    const cue = addDynamic(scene, ball, vec(-1, 0, 0), { linearVelocity: vec(5, 0, 0) });
    run(scene, 15);
    // Momentum and energy leave the cue −1/5 of its speed, and each other ball 2√3/5 of it, at 30°.
    expectNear(cue.getLinearVelocity(), vec(-1, 0, 0), 0.02);
    expectNear(struck[0].getLinearVelocity(), vec(3, 0, -Math.sqrt(3)), 0.02);
    expectNear(struck[1].getLinearVelocity(), vec(3, 0, Math.sqrt(3)), 0.02);
  });

  test.each([2, 3, 5])(
    "of two touching balls off a wall at %d m/s sends both back, wherever in a substep that falls",
    (speed) => {
      const ball = sphere(0.1, ELASTIC);
      for (let phase = 0; phase < 48; phase += 0.5) {
        const scene = makeScene(WEIGHTLESS);
        addGround(scene, { restitution: 1 });
        const balls = [0.1, 0.3].map((y) =>
          addDynamic(scene, ball, vec(0, y + (speed * DT * phase) / 48), { linearVelocity: vec(0, -speed) }),
        );
        run(scene, 15);
        for (const each of balls)
          expectNear(each.getLinearVelocity(), vec(0, speed), 0.02, `at phase ${phase}`);
        scene.destroy();
      }
    },
  );

  test.each([3, 4, 5])("after another keeps the energy of %d³ elastic balls in a tight box", (side) => {
    const scene = makeScene({ ...WEIGHTLESS, bounceThreshold: 0.05 });
    addRoom(scene, side / 4);
    const balls = fillRoom(scene, side / 4, side, sphere(0.1, ELASTIC));
    const energy = () => balls.reduce((sum, ball) => sum + length(ball.getLinearVelocity()) ** 2, 0);
    const start = energy();
    run(scene, 120, () => expect(energy() / start).toBeLessThan(1.005));
    expect(energy() / start).toBeGreaterThan(0.97);
  });

  test("after another keeps the energy of elastic cubes that tumble in a box", () => {
    const scene = makeScene({ ...WEIGHTLESS, bounceThreshold: 0.05 });
    addRoom(scene, 6);
    const cubes = fillRoom(scene, 6, 3, cube(1, ELASTIC));
    // A cube of side 1 has a sixth of its mass as its moment about any axis.
    const energyOf = (body) =>
      length(body.getLinearVelocity()) ** 2 + length(body.getAngularVelocity()) ** 2 / 6;
    const energy = () => cubes.reduce((sum, body) => sum + energyOf(body), 0);
    const start = energy();
    run(scene, 240, () => expectNear(energy() / start, 1, 0.02));
    expect(cubes.every((body) => length(body.getAngularVelocity()) > 0)).toBe(true);
  });

  test("passes through a row of fifty touching balls", () => {
    const scene = makeScene(WEIGHTLESS);
    const ball = sphere(0.25, ELASTIC);
    const row = Array.from({ length: 50 }, (_, i) => addDynamic(scene, ball, vec(i * 0.5, 0, 0)));
    addDynamic(scene, ball, vec(-1, 0, 0), { linearVelocity: vec(3, 0, 0) });
    run(scene, 20);
    expectNear(row[49].getLinearVelocity(), vec(3, 0, 0), 0.02);
  });

  test("gains nothing from a surface that lies a centimetre under the floor", () => {
    const scene = makeScene();
    addGround(scene, { restitution: 1 });
    addStatic(scene, box(4, 1, 4, { restitution: 1 }), vec(0, -0.51));
    const ball = addDynamic(scene, sphere(0.25, { restitution: 1 }), vec(0, 2.25));
    let height = 0;
    run(scene, 1200, () => {
      height = Math.max(height, ball.getPosition().y - 0.25);
    });
    expectNear(height, 2, 0.01);
  });

  test("loses no time", () => {
    const scene = makeScene(WEIGHTLESS);
    addGround(scene, { restitution: 1 });
    const ball = addDynamic(scene, sphere(0.25, { restitution: 1 }), vec(0, 1.28), {
      linearVelocity: vec(0, -5),
    });
    run(scene, 30);
    expectNear(ball.getPosition().y, 0.25 + 5 * 30 * DT - 1.03, 0.001);
  });

  test("of a fast ball that glances another sends that off along the line of their centres", () => {
    const scene = makeScene(WEIGHTLESS);
    const ball = sphere(0.5, ELASTIC);
    const struck = addDynamic(scene, ball, vec());
    addDynamic(scene, ball, vec(-1.05, 0, -0.7), { linearVelocity: vec(26.4) });
    run(scene, 5);
    const { x, z } = struck.getLinearVelocity();
    expectNear(Math.atan2(z, x), Math.asin(0.7), 0.002);
  });

  test("on a rough floor leaves a ball rolling, at 5/7 of its speed", () => {
    const scene = makeScene();
    addGround(scene, { restitution: 0.8 });
    const ball = addDynamic(scene, sphere(0.25, { restitution: 0.8 }), vec(0, 1), {
      linearVelocity: vec(2, -4),
    });
    run(scene, 15);
    expect(ball.getLinearVelocity().y).toBeGreaterThan(2);
    expectNear(ball.getLinearVelocity().x, (2 * 5) / 7, 0.01);
    expectNear(ball.getAngularVelocity().z, (-2 * 5) / 7 / 0.25, 0.05);
  });

  test.each([
    [1, 0],
    [0.1, 0.25],
  ])("with a bounceThreshold of %f sends a slow ball back at %f m/s", (bounceThreshold, speed) => {
    const scene = makeScene({ ...WEIGHTLESS, bounceThreshold });
    addGround(scene, { restitution: 0.5 });
    const ball = addDynamic(scene, sphere(0.25, { restitution: 0.5 }), vec(0, 0.3), {
      linearVelocity: vec(0, -0.5),
    });
    run(scene, 20);
    expectNear(ball.getLinearVelocity().y, speed, 0.005);
  });

  test("with a bounceThreshold of zero still dies away", () => {
    const scene = makeScene({ bounceThreshold: 0 });
    addGround(scene, { restitution: 0.7 });
    const ball = addDynamic(scene, sphere(0.25, { restitution: 0.7 }), vec(0, 0.75));
    // The bounces take (1 + e) / (1 - e) times the first fall.
    run(scene, Math.round(((1.7 / 0.3) * Math.sqrt(1 / G) + 1) / DT));
    expect(ball.sleeping).toBe(true);
  });
});

describe("billiard balls", () => {
  const addBall = (scene, restitution, position, linearVelocity = vec()) =>
    addDynamic(scene, sphere(BILLIARD, { friction: 0, restitution }), position, { linearVelocity });

  test.each([0, 0.01])("%f m apart in a row pass a blow on to the last", (gap) => {
    const scene = makeScene(WEIGHTLESS);
    const balls = [0, 1, 2, 3].map((i) => addBall(scene, 1, vec(i * (2 * BILLIARD + gap))));
    const striker = addBall(scene, 1, vec(-0.31), vec(5));
    run(scene, 20);
    expectNear(balls.pop().getLinearVelocity(), vec(5), 0.01);
    for (const ball of [striker, ...balls]) expectNear(ball.getLinearVelocity(), vec(), 0.01);
  });

  test.each([0.7, 1.5])("part at 30° from a half-ball cut at %f m/s", (speed) => {
    for (let x = -0.2; x < -0.13; x += 0.007) {
      const scene = makeScene({ ...WEIGHTLESS, bounceThreshold: 0.01 });
      const struck = addBall(scene, 0.95, vec());
      addBall(scene, 0.95, vec(x, 0, -BILLIARD), vec(speed));
      run(scene, 18);
      const velocity = struck.getLinearVelocity();
      expectNear((Math.atan2(velocity.z, velocity.x) * 180) / Math.PI, 30, 1, `from ${x} m`);
      scene.destroy();
    }
  });

  test("meet slowly head on", () => {
    const scene = makeScene({ ...WEIGHTLESS, bounceThreshold: 0.01, sleep: false });
    const [striker, struck] = [addBall(scene, 0.95, vec(-0.1), vec(0.3)), addBall(scene, 0.95, vec())];
    run(scene, 30);
    expectNear(striker.getLinearVelocity().x, 0.0075, 0.0005);
    expectNear(struck.getLinearVelocity().x, 0.2925, 0.0005);
  });
});

test.each([8, 60])("a golf ball rolls on at %d m/s", (speed) => {
  const scene = makeScene();
  addGround(scene);
  const radius = 0.0213;
  const ball = addDynamic(scene, sphere(radius), vec(0, radius), {
    linearVelocity: vec(speed),
    angularVelocity: vec(0, 0, -speed / radius),
  });
  run(scene, 120);
  expectNear(length(ball.getLinearVelocity()), speed, 0.005 * speed);
  // It has also turned by as much.
  const { z, w } = ball.getRotation();
  expect(Math.cos(2 * Math.atan2(z, w) + ball.getPosition().x / radius)).toBeGreaterThan(0.9);
});
