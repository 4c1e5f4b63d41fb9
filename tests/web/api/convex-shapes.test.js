// Hulls, cylinders and cones, against what physics and geometry predict.
import { createPhysics } from "scree-physics";
import { describe, expect, test } from "vitest";
import {
  add,
  addDynamic,
  addGrid,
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
  recordEvents,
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

const cylinder = (radius = 0.3, height = 0.8, rest = {}) => ({ type: "cylinder", radius, height, ...rest });
const cone = (radius = 0.4, height = 0.8, rest = {}) => ({ type: "cone", radius, height, ...rest });
const hull = (points, rest = {}) => ({ type: "hull", points, ...rest });
const flatten = (points) => points.flatMap(({ x, y, z }) => [x, y, z]);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const TETRAHEDRON = [0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1];
const CUBE = flatten(times(8, (i) => vec((i & 1) - 0.5, ((i >> 1) & 1) - 0.5, (i >> 2) - 0.5)));
/** Spread evenly over the unit sphere. */
const ball = (count) =>
  flatten(
    times(count, (i) => {
      const y = 1 - (2 * i + 1) / count;
      return add(vec(0, y), rotate(turn(Y, 2.39996 * i), vec(Math.sqrt(1 - y * y))));
    }),
  );
const ROCK = hull(ball(20), { scale: vec(0.5, 0.3, 0.4) });
const NEW_SHAPES = { cylinder: cylinder(), cone: cone(), hull: ROCK };
const DOWN = vec(0, -1);
/** Lays a shape's y axis along z. */
const ON_SIDE = turn(X, Math.PI / 2);

describe("mass", () => {
  test("of a cylinder and of a cone are the textbook's", () => {
    const scene = makeScene();
    const barrel = addDynamic(scene, cylinder(0.5, 2));
    const mass = 1000 * Math.PI * 0.25 * 2;
    expectNear(barrel.mass, mass, 0.01);
    expectNear(barrel.getInertia(), scale(vec(0.75 + 4, 1.5, 0.75 + 4), mass / 12), 0.01);
    const funnel = addDynamic(scene, cone(0.5, 2));
    const across = 0.15 * 0.25 + (3 / 80) * 4;
    expectNear(funnel.mass, mass / 3, 0.01);
    expectNear(funnel.getCenterOfMass(), vec(0, -0.5), 1e-6);
    expectNear(funnel.getInertia(), scale(vec(across, 0.3 * 0.25, across), mass / 3), 0.01);
  });

  test("of 9 by 9 rounded points on each face of a turned cube is that of the cube", () => {
    const rotation = turn(vec(1, 2, 3), 0.7);
    const grid = times(9 ** 3, (i) =>
      vec((i % 9) / 4 - 1, (Math.floor(i / 9) % 9) / 4 - 1, Math.floor(i / 81) / 4 - 1),
    );
    const skin = grid.filter(({ x, y, z }) => Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) === 1);
    const shared = makeScene.physics.createHull(
      Float32Array.from(flatten(skin.map((point) => rotate(rotation, point)))),
    );
    const body = addDynamic(makeScene(), { type: "hull", hull: shared });
    expectNear(body.mass, 8000, 0.1);
    expectNear(body.getInertia(), scale(vec(1, 1, 1), 16000 / 3), 0.1);
    expect(shared.getTriangles().positions).toHaveLength(3 * 8);
  });

  test("of a mirrored tetrahedron is off its origin, with the products of inertia", () => {
    const scene = makeScene(WEIGHTLESS);
    const body = addDynamic(scene, hull(TETRAHEDRON, { scale: vec(-1, 1, 1) }));
    expectNear(body.mass, 1000 / 3, 1e-3);
    expectNear(body.getCenterOfMass(), vec(-0.5, 0.25, 0.25), 1e-6);
    // With legs a, b and c, the covariance is 3a²/80 on the diagonal and -ab/80 off it.
    body.applyAngularImpulse(scale(vec(3 + 3, -2, -2), body.mass / 80));
    expectNear(body.getAngularVelocity(), X, 1e-4);
  });

  test("of two halves of a box, as hulls in a compound, is that of the box", () => {
    const scene = makeScene();
    const wedge = [0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 3, 2, 0, 3, 0, 1, 3];
    const halves = [hull(wedge), hull(wedge, { rotation: turn(Z, Math.PI), position: vec(2, 1, 0) })];
    const compound = scene.addCollider({ type: "dynamic", shapes: halves });
    const whole = addDynamic(scene, box(2, 1, 3));
    expectNear(compound.mass, whole.mass, 0.01);
    expectNear(compound.getCenterOfMass(), vec(1, 0.5, 1.5), 1e-5);
    expectNear(compound.getInertia(), whole.getInertia(), 0.1);
  });
});

