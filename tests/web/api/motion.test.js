import { describe, expect, test } from "vitest";
import {
  add,
  addDynamic,
  addGround,
  addStatic,
  box,
  capsule,
  cube,
  DT,
  distance,
  expectNear,
  G,
  length,
  rotate,
  run,
  scale,
  sharedEngine,
  sphere,
  turn,
  vec,
  WEIGHTLESS,
  X,
  Y,
  Z,
} from "./support.js";

const makeScene = sharedEngine();

describe("a free body", () => {
  test("falls g t² / 2", () => {
    const scene = makeScene();
    const ball = addDynamic(scene, sphere());
    run(scene, 120);
    expectNear(ball.getLinearVelocity(), vec(0, -2 * G, 0), 1e-3);
    // Semi-implicit Euler runs ahead by g t h / 2, with h a substep.
    expectNear(ball.getPosition().y, -2 * G, G * (DT / scene.substeps) + 1e-3);
  });

  test.each([1, 4, 7])(
    "flies to the bit as it would alone, whatever else is awake, in %i substeps",
    (substeps) => {
      const flights = [false, true].map((hasCompany) => {
        const scene = makeScene({ gravity: vec(0.3, -G, 1.7), substeps });
        const ball = addDynamic(scene, sphere(0.37), vec(1, 2, 3), {
          gravityScale: 0.7,
          linearVelocity: vec(3.1, 8.3, -2.9),
          angularVelocity: vec(1.3, -7.7, 4.1),
        });
        if (hasCompany) addDynamic(scene, box(1, 2, 3), vec(100, 0, 0));
        run(scene, 50);
        return [ball.getPosition(), ball.getRotation(), ball.getLinearVelocity(), ball.getAngularVelocity()];
      });
      expect(flights[0]).toEqual(flights[1]);
    },
  );

  test.each([0.0005, 0.004, 0.02])(
    "that creeps at %f m/s is found, and stopped, far from where it began",
    (speed) => {
      const scene = makeScene({ ...WEIGHTLESS, sleep: false });
      addStatic(scene, box(1, 4, 4), vec(0.8, 0, 0));
      const body = addDynamic(scene, cube(0.2), vec(), { linearVelocity: vec(speed, 0, 0) });
      // A ray looks at no bounds in a tree of one shape.
      addDynamic(scene, cube(), vec(-9, 0, 0));
      run(scene, Math.ceil(0.22 / speed / DT), () => {
        const front = body.getPosition().x + 0.1;
        expect(scene.raycast(vec(front - 0.001, 1, 0), vec(0, -1, 0))?.shape).toBe(body.shapes[0]);
      });
      expectNear(body.getPosition().x, 0.2, 1e-3);
    },
  );

  test("feels gravity times its gravityScale", () => {
    const scene = makeScene({ gravity: vec(2, 0, 0) });
    const ball = addDynamic(scene, sphere(), vec(), { gravityScale: -1.5 });
    run(scene, 60);
    expectNear(ball.getLinearVelocity(), vec(-3, 0, 0), 1e-3);
  });

  test("slows as exp(-damping t)", () => {
    const scene = makeScene(WEIGHTLESS);
    const desc = {
      linearVelocity: vec(8),
      angularVelocity: vec(0, 6),
      linearDamping: 0.5,
      angularDamping: 2,
    };
    const ball = addDynamic(scene, sphere(), vec(), desc);
    run(scene, 60);
    expectNear(ball.getLinearVelocity().x, 8 * Math.exp(-0.5), 5e-3);
    expectNear(ball.getAngularVelocity().y, 6 * Math.exp(-2), 5e-3);
  });

  test("feels a force and a torque for one step", () => {
    const scene = makeScene({ ...WEIGHTLESS, sleep: false });
    const ball = addDynamic(scene, sphere(1), vec(), { mass: 5 });
    ball.applyForce(vec(100));
    ball.applyForce(vec(200));
    ball.applyTorque(vec(0, 0, 120));
    run(scene, 3);
    expectNear(ball.getLinearVelocity(), vec((300 / 5) * DT), 1e-5);
    expectNear(ball.getAngularVelocity(), vec(0, 0, (120 / 2) * DT), 1e-5);
  });

  test("takes an off-centre impulse as motion and spin", () => {
    const scene = makeScene(WEIGHTLESS);
    const ball = addDynamic(scene, sphere(1), vec(10, 0, 0), { mass: 5 });
    ball.applyImpulse(vec(0, 10, 0), vec(11, 0, 0));
    expectNear(ball.getLinearVelocity(), vec(0, 2, 0), 1e-5);
    expectNear(ball.getAngularVelocity(), vec(0, 0, 5), 1e-5);
    expectNear(ball.getPointVelocity(vec(11, 0, 0)), vec(0, 7, 0), 1e-4);
    ball.applyAngularImpulse(vec(0, 0, -10));
    expectNear(ball.getAngularVelocity(), vec(), 1e-5);
  });

  test("turns about its centre of mass, not its origin", () => {
    const scene = makeScene(WEIGHTLESS);
    const body = addDynamic(scene, sphere(0.5, { position: X }), vec(), {
      angularVelocity: vec(0, 0, Math.PI),
    });
    run(scene, 60);
    expectNear(body.getPosition(), vec(2, 0, 0), 5e-3);
  });

  test("keeps its angular momentum while it tumbles", () => {
    const scene = makeScene(WEIGHTLESS);
    const body = addDynamic(scene, box(1, 2, 3), vec(), { angularVelocity: vec(0.3, 2, 0.2) });
    const momentum = () => {
      const [rotation, inertia] = [body.getRotation(), body.getInertia()];
      const spin = rotate({ ...scale(rotation, -1), w: rotation.w }, body.getAngularVelocity());
      return rotate(rotation, vec(spin.x * inertia.x, spin.y * inertia.y, spin.z * inertia.z));
    };
    const before = momentum();
    run(scene, 240);
    expectNear(momentum(), before, 0.03 * length(before));
  });

  test("is capped at 400 m/s and at its maxAngularSpeed", () => {
    const scene = makeScene(WEIGHTLESS);
    const ball = addDynamic(scene, sphere(), vec(), { mass: 1, maxAngularSpeed: 3 });
    ball.applyImpulse(vec(5000));
    ball.applyAngularImpulse(vec(0, 50));
    run(scene, 1);
    expectNear(ball.getLinearVelocity().x, 400, 0.01);
    expectNear(ball.getAngularVelocity().y, 3, 1e-3);
  });

  test("moves and turns only about unlocked axes", () => {
    const scene = makeScene({ gravity: vec(1, 1, 1) });
    const locks = { lockPosition: { x: true, z: true }, lockRotation: { x: true, y: true } };
    const body = addDynamic(scene, box(1, 2, 3), vec(), {
      ...locks,
      mass: 1,
      rotation: turn(vec(1, 1, 0), 0.7),
    });
    body.applyImpulse(vec(3, 0, 3), vec(0.3, 1, 0.2));
    run(scene, 30);
    const [position, spin] = [body.getPosition(), body.getAngularVelocity()];
    expectNear(vec(position.x, 0, position.z), vec(), 1e-6);
    expectNear(position.y, 0.125, 0.01);
    expectNear(vec(spin.x, spin.y, 0), vec(), 1e-6);
    expect(Math.abs(spin.z)).toBeGreaterThan(0.5);
  });
});

