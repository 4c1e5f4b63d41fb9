import { expect, test } from "vitest";
import {
  addDynamic,
  addGround,
  addStatic,
  box,
  capsule,
  cube,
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
} from "../api/support.js";
import { convexKinds, cuboid, fieldShape, floor, ICE, meshShape, soup } from "./support.js";

const makeScene = sharedEngine();
const BLOCK = cuboid(vec(-0.5, -0.5, -2), vec(0.5, 0.5, 2));

/** Each adds a tile that is 1 m along x, with its top at y = 0. */
const TILES = {
  boxes: (scene, x) => addStatic(scene, box(1, 1, 4), vec(x, -0.5, 0)),
  "turned boxes": (scene, x) =>
    addStatic(scene, box(4, 1, 1), vec(x, -0.5, 0), { rotation: turn(Y, Math.PI / 2) }),
  hulls: (scene, x) => addStatic(scene, { type: "hull", points: soup(BLOCK).positions }, vec(x, -0.5, 0)),
  "closed meshes": (scene, x) => addStatic(scene, meshShape(BLOCK), vec(x, -0.5, 0)),
  sheets: (scene, x) => addStatic(scene, meshShape(floor(-0.5, -2, 0.5, 2)), vec(x, 0, 0)),
  "height fields": (scene, x) =>
    addStatic(
      scene,
      fieldShape(2, 5, () => 0),
      vec(x - 0.5, 0, -2),
    ),
  grids: (scene, x) =>
    addStatic(scene, { type: "voxels" }, vec(x - 0.5, 0, 0)).shapes[0].fill(vec(0, -1, -2), vec(1, 0, 2), 1),
};
const ADDERS = Object.values(TILES);
const FLOORS = Object.entries({
  ...TILES,
  "tiles of every kind": (scene, x) => ADDERS[(x + 1) % ADDERS.length](scene, x),
});

function makeFloor(addTile, length) {
  const scene = makeScene();
  scene.setLayerCollision(1, 1, false);
  for (let x = -1; x <= length; x++) addTile(scene, x);
  return scene;
}

test.each(FLOORS)("a ball bounces straight up from beside the joins of flush %s", (_, addTile) => {
  const scene = makeFloor(addTile, 8);
  const shape = sphere(0.25, { restitution: 0.8, restitutionCombine: "max" });
  const balls = Array.from({ length: 64 }, (_, index) =>
    addDynamic(
      scene,
      shape,
      vec((index % 8) + 0.5 + [0.1, -0.1, 0.01, 0, 0.2, -0.03, 0.002, 0.06][index >> 3], 4 - index / 200, 0),
      { layer: 1 },
    ),
  );
  run(scene, 70);
  for (const ball of balls) {
    const { x, y, z } = ball.getLinearVelocity();
    expect(Math.hypot(x, z)).toBeLessThan(0.01);
    expect(y).toBeGreaterThan(2);
  }
});

test.each(FLOORS)("a crate and a drum that land flat across flush %s bounce straight up", (_, addTile) => {
  const scene = makeFloor(addTile, 8);
  const bouncy = { restitution: 0.6, restitutionCombine: "max" };
  const shapes = [cube(0.5), box(2.5, 0.5, 0.3), { type: "cylinder", radius: 0.3, height: 0.5 }];
  const bodies = Array.from({ length: 8 }, (_, x) =>
    addDynamic(scene, { ...shapes[x % 3], ...bouncy }, vec(x + 0.6, 1.25, 0), { layer: 1 }),
  );
  // They land after √(2 / g), and then fly freely.
  const time = 0.6;
  const landing = Math.sqrt(2 / G);
  run(scene, time * 60);
  for (const body of bodies) {
    expectNear(body.getLinearVelocity(), vec(0, 0.6 * G * landing - G * (time - landing), 0), 0.05);
    expectNear(body.getAngularVelocity(), vec(), 0.15);
  }
});