describe("a hull", () => {
  test("gives triangles that enclose its volume, in the frame of its points", () => {
    const shared = makeScene.physics.createHull(TETRAHEDRON.map((value) => value + 3));
    const { positions, indices } = shared.getTriangles();
    const corner = (at) => positions.subarray(3 * indices[at], 3 * indices[at] + 3);
    let volume = 0;
    for (let at = 0; at < indices.length; at += 3) {
      const [a, b, c] = [corner(at), corner(at + 1), corner(at + 2)];
      for (let i = 0; i < 3; i++)
        volume += (a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])) / 6;
    }
    expectNear(volume, 1 / 3, 1e-5);
    expectNear(shared.volume, 1 / 3, 1e-6);
    expectNear(Math.min(...positions), 3, 1e-6);
  });

  test.each([
    [undefined, 64, 0.87],
    [8, 8, 0.3],
    [256, 256, 0.965],
  ])("of a dense ball with maxVertices %s keeps %i", (maxVertices, count, share) => {
    const shared = makeScene.physics.createHull(ball(5000), { maxVertices });
    expect(shared.getTriangles().positions).toHaveLength(3 * count);
    expect(shared.volume / ((4 / 3) * Math.PI)).toBeGreaterThan(share);
  });

  test.each([
    ["one point", [1, 2, 3]],
    ["a repeated point", [1, 2, 3, 1, 2, 3]],
    ["a line", [0, 2, 3, 1, 2, 3, 2, 2, 3]],
  ])("of %s is a small solid there, which falls and rests", (_, points) => {
    const scene = makeScene();
    addGround(scene);
    const body = addDynamic(scene, hull(points));
    expectNear(scene.raycast(vec(1, 5, 3), DOWN).distance, 3, 0.01);
    run(scene, 120);
    expectNear(add(body.getPosition(), rotate(body.getRotation(), body.getCenterOfMass())).y, 0, 0.01);
  });

  test("of 100 points in one plane is a sheet that rays hit and bodies rest on", () => {
    const scene = makeScene();
    addStatic(scene, hull(flatten(times(100, (i) => rotate(turn(Y, 2.4 * i), vec(0.5 * Math.sqrt(i)))))));
    expectNear(scene.raycast(vec(1, 5, 1), DOWN).distance, 5, 0.01);
    expectNear(scene.raycast(vec(1, -5, 1), Y).normal, DOWN, 1e-6);
    const crate = addDynamic(scene, cube(), vec(1, 3, 1));
    run(scene, 120);
    expectNear(crate.getPosition(), vec(1, 0.5, 1), 0.02);
    expect(crate.sleeping).toBe(true);
  });

  test("is hit where its scale mirrors it to", () => {
    const scene = makeScene();
    const [shape] = addStatic(scene, hull(TETRAHEDRON, { scale: vec(-1, 1, 1) })).shapes;
    const hit = scene.raycast(vec(-0.5, 5, 0.25), DOWN);
    expectNear(hit.distance, 4.5, 1e-5);
    expectNear(hit.normal, scale(vec(-1, 2, 2), 1 / 3), 1e-5);
    shape.setScale(vec(1, 4, 1));
    expect(shape.getScale()).toEqual(vec(1, 4, 1));
    expect(scene.raycast(vec(-0.5, 5, 0.25), DOWN)).toBeNull();
    expectNear(scene.raycast(vec(0.5, 5, 0.25), DOWN).distance, 3, 1e-5);
  });

  test("outlives its handle for as long as a shape, a query or a snapshot uses it, and no longer", async () => {
    const physics = await createPhysics({ threads: 1 });
    const play = () => {
      const scene = physics.createScene();
      const shared = physics.createHull(CUBE);
      const collider = addStatic(scene, { type: "hull", hull: shared });
      shared.destroy();
      expect(() => addStatic(scene, { type: "hull", hull: shared })).toThrow(/destroyed hull/);
      const again = collider.shapes[0].getGeometry();
      expect(again.hull.volume).toBeCloseTo(1);
      again.hull.destroy();
      const snapshot = scene.snapshot();
      collider.shapes[0].setGeometry(sphere(2));
      scene.restore(snapshot);
      snapshot.destroy();
      const probe = physics.createHull(TETRAHEDRON);
      const filter = () => Boolean(probe.destroy());
      expect(
        scene.shapeCast({ type: "hull", hull: probe }, { position: vec(0, 5) }, DOWN, { filter }),
      ).toBeNull();
      expectNear(scene.shapeCast(hull(TETRAHEDRON), { position: vec(0, 5) }, DOWN).distance, 4.5, 1e-5);
      expect(() => addStatic(scene, hull(CUBE, { friction: -1 }))).toThrow(/friction/);
      expect(() =>
        collider.shapes[0].setGeometry(
          hull(
            ball(9).map((x) => 1e5 * x),
            { scale: vec(1e3, 1, 1) },
          ),
        ),
      ).toThrow(/scale/);
      scene.destroy();
      return physics.allocatedBytes;
    };
    expect(play()).toBe(play());
    expect(() =>
      addStatic(physics.createScene(), { type: "hull", hull: makeScene.physics.createHull(CUBE) }),
    ).toThrow(/another physics/);
    expect(() => addStatic(physics.createScene(), { type: "hull" })).toThrow(/either .*hull or .*points/);
    physics.destroy();
  });
});