describe("mass", () => {
  test.each([
    ["sphere", sphere(0.5, { density: 3 }), Math.PI / 2, vec(0.1, 0.1, 0.1)],
    ["box", box(1, 2, 3, { density: 2 }), 12, vec(13 / 12, 10 / 12, 5 / 12)],
    // A cylinder of mass 2π and two half balls of 4π/3 in all.
    ["capsule", capsule(1, 2, { density: 1 }), (10 * Math.PI) / 3, vec(1.21, 0.46, 1.21)],
  ])("of a %s is that of the solid", (_, shape, mass, inertiaPerMass) => {
    const body = addDynamic(makeScene(), shape);
    expectNear(body.mass, mass, 1e-5 * mass);
    expectNear(body.getInertia(), scale(inertiaPerMass, mass), 1e-4 * mass);
  });

  test("of a compound follows the parallel axis theorem, and leaves triggers out", () => {
    const shapes = [
      cube(1, { density: 1 }),
      cube(1, { density: 3, position: vec(4) }),
      cube(5, { isTrigger: true, position: Y }),
    ];
    const body = makeScene().addCollider({ type: "dynamic", shapes });
    expectNear(body.mass, 4, 1e-5);
    expectNear(body.getCenterOfMass(), vec(3), 1e-5);
    expectNear(body.getInertia(), vec(4 / 6, 4 / 6 + 12, 4 / 6 + 12), 1e-4);
  });

  test("set by hand scales the inertia, holds through resizing, and can be reset", () => {
    const body = addDynamic(makeScene(), sphere(1, { density: 3 }), vec(), { mass: 10 });
    expectNear(body.getInertia().x, 4, 1e-5);
    body.shapes[0].radius = 2;
    expectNear(body.mass, 10, 1e-5);
    expectNear(body.getInertia().x, 16, 1e-4);
    body.resetMass();
    expectNear(body.mass, 32 * Math.PI, 1e-3);
  });

  test("has inertia and a centre by hand, where a zero moment locks its axis", () => {
    const body = addDynamic(makeScene(WEIGHTLESS), sphere(1), vec(), {
      mass: 5,
      inertia: vec(4, 0, 8),
      centerOfMass: Y,
    });
    body.applyAngularImpulse(vec(8, 8, 8));
    expectNear(body.getAngularVelocity(), vec(2, 0, 1), 1e-5);
    expectNear(body.getCenterOfMass(), Y, 0);
    body.setInertia(null);
    body.setCenterOfMass(null);
    expectNear(body.getInertia(), vec(2, 2, 2), 1e-5);
    expectNear(body.getCenterOfMass(), vec(), 1e-6);
  });
});

