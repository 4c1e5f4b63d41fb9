import { describe, expect, test } from "vitest";
import { seededRandom } from "./random.js";
import {
  add,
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
  length,
  recordEvents,
  rotate,
  run,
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

/** A level bar of 3 kg and 2 m, hinged to the world at its end. Its weight's torque there is 3 g. */
function hingedBar(scene, desc = {}) {
  const bar = addDynamic(scene, box(2, 0.1, 0.1), X, { mass: 3 });
  return { bar, hinge: scene.addJoint({ type: "hinge", a: bar, anchor: vec(), axis: Z, ...desc }) };
}

/** A wheel with a moment of 2 kg m², hinged to the world at its centre. */
function hingedWheel(scene, desc = {}) {
  const wheel = addDynamic(scene, sphere(1), vec(), { mass: 5 });
  return { wheel, hinge: scene.addJoint({ type: "hinge", a: wheel, anchor: vec(), axis: Z, ...desc }) };
}

/** The mean time between the moments at which `read` rises through zero. */
function period(scene, read, steps) {
  const crossings = [];
  let last = read();
  run(scene, steps, (step) => {
    const now = read();
    if (last < 0 && now >= 0) crossings.push((step + last / (last - now)) * DT);
    last = now;
  });
  return (crossings.at(-1) - crossings[0]) / (crossings.length - 1);
}

test.each(["ball", "hinge", "spring"])("a pendulum on a %s joint has the period 2π √(L/g)", (type) => {
  const scene = makeScene({ sleep: false });
  const position = vec(2 * Math.sin(0.1), -2 * Math.cos(0.1), 0);
  const bob = addDynamic(scene, sphere(0.05), position);
  const ends = type === "spring" ? { anchor: position, anchorB: vec() } : { anchor: vec(), axis: Z };
  scene.addJoint({ type, a: bob, ...ends });
  expectNear(
    period(scene, () => bob.getPosition().x, 900),
    2 * Math.PI * Math.sqrt(2 / G),
    0.01,
  );
  expectNear(length(bob.getPosition()), 2, 2e-3);
});

describe("a spring", () => {
  function hang(desc) {
    const scene = makeScene({ sleep: false });
    const weight = addDynamic(scene, sphere(0.1), vec(0, -1, 0), { mass: 2 });
    return {
      scene,
      weight,
      spring: scene.addJoint({ type: "spring", a: weight, anchor: vec(0, -1, 0), anchorB: vec(), ...desc }),
    };
  }

  test("stretches by m g / k", () => {
    const { scene, spring } = hang({ stiffness: 100, damping: 15 });
    run(scene, 300);
    expectNear(spring.distance, 1 + (2 * G) / 100, 2e-3);
    expectNear(spring.getForce(), vec(0, 2 * G, 0), 0.1);
  });

  test("swings with the period 2π √(m/k)", () => {
    const { scene, weight } = hang({ stiffness: 50 });
    const offset = () => weight.getPosition().y + 1 + (2 * G) / 50;
    expectNear(period(scene, offset, 400), 2 * Math.PI * Math.sqrt(2 / 50), 0.01);
  });

  test("with only a maxDistance is a rope: slack, then rigid", () => {
    const { scene, weight, spring } = hang({ maxDistance: 3 });
    run(scene, 20);
    expectNear(weight.getLinearVelocity().y, -G / 3, 1e-3);
    run(scene, 100);
    expectNear(spring.distance, 3, 5e-3);
    spring.maxDistance = 2;
    run(scene, 180);
    expectNear(spring.distance, 2, 5e-3);
  });
});

describe("a hinge", () => {
  test("rests at the limit that its desc gives", () => {
    const scene = makeScene();
    const { bar, hinge } = hingedBar(scene, { limits: { min: -0.5, max: 0.5 } });
    run(scene, 180);
    expectNear(hinge.angle, -0.5, 0.02);
    expectNear(bar.getPosition(), vec(Math.cos(0.5), -Math.sin(0.5), 0), 0.02);
  });

  test("sinks into a soft limit by torque over stiffness", () => {
    const scene = makeScene({ sleep: false });
    const { hinge } = hingedBar(scene, { limits: { min: 0, max: 0, stiffness: 300, damping: 40 } });
    run(scene, 300);
    expectNear(hinge.angle, (-3 * G * Math.cos(hinge.angle)) / 300, 2e-3);
  });

  test("turns to a limit of 1.5π with no jump at π", () => {
    const scene = makeScene(WEIGHTLESS);
    const limits = { min: -1.5 * Math.PI, max: 1.5 * Math.PI };
    const { wheel, hinge } = hingedWheel(scene, { limits, motor: { velocity: 2, maxTorque: 1000 } });
    run(scene, 240, (step) => expectNear(hinge.angle, Math.min(2 * (step + 1) * DT, 1.5 * Math.PI), 0.03));
    expectNear(rotate(wheel.getRotation(), X), vec(0, -1, 0), 0.02);
    expectNear(hinge.speed, 0, 0.01);
  });

  test.each([10, 1e5, Infinity])("holds its limit against a motor of %d N m", (maxTorque) => {
    const scene = makeScene(WEIGHTLESS);
    const { hinge } = hingedWheel(scene, { limits: { min: -1, max: 0.5 } });
    for (const [velocity, limit] of [
      [20, 0.5],
      [-20, -1],
    ]) {
      hinge.setMotor({ velocity, maxTorque });
      run(scene, 90, () => expectNear(hinge.angle, -0.25, 0.755));
      expectNear(hinge.angle, limit, 0.005);
    }
  });

  test("has a motor that accelerates at maxTorque over inertia", () => {
    const scene = makeScene(WEIGHTLESS);
    const { hinge } = hingedWheel(scene, { motor: { velocity: 5, maxTorque: 4 } });
    run(scene, 60);
    expectNear(hinge.speed, 2, 0.01);
    expectNear(hinge.getTorque(), vec(0, 0, 4), 0.02);
    run(scene, 120);
    expectNear(hinge.speed, 5, 0.01);
  });

  test.each([
    [1.05, true],
    [0.95, false],
  ])("with a motor of %f times a bar's torque holds it: %s", (share, holds) => {
    const scene = makeScene({ sleep: false });
    const { hinge } = hingedBar(scene, { motor: { velocity: 0, maxTorque: share * 3 * G } });
    run(scene, 60);
    expect(hinge.angle > -0.02).toBe(holds);
  });

  test("with a freeSpin motor is never braked", () => {
    const scene = makeScene(WEIGHTLESS);
    const { wheel, hinge } = hingedWheel(scene, {
      motor: { velocity: 2, maxTorque: Infinity, freeSpin: true },
    });
    run(scene, 5);
    expectNear(hinge.speed, 2, 1e-3);
    wheel.setAngularVelocity(vec(0, 0, 6));
    run(scene, 30);
    expectNear(hinge.speed, 6, 1e-3);
  });

  test("drives a's spin less gearRatio times b's", () => {
    const scene = makeScene(WEIGHTLESS);
    const base = addKinematic(scene, sphere(), vec(), { angularVelocity: Z });
    const { wheel } = hingedWheel(scene, {
      b: base,
      motor: { velocity: 2, maxTorque: Infinity, gearRatio: 3 },
    });
    run(scene, 30);
    expectNear(wheel.getAngularVelocity(), vec(0, 0, 5), 0.01);
  });

  test("wakes its body when its motor, limits or axis change", () => {
    const scene = makeScene(WEIGHTLESS);
    const { wheel, hinge } = hingedWheel(scene);
    run(scene, 60);
    expect(wheel.sleeping).toBe(true);
    hinge.setAxis(vec(0, 2, 0));
    hinge.setMotor({ velocity: -1, maxTorque: Infinity });
    hinge.setLimits({ min: -0.7, max: 0 });
    run(scene, 20);
    expectNear(wheel.getAngularVelocity(), vec(0, -1, 0), 0.01);
    run(scene, 60);
    expectNear(hinge.angle, -0.7, 0.01);
    expectNear(hinge.getAxis(), Y, 1e-3);
  });
});

describe("breaking", () => {
  test.each([
    ["fixed", "breakForce", 3 * G],
    ["fixed", "breakTorque", 3 * G],
    ["ball", "breakForce", 3 * G],
  ])("a %s joint goes by its %s", (type, limit, load) => {
    const breaks = (share) => {
      const scene = makeScene({ sleep: false });
      const body = addDynamic(scene, cube(0.5), type === "ball" ? vec(0, -1, 0) : X, { mass: 3 });
      const joint = scene.addJoint({ type, a: body, anchor: vec() });
      const heard = [];
      scene.on("jointBreak", (broken) => heard.push(broken));
      run(scene, 60);
      joint[limit] = share * load;
      run(scene, 60);
      expect(heard).toEqual(joint.broken ? [joint] : []);
      expect(body.getPosition().y < -3).toBe(joint.broken);
      return joint.broken;
    };
    expect([breaks(1.03), breaks(0.97)]).toEqual([false, true]);
  });

  test("a joint lets its sides collide again", () => {
    const scene = makeScene();
    const ground = addGround(scene);
    const body = addDynamic(scene, cube(), vec(0, 2, 0));
    scene.addJoint({ type: "fixed", a: body, b: ground, anchor: vec(0, 2, 0), breakForce: 1 });
    run(scene, 120);
    expectNear(body.getPosition().y, 0.5, 0.01);
  });
});

describe("a joint", () => {
  test("reports the load that it carries", () => {
    const scene = makeScene({ sleep: false });
    const joint = scene.addJoint({
      type: "fixed",
      a: addDynamic(scene, cube(), vec(2), { mass: 3 }),
      anchor: vec(),
    });
    run(scene, 120);
    expectNear(joint.getForce(), vec(0, 3 * G, 0), 0.2);
    expectNear(joint.getTorque(), vec(0, 0, 6 * G), 0.4);
  });

  test("keeps its sides from colliding, until collideConnected is set", () => {
    const scene = makeScene(WEIGHTLESS);
    const [a, b] = [0, 0.5].map((x) => addDynamic(scene, sphere(), vec(x)));
    const joint = scene.addJoint({ type: "spring", a, b, anchor: vec(), anchorB: vec(0.5), maxDistance: 5 });
    const events = recordEvents(scene);
    run(scene, 60);
    expect(events.length).toBe(0);
    joint.collideConnected = true;
    run(scene, 60);
    expect(joint.distance).toBeGreaterThan(0.98);
  });

  test.each([1, 2, 3])("forbids the contact of its own sides only, among many joints (seed %i)", (seed) => {
    const random = seededRandom(seed);
    const scene = makeScene({ ...WEIGHTLESS, sleep: false });
    // All overlap, and none can move.
    const still = { lockPosition: true, lockRotation: true };
    const balls = Array.from({ length: 12 }, (_, index) =>
      addDynamic(scene, sphere(), vec(index / 16), still),
    );
    const keyOf = (a, b) => [balls.indexOf(a), balls.indexOf(b)].sort().join();
    const pairs = balls.flatMap((a, index) => balls.slice(0, index).map((b) => [a, b]));
    const touching = new Set();
    scene.on("contactEnter", (a, b) => touching.add(keyOf(a.collider, b.collider)));
    scene.on("contactExit", (a, b) => touching.delete(keyOf(a.collider, b.collider)));
    const joints = [];
    for (let round = 0; round < 150; round++) {
      if (round < 100 && random.chance(0.85)) {
        const [a, b] = random.pick(pairs);
        const ends = { anchor: a.getPosition(), anchorB: b.getPosition() };
        const collideConnected = random.chance(0.2);
        joints.push(scene.addJoint({ type: "spring", a, b, ...ends, maxDistance: 5, collideConnected }));
      } else {
        joints.splice(Math.floor(random.range(0, joints.length)), 1)[0]?.destroy();
      }
      run(scene, 1);
      const forbidden = new Set(
        joints.filter((joint) => !joint.collideConnected).map(({ a, b }) => keyOf(a, b)),
      );
      const allowed = pairs.map((pair) => keyOf(...pair)).filter((key) => !forbidden.has(key));
      expect([...touching].sort()).toEqual(allowed.sort());
    }
  });

  test("weighs a side by its mass scale", () => {
    const scene = makeScene(WEIGHTLESS);
    const a = addDynamic(scene, sphere(0.1), vec(), { mass: 1, linearVelocity: vec(4) });
    const b = addDynamic(scene, sphere(0.1), X, { mass: 1 });
    scene.addJoint({ type: "ball", a, b, anchor: vec(0.5), massScaleA: 3 });
    run(scene, 30);
    expectNear(b.getLinearVelocity(), vec(3), 0.01);
  });

  test("weighs a side by its inertia scale", () => {
    const scene = makeScene(WEIGHTLESS);
    const a = addDynamic(scene, sphere(), vec(), { angularVelocity: vec(4) });
    const b = addDynamic(scene, sphere(), vec(2));
    scene.addJoint({ type: "fixed", a, b, anchor: X, inertiaScaleB: 3 });
    run(scene, 30);
    expectNear(b.getAngularVelocity(), X, 0.01);
  });

  test("pulls its frames together when one is set by hand", () => {
    const scene = makeScene(WEIGHTLESS);
    const body = addDynamic(scene, cube());
    const joint = scene.addJoint({ type: "fixed", a: body, anchor: vec() });
    joint.setFrameA({ position: X });
    joint.setFrameB({ position: vec(0, 2, 0), rotation: turn(Z, Math.PI / 2) });
    run(scene, 180);
    expectNear(body.getPosition(), vec(0, 1, 0), 0.01);
    expectNear(joint.getAnchor(), vec(0, 2, 0), 0.01);
    expectNear(joint.getFrameA().position, X, 0);
  });

  test("links its sides' sleep, and wakes one when the other goes", () => {
    const scene = makeScene();
    const [upper, lower] = [-1, -2].map((y) => addDynamic(scene, sphere(0.2), vec(0, y, 0)));
    scene.addJoint({ type: "ball", a: upper, anchor: vec() });
    const link = scene.addJoint({ type: "ball", a: upper, b: lower, anchor: vec(0, -1.5, 0) });
    run(scene, 120);
    expect([upper.sleeping, lower.sleeping]).toEqual([true, true]);
    upper.wake();
    expect(lower.sleeping).toBe(false);
    run(scene, 120);
    upper.destroy();
    expect(link.destroyed).toBe(true);
    run(scene, 60);
    expect(lower.getPosition().y).toBeLessThan(-6);
  });

  test("follows a kinematic side that starts to move while it sleeps", () => {
    const scene = makeScene(WEIGHTLESS);
    const handle = addKinematic(scene, sphere(0.1));
    const body = addDynamic(scene, sphere(0.1), X);
    scene.addJoint({ type: "fixed", a: body, b: handle, anchor: vec() });
    run(scene, 90);
    expect(body.sleeping).toBe(true);
    handle.setLinearVelocity(X);
    run(scene, 60);
    expectNear(body.getPosition(), vec(2), 0.01);
  });
});

/** What makes a joint of each type bend about z. */
const bending = (type) => (type === "generic" ? { type, axes: { turnZ: "free" } } : { type, axis: Z });

test.each(["ball", "hinge", "generic"])("a chain of 20 %s joints holds an end 10 times heavier", (type) => {
  const scene = makeScene({ sleep: false });
  const links = [];
  for (let index = 0; index < 20; index++) {
    links.push(
      addDynamic(scene, box(0.5, 0.1, 0.1), vec(0.5 * index + 0.25), { mass: index === 19 ? 10 : 1 }),
    );
    scene.addJoint({ ...bending(type), a: links[index], b: links[index - 1], anchor: vec(0.5 * index) });
  }
  const end = (link, side) =>
    link ? add(link.getPosition(), rotate(link.getRotation(), vec(0.25 * side))) : vec();
  let [widestGap, lowest] = [0, 0];
  run(scene, 600, () => {
    widestGap = Math.max(
      widestGap,
      ...links.map((link, index) => distance(end(link, -1), end(links[index - 1], 1))),
    );
    lowest = Math.min(lowest, links[19].getPosition().y);
  });
  expect(widestGap).toBeLessThan(0.05);
  expect(lowest).toBeLessThan(-9.5);
});

describe("under great tension", () => {
  function chain(scene, length, type, shape, endMass) {
    const links = [];
    for (let index = 0; index < length; index++) {
      links.push(
        addDynamic(scene, shape, vec(0.5 * index + 0.25), { mass: index === length - 1 ? endMass : 1 }),
      );
      scene.addJoint({ ...bending(type), a: links[index], b: links[index - 1], anchor: vec(0.5 * index) });
    }
    return links;
  }

  test.each([
    ["small beads", "ball", sphere(0.03), 1],
    ["small beads", "generic", sphere(0.03), 1],
    ["links with an end 1,000 times heavier", "ball", box(0.5, 0.1, 0.1), 1000],
    ["links with an end 1,000 times heavier", "generic", box(0.5, 0.1, 0.1), 1000],
  ])(
    "a swinging chain of %s on %s joints gains no energy, and reaches the other side",
    (_, type, shape, endMass) => {
      const scene = makeScene({ sleep: false });
      const links = chain(scene, 20, type, shape, endMass);
      const energy = (link) =>
        link.mass * (G * link.getPosition().y + length(link.getLinearVelocity()) ** 2 / 2);
      let leftmost = 0;
      run(scene, 600, () => {
        // It starts level and at rest, with none. The margin is what a rise of 10 cm takes.
        expect(links.reduce((sum, link) => sum + energy(link), 0)).toBeLessThan((19 + endMass) * G * 0.1);
        leftmost = Math.min(leftmost, links[19].getPosition().x);
      });
      expect(leftmost).toBeLessThan(-5);
    },
  );

  test.each(["ball", "hinge", "fixed", "generic"])(
    "a chain of %s joints that is stretched by half stays still",
    (type) => {
      const scene = makeScene({ sleep: false });
      const links = chain(scene, 8, type, box(0.5, 0.1, 0.1), 1);
      const handle = addKinematic(scene, sphere(0.01), vec(4));
      scene.addJoint({ type: "ball", a: links[7], b: handle, anchor: vec(4) });
      run(scene, 400, (step) => handle.moveTo(vec(4 + Math.min(step / 100, 2))));
      for (const link of links) expect(length(link.getLinearVelocity())).toBeLessThan(0.5);
    },
  );
});

test.each([
  ["box", box(0.02, 40, 40)],
  ["mesh", { type: "mesh", positions: [0, -40, -40, 0, -40, 40, 0, 40, 0] }],
])("two joined beads do not pass through a thin %s, at any speed or angle", (_, wall) => {
  const { range } = seededRandom(3);
  for (let trial = 0; trial < 100; trial++) {
    const scene = makeScene({ gravity: vec() });
    addStatic(scene, wall, vec());
    const [x, linearVelocity] = [range(-0.5, -0.1), vec(range(2, 40), range(-30, 30), 0)];
    const [a, b] = [-0.1, 0.1].map((z) => addDynamic(scene, sphere(0.04), vec(x, 0, z), { linearVelocity }));
    scene.addJoint({ type: "ball", a, b, anchor: vec(x) });
    run(scene, 25);
    expect(Math.max(a.getPosition().x, b.getPosition().x), `trial ${trial}`).toBeLessThan(0);
    scene.destroy();
  }
});

test("a ragdoll falls down voxel stairs and sleeps", () => {
  const scene = makeScene();
  const stairs = addGrid(scene, { voxelSize: 0.25, friction: 0.3 });
  stairs.fill(vec(-80, -2, -80), vec(120, 0, 80), 1);
  for (let step = 0; step < 12; step++) stairs.fill(vec(-8, 0, -12), vec(12 - step, step + 1, 12), 1);
  const at = (y, z) => vec(0.3, 3.1 + y, z);
  const part = (shape, y, z) =>
    addDynamic(scene, shape, at(y, z), { linearVelocity: vec(2), angularDamping: 0.5 });
  const torso = part(box(0.22, 0.6, 0.36), 1.2, 0);
  const head = part(sphere(0.12), 1.65, 0);
  const joints = [
    scene.addJoint({
      type: "hinge",
      a: head,
      b: torso,
      anchor: at(1.5, 0),
      axis: Z,
      limits: { min: -0.6, max: 0.6 },
    }),
  ];
  const parts = [torso, head];
  for (const [top, z] of [
    [0.9, 0.1],
    [0.9, -0.1],
    [1.5, 0.27],
    [1.5, -0.27],
  ]) {
    const [upper, lower] = [0.22, 0.66].map((drop) => part(capsule(0.07, 0.28), top - drop, z));
    joints.push(scene.addJoint({ type: "ball", a: upper, b: torso, anchor: at(top, z) }));
    joints.push(
      scene.addJoint({
        type: "hinge",
        a: lower,
        b: upper,
        anchor: at(top - 0.44, z),
        axis: Z,
        limits: { min: -2, max: 0 },
      }),
    );
    parts.push(upper, lower);
  }
  run(scene, 900);
  expect(parts.filter((body) => !body.sleeping).length).toBe(0);
  expect(torso.getPosition().y).toBeLessThan(1.5);
  for (const body of parts) expect(body.getPosition().y).toBeGreaterThan(0.06);
  for (const joint of joints) {
    const onB = add(joint.b.getPosition(), rotate(joint.b.getRotation(), joint.getFrameB().position));
    expectNear(joint.getAnchor(), onB, 0.01);
  }
});