describe("a cylinder", () => {
  test("stands on two others, and all sleep within 2 s", () => {
    const scene = makeScene();
    addGround(scene);
    const stack = times(3, (i) =>
      addDynamic(scene, cylinder(), vec(0.02 * i, 0.4 + 0.81 * i), { rotation: turn(Y, i) }),
    );
    run(scene, 120);
    expect(stack.every(({ sleeping }) => sleeping)).toBe(true);
    expectNear(stack[2].getPosition(), vec(0.04, 2), 0.01);
  });

  const FLOORS = {
    "a plane": (scene) => addGround(scene),
    "a box": (scene) => addStatic(scene, box(400, 1, 10), vec(0, -0.5)),
    "a hull": (scene) => addStatic(scene, hull(CUBE, { scale: vec(400, 1, 10) }), vec(0, -0.5)),
    voxels: (scene) => addGrid(scene).fill(vec(-4, -1, -4), vec(120, 0, 4), 1),
  };
  test.each(Object.keys(FLOORS))(
    "rolls at 20 m/s for 5 s on %s, with its height steady within 2 mm",
    (floor) => {
      const scene = makeScene();
      FLOORS[floor](scene);
      const barrel = addDynamic(scene, cylinder(), vec(0, 0.3), {
        rotation: ON_SIDE,
        linearVelocity: vec(20),
        angularVelocity: vec(0, 0, -20 / 0.3),
      });
      run(scene, 300, () => expectNear(barrel.getPosition().y, 0.3, 0.002));
      expectNear(barrel.getPosition(), vec(100, 0.3), 0.5);
    },
  );

  test("gains 2/3 g sin(20°) down a slope", () => {
    const scene = makeScene();
    const slope = turn(Z, Math.PI / 9);
    addGround(scene, { rotation: slope });
    const barrel = addDynamic(scene, cylinder(), rotate(slope, vec(0, 0.3)), { rotation: ON_SIDE });
    run(scene, 120);
    expectNear(length(barrel.getLinearVelocity()) / 2, (2 / 3) * G * Math.sin(Math.PI / 9), 0.01);
  });

  test("spins up to 3 rad a step about its axis, but tumbles no faster than a box", () => {
    const scene = makeScene(WEIGHTLESS);
    const spinOf = (shape, angularVelocity) => {
      const body = addDynamic(scene, shape, vec(), { angularVelocity });
      run(scene, 5);
      const spin = length(body.getAngularVelocity());
      body.destroy();
      return spin;
    };
    expectNear(spinOf(cylinder(), vec(0, 1000)), 3 * 60, 0.01);
    expectNear(spinOf(cone(0.4, 0.8, { rotation: ON_SIDE }), vec(0, 0, 150)), 150, 0.01);
    expectNear(spinOf(cylinder(), vec(1000)), spinOf(cube(), vec(1000)), 0.01);
  });

  test("can be resized, and made a cone", () => {
    const scene = makeScene();
    const [shape] = addStatic(scene, cylinder()).shapes;
    Object.assign(shape, { radius: 2, height: 3 });
    expect([shape.radius, shape.height, shape.getGeometry()]).toEqual([2, 3, cylinder(2, 3)]);
    expectNear(scene.raycast(vec(3, 0, 4), vec(-3, 0, -4)).distance, 3, 1e-5);
    shape.setGeometry(cone(2, 3));
    expect(shape.type).toBe("cone");
    expectNear(scene.raycast(vec(1, 5), DOWN).distance, 5, 1e-5);
    expectNear(shape.getClosestPoint(vec(0.1, 9)), vec(0, 1.5), 1e-5);
  });
});