describe("a collision", () => {
  test.each([0.3, 0.6, 0.9])("with restitution %f bounces to e² of the height", (restitution) => {
    const scene = makeScene();
    addGround(scene, { restitution });
    const ball = addDynamic(scene, sphere(0.5, { restitution }), vec(0, 5.5, 0));
    let [bounced, peak] = [false, 0];
    run(scene, 130, () => {
      bounced ||= ball.getLinearVelocity().y > 0;
      if (bounced) peak = Math.max(peak, ball.getPosition().y - 0.5);
    });
    expectNear(peak, 5 * restitution ** 2, 0.04 * 5 * restitution ** 2 + 0.02);
  });

  test.each([
    ["sphere", sphere()],
    ["box", cube()],
    ["capsule", capsule(0.4, 0.6)],
  ])("of a %s and a box conserves momentum", (_, shape) => {
    const scene = makeScene(WEIGHTLESS);
    const first = addDynamic(scene, shape, vec(-2, 0.3, 0.1), { mass: 2, linearVelocity: vec(6) });
    const second = addDynamic(scene, cube(), vec(), {
      mass: 5,
      linearVelocity: vec(-1),
      rotation: turn(Z, 0.3),
    });
    run(scene, 60);
    expect(second.getLinearVelocity().x).toBeGreaterThan(0);
    expectNear(add(scale(first.getLinearVelocity(), 2), scale(second.getLinearVelocity(), 5)), vec(7), 1e-3);
  });

  test("of equal elastic balls swaps their speeds", () => {
    const scene = makeScene(WEIGHTLESS);
    const first = addDynamic(scene, sphere(0.5, { restitution: 1 }), vec(-2), { linearVelocity: vec(4) });
    const second = addDynamic(scene, sphere(0.5, { restitution: 1 }));
    run(scene, 40);
    expectNear(first.getLinearVelocity(), vec(), 0.02);
    expectNear(second.getLinearVelocity(), vec(4), 0.02);
  });

  test("loses no speed in 20 elastic bounces between two walls", () => {
    const scene = makeScene(WEIGHTLESS);
    const elastic = { friction: 0, restitution: 1 };
    for (const x of [-2, 2]) addStatic(scene, box(1, 10, 10, elastic), vec(x));
    const ball = addDynamic(scene, sphere(0.5, elastic), vec(), { linearVelocity: vec(5) });
    let [bounces, heading] = [0, 1];
    for (let step = 0; step < 1000 && bounces < 20; step++) {
      scene.update(DT);
      if (ball.getLinearVelocity().x * heading < 0) [bounces, heading] = [bounces + 1, -heading];
    }
    expect(bounces).toBe(20);
    expectNear(length(ball.getLinearVelocity()), 5, 0.05);
  });

  test("parts overlapping bodies no faster than maxDepenetrationSpeed", () => {
    const scene = makeScene(WEIGHTLESS);
    addStatic(scene, cube(2));
    const body = addDynamic(scene, cube(), vec(0, 0.9, 0), { maxDepenetrationSpeed: 0.5 });
    let last = 0.9;
    run(scene, 120, () => {
      expect(body.getPosition().y - last).toBeLessThan(0.51 * DT);
      last = body.getPosition().y;
    });
    expect(last).toBeGreaterThan(1.495);
    expect(length(body.getLinearVelocity())).toBeLessThan(0.25);
  });
});