test.each(FLOORS)("frictionless bodies of every kind cross flush %s and feel no seam", (_, addTile) => {
  const scene = makeFloor(addTile, 22);
  const shapes = [
    ...Object.values(convexKinds(0.5)).map((shape) => [shape, turn(Y, 0.3)]),
    [cube(0.5), undefined],
    [capsule(0.25, 0.8), turn(X, Math.PI / 2)],
  ];
  const sliders = [20, 7, 1.5].flatMap((speed) =>
    shapes.map(([shape, rotation]) => {
      const motion = { rotation, layer: 1, linearVelocity: vec(speed, 0, 0) };
      return { body: addDynamic(scene, { ...shape, ...ICE }, vec(0, 0.25, 0), motion), speed, most: 0 };
    }),
  );
  run(scene, 60, () => {
    for (const slider of sliders)
      slider.most = Math.max(slider.most, Math.abs(slider.body.getPosition().y - 0.25));
  });
  for (const { body, speed, most } of sliders) {
    const label = `${body.shapes[0].type} at ${speed} m/s`;
    expect(most, label).toBeLessThan(0.002);
    expectNear(body.getPosition(), vec(speed, 0.25, 0), 0.02, label);
  }
});

test.each(FLOORS)("barrels and logs roll across flush %s without a hop, straight or askew", (_, addTile) => {
  const scene = makeFloor(addTile, 32);
  const radius = 0.35;
  // A capsule's spin is capped at 47 rad/s.
  const speeds = { cylinder: [2, 4.8, 7.5, 13.1, 18.6, 29.7], capsule: [2, 4.8, 7.5, 13.1, 15.8] };
  const rollers = Object.entries(speeds).flatMap(([type, own]) =>
    [0, 0.01].flatMap((yaw) =>
      own.map((speed) => {
        const heading = turn(Y, yaw);
        const body = addDynamic(
          scene,
          { type, radius, height: 0.25, rotation: turn(X, Math.PI / 2) },
          vec(0, radius, 0),
          {
            rotation: heading,
            layer: 1,
            linearVelocity: rotate(heading, vec(speed, 0, 0)),
            angularVelocity: rotate(heading, vec(0, 0, -speed / radius)),
          },
        );
        return { body, speed, label: `${type} at ${speed} m/s and ${yaw} rad` };
      }),
    ),
  );
  run(scene, 60, () => {
    for (const { body, label } of rollers) expect(body.getLinearVelocity().y, label).toBeLessThan(0.03);
  });
  for (const { body, speed, label } of rollers)
    expect(body.getLinearVelocity().x, label).toBeGreaterThan(0.995 * speed);
});

test.each(FLOORS)("a cart on hinged wheels rolls across flush %s without a hop", (_, addTile) => {
  const radius = 0.35;
  const tyre = { type: "cylinder", radius, height: 0.25, rotation: turn(X, Math.PI / 2) };
  for (const speed of [4.8, 13.1, 18.6, 27.7]) {
    const scene = makeFloor(addTile, 34);
    const moving = { layer: 1, linearVelocity: vec(speed, 0, 0) };
    const chassis = addDynamic(scene, box(3, 0.3, 1, { density: 300 }), vec(2, 0.6, 0), moving);
    for (const anchor of [0.8, 3.2].flatMap((x) => [vec(x, radius, -0.88), vec(x, radius, 0.88)])) {
      const wheel = addDynamic(scene, tyre, anchor, {
        ...moving,
        angularVelocity: vec(0, 0, -speed / radius),
      });
      scene.addJoint({ type: "hinge", a: chassis, b: wheel, anchor, axis: vec(0, 0, 1) });
    }
    run(scene, 60, () => expect(chassis.getLinearVelocity().y, `at ${speed} m/s`).toBeLessThan(0.1));
    expect(chassis.getLinearVelocity().x).toBeGreaterThan(0.99 * speed);
  }
});

test.each(FLOORS)("the ball of a 2D game rolls across flush %s without a hop", (_, addTile) => {
  const scene = makeFloor(addTile, 16);
  const speeds = [2, 4.8, 7.5, 13.1, 15.8];
  const balls = speeds.map((speed) =>
    addDynamic(scene, sphere(0.35), vec(0, 0.35, 0), {
      layer: 1,
      lockPosition: { z: true },
      lockRotation: { x: true, y: true },
      linearVelocity: vec(speed, 0, 0),
      angularVelocity: vec(0, 0, -speed / 0.35),
    }),
  );
  run(scene, 60, () => {
    for (const ball of balls) expect(ball.getLinearVelocity().y).toBeLessThan(0.03);
  });
  for (const [index, ball] of balls.entries())
    expect(ball.getLinearVelocity().x).toBeGreaterThan(0.995 * speeds[index]);
});