test("a cone on its side rolls in a circle about its tip", () => {
  const scene = makeScene();
  addGround(scene, { friction: 1 });
  const funnel = addDynamic(scene, cone(0.3, 1), vec(0, 0.15), {
    rotation: turn(Z, Math.PI / 2 + Math.atan(0.3)),
  });
  const tip = () => add(funnel.getPosition(), rotate(funnel.getRotation(), vec(0, 0.5)));
  run(scene, 20);
  const [start, from] = [tip(), funnel.getPosition()];
  funnel.setLinearVelocity(vec(0, 0, 1));
  run(scene, 120);
  expect(distance(funnel.getPosition(), from)).toBeGreaterThan(0.3);
  expectNear(tip(), start, 0.05);
});

describe.each(Object.entries(NEW_SHAPES))("a %s", (_, shape) => {
  const BEDS = {
    plane: (scene) => addGround(scene),
    box: (scene) => addStatic(scene, box(20, 1, 20), vec(0, -0.5)),
    cylinder: (scene) => addStatic(scene, cylinder(10, 1), vec(0, -0.5)),
    cone: (scene) => addStatic(scene, cone(10, 1), vec(0, -0.5), { rotation: turn(X, Math.PI) }),
    hull: (scene) => addStatic(scene, hull(CUBE, { scale: vec(20, -1, 20) }), vec(0, -0.5)),
    voxels: (scene) => addGrid(scene, { voxelSize: 0.25 }).fill(vec(-40, -2, -40), vec(40, 0, 40), 1),
  };
  test.each(Object.keys(BEDS))("comes to rest on a %s, neither sunk nor floating", (bed) => {
    const scene = makeScene();
    BEDS[bed](scene);
    const body = addDynamic(scene, shape, vec(1, 1, 2), { rotation: turn(vec(1, 0, 2), 0.3) });
    run(scene, 300);
    expect(body.sleeping).toBe(true);
    const lifted = { position: add(body.getPosition(), Y), rotation: body.getRotation() };
    expectNear(scene.shapeCast(shape, lifted, DOWN, { ignore: body }).distance, 1, 0.002);
  });

  test("does not pass a thin wall at 300 m/s, and is not passed as one", () => {
    for (let shot = 0; shot < 10; shot++) {
      const scene = makeScene(WEIGHTLESS);
      addStatic(scene, shot % 2 ? box(50, 0.02, 50) : cylinder(25, 0.02));
      addStatic(scene, shape, vec(100));
      const speed = { linearVelocity: vec(0, -300), rotation: turn(vec(1, shot, 2), shot) };
      const bullet = addDynamic(scene, shape, vec(0, 7 + 0.37 * shot), speed);
      const pellet = addDynamic(scene, sphere(0.02), vec(100, 7 + 0.37 * shot), speed);
      run(scene, 2);
      expect(pellet.getPosition().y).toBeGreaterThan(0);
      run(scene, 10);
      expect(bullet.getPosition().y).toBeGreaterThan(0);
      scene.destroy();
    }
  });

  test("is a trigger with its true outline, as overlaps and rays see it", () => {
    const scene = makeScene(WEIGHTLESS);
    addStatic(scene, { ...shape, isTrigger: true });
    const events = recordEvents(scene);
    const from = vec(1, 0.1, 1);
    const entry = scene.raycast(from, vec(-1, 0, -1), { includeTriggers: true }).distance;
    const mote = addDynamic(scene, sphere(0.001), from, {
      linearVelocity: scale(vec(-1, 0, -1), Math.SQRT1_2),
    });
    run(scene, 100, (step) => {
      const travelled = (step + 1) * DT;
      if (Math.abs(travelled - entry) < 0.003 || travelled > entry + 0.1) return;
      const overlaps = scene.overlap(
        sphere(0.001),
        { position: mote.getPosition() },
        { includeTriggers: true, ignore: mote },
      );
      expect([events.count("triggerEnter"), overlaps.length]).toEqual(travelled > entry ? [1, 1] : [0, 0]);
    });
  });

  test("is drawn with lines that lie on its surface", () => {
    const scene = makeScene();
    const [drawn] = addStatic(scene, shape, vec(1, 2, 3), { rotation: ON_SIDE }).shapes;
    const { positions } = scene.debugLines();
    expect(positions.length).toBeGreaterThan(6 * 12);
    const center = vec(1, 2, 3);
    for (let at = 0; at < positions.length; at += 3) {
      const end = vec(...positions.subarray(at, at + 3));
      const beyond = add(end, scale(add(end, scale(center, -1)), 0.02));
      expectNear(drawn.getClosestPoint(end), end, 1e-5);
      expect(distance(drawn.getClosestPoint(beyond), beyond)).toBeGreaterThan(1e-3);
    }
  });
});