describe("friction", () => {
  /** A level floor under gravity that is tilted by `angle`, which is a slope. */
  function slope(angle, material) {
    const scene = makeScene({ gravity: vec(G * Math.sin(angle), -G * Math.cos(angle), 0), sleep: false });
    addGround(scene, material);
    return scene;
  }

  test.each([0.2, 0.5, 0.8])("of %f holds a box below the Coulomb angle and not above it", (friction) => {
    const speedAt = (angle) => {
      const scene = slope(angle, { friction });
      const body = addDynamic(scene, box(2, 0.5, 2, { friction }), vec(0, 0.25, 0));
      run(scene, 120);
      return body.getLinearVelocity().x;
    };
    const steep = Math.atan(friction) + 0.03;
    expectNear(speedAt(Math.atan(friction) - 0.03), 0, 2e-3);
    const predicted = 2 * G * (Math.sin(steep) - friction * Math.cos(steep));
    expectNear(speedAt(steep), predicted, 0.1 * predicted);
  });

  test("rolls a ball down a slope at 5/7 g sin θ", () => {
    const scene = slope(0.3, {});
    const ball = addDynamic(scene, sphere(), vec(0, 0.5, 0));
    run(scene, 120);
    const speed = (5 / 7) * G * Math.sin(0.3) * 2;
    expectNear(ball.getLinearVelocity().x, speed, 0.01 * speed);
    expectNear(ball.getAngularVelocity().z, -speed / 0.5, 0.04 * speed);
  });

  test("is static until the box slips, and dynamic from then on", () => {
    const material = { friction: 0.2, staticFriction: 0.7 };
    const scene = slope(0.45, material);
    const body = addDynamic(scene, box(2, 0.5, 2, material), vec(0, 0.25, 0));
    run(scene, 60);
    expectNear(body.getPosition().x, 0, 0.01);
    body.setLinearVelocity(X);
    run(scene, 60);
    expectNear(body.getLinearVelocity().x, 1 + G * (Math.sin(0.45) - 0.2 * Math.cos(0.45)), 0.1);
  });

  test.each([
    ["average", "average", 0.5],
    ["min", "average", 0.2],
    ["min", "multiply", 0.16],
    ["max", "multiply", 0.8],
  ])("combines by %s and %s to %f", (floorMode, boxMode, friction) => {
    const scene = slope(0, { friction: 0.2, frictionCombine: floorMode });
    const shape = box(2, 0.5, 2, { friction: 0.8, frictionCombine: boxMode });
    const body = addDynamic(scene, shape, vec(0, 0.25, 0), { linearVelocity: vec(10) });
    run(scene, 30);
    expectNear(body.getLinearVelocity().x, 10 - friction * G * 0.5, 0.08);
  });
});

describe("a stack with sleep off", () => {
  function drift(positions, steps) {
    const scene = makeScene({ sleep: false });
    addGround(scene);
    const bodies = positions.map((position) => addDynamic(scene, cube(), position));
    run(scene, steps);
    const moves = bodies.map((body, index) => add(body.getPosition(), scale(positions[index], -1)));
    return {
      sideways: Math.max(...moves.map((move) => distance(move, vec(0, move.y, 0)))),
      down: Math.max(...moves.map((move) => Math.abs(move.y))),
    };
  }
  const tower = (count) => Array.from({ length: count }, (_, level) => vec(0, 0.5 + level, 0));

  test("of 10 boxes stands for 20 s", () => {
    const { sideways, down } = drift(tower(10), 1200);
    expect(sideways).toBeLessThan(0.02);
    expect(down).toBeLessThan(0.05);
  });

  test("of 3 boxes creeps under 5 mm in a minute", () => {
    expect(drift(tower(3), 3600).sideways).toBeLessThan(0.005);
  });

  test("in a pyramid stands for 20 s", () => {
    const positions = tower(12).flatMap(({ y }, level) =>
      Array.from({ length: 12 - level }, (_, index) => vec(index + level / 2, y, 0)),
    );
    const { sideways, down } = drift(positions, 1200);
    expect(sideways).toBeLessThan(0.03);
    expect(down).toBeLessThan(0.05);
  });
});