test("the shapes of one kinematic collider, and a box that is flush with a plane, have no seam", () => {
  const scene = makeScene();
  addGround(scene);
  addStatic(scene, cube(), vec(10.5, -0.5, 0));
  scene.addCollider({
    type: "kinematic",
    shapes: [-0.5, 0.5].map((x) => cube(1, { position: vec(x, 0.5, 0) })),
  });
  const shape = sphere(0.25, { restitution: 0.8, restitutionCombine: "max" });
  const balls = [vec(0.1, 5, 0), vec(9.9, 4, 0)].map((position) => addDynamic(scene, shape, position));
  run(scene, 70);
  for (const ball of balls) expectNear(ball.getLinearVelocity().x, 0, 0.01);
});

test.each([
  ["boxes", box(1, 1, 4)],
  ["hulls", { type: "hull", points: soup(BLOCK).positions }],
])("a dynamic deck of %s has no seam, whether it is older than what crosses it or not", (_, tile) => {
  const kinds = { ...convexKinds(0.5), log: { ...capsule(0.25, 0.8), rotation: turn(X, Math.PI / 2) } };
  for (const [kind, shape] of Object.entries(kinds)) {
    for (const deckFirst of [true, false]) {
      const scene = makeScene();
      addStatic(scene, { type: "plane" }, vec(0, -1, 0));
      const shapes = Array.from({ length: 10 }, (_, x) => ({ ...tile, position: vec(x, -0.5, 0) }));
      const addDeck = () => scene.addCollider({ type: "dynamic", shapes });
      if (deckFirst) addDeck();
      const motion = { linearVelocity: vec(7.3, 0, 0), rotation: turn(Y, 0.3) };
      const rider = addDynamic(scene, { ...shape, ...ICE }, vec(0, 0.25, 0), motion);
      if (!deckFirst) addDeck();
      run(scene, 60);
      expectNear(rider.getPosition(), vec(7.3, 0.25, 0), 0.02, `${kind}, ${deckFirst ? "newer" : "older"}`);
      scene.destroy();
    }
  }
});

test("a ball rests over a hairline crack, and a real step still stops a box", () => {
  const scene = makeScene();
  for (const x of [-2.0002, 2.0002]) addStatic(scene, box(4, 1, 8), vec(x, -0.5, 0));
  addStatic(scene, box(1, 0.02, 2), vec(3, 0.01, 2));
  const ball = addDynamic(scene, sphere(0.25), vec(0, 0.25, -2));
  const crate = addDynamic(scene, cube(0.5, ICE), vec(1, 0.25, 2), { linearVelocity: X, lockRotation: true });
  run(scene, 180);
  expectNear(ball.getPosition(), vec(0, 0.25, -2), 0.002);
  expectNear(crate.getPosition(), vec(2.25, 0.25, 2), 0.006);
});

test("a ball rolls from a floor onto a wedge without a hop", () => {
  const scene = makeScene();
  addStatic(scene, box(40, 1, 4), vec(0, -0.5, 0));
  addStatic(scene, { type: "hull", points: [-1, 1].flatMap((z) => [0, 0, z, 10, 0, z, 10, 1, z]) });
  const ball = addDynamic(scene, sphere(0.25, ICE), vec(-1.03, 0.25, 0), { linearVelocity: vec(4, 0, 0) });
  run(scene, 60, () => {
    const { x, y } = ball.getPosition();
    expectNear(y, Math.max(0.25, 0.1 * x + 0.25 * Math.hypot(1, 0.1)), 0.005);
  });
  const { x, y } = ball.getLinearVelocity();
  expectNear(x * x + y * y + 2 * G * (ball.getPosition().y - 0.25), 16, 0.4);
});