test("casts and overlaps place a cone and a hull by their own origin, not their centroid", () => {
  const scene = makeScene();
  addGround(scene);
  expectNear(scene.shapeCast(cone(1, 2), { position: vec(0, 5) }, DOWN).distance, 4, 1e-5);
  const tipFirst = scene.shapeCast(cone(1, 2), { position: vec(3, 5), rotation: turn(X, Math.PI) }, DOWN);
  expectNear(tipFirst.point, vec(3), 1e-5);
  expect([0.01, -0.01].map((y) => scene.overlap(hull(TETRAHEDRON), { position: vec(0, y) }).length)).toEqual([
    0, 1,
  ]);
});

test.each([capsule(0.3, 1), box(0.6, 1.6, 0.6)])(
  "a character of type $type steps onto a cylinder and a hull, and climbs a cone",
  (shape) => {
    const scene = makeScene();
    addGround(scene);
    addStatic(scene, cylinder(1, 0.4), vec(2));
    addStatic(scene, hull(CUBE, { scale: vec(2, 0.4, 2) }), vec(6));
    addStatic(scene, cone(3, 1), vec(12, 0.5));
    const character = scene.addCharacter({ shape, position: vec(0, 0.85), stepHeight: 0.3 });
    const feet = [];
    run(scene, 240, () => {
      character.move(vec(0.05, -0.05));
      feet[Math.round(character.getPosition().x)] = character.getPosition().y - 0.8 - character.skinWidth;
    });
    expectNear(character.getPosition(), vec(12, 1.8), 0.2);
    for (const x of [2, 6]) expectNear(feet[x], 0.2, 0.005);
    expect(() => character.setShape(cylinder())).toThrow(/type/);
    expect(() => character.collider.shapes[0].setGeometry(cone())).toThrow(/type/);
    expect(() => character.collider.addShape(ROCK)).toThrow(/type/);
  },
);

test("a heap of them is the same on any thread count, after a restore, and in a loaded save", async () => {
  const physics = await createPhysics({ threads: 2 });
  const kinds = [...Object.values(NEW_SHAPES), cube(0.5), capsule(0.2, 0.4), sphere(0.3)];
  const [alone, shared] = [makeScene(), physics.createScene()].map((scene) => {
    addGround(scene);
    for (let i = 0; i < 300; i++)
      addDynamic(scene, kinds[i % 6], vec(i % 7, 0.6 + Math.floor(i / 49), Math.floor(i / 7) % 7), {
        rotation: turn(vec(1, i, 3), i),
      });
    run(scene, 50);
    return scene;
  });
  const snapshot = alone.snapshot();
  const loaded = physics.loadScene(alone.save());
  run(alone, 7);
  alone.restore(snapshot);
  for (const scene of [alone, shared, loaded]) run(scene, 30);
  expect([shared.stateHash(), loaded.stateHash()]).toEqual([alone.stateHash(), alone.stateHash()]);
  physics.destroy();
});
