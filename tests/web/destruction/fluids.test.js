import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
  addGround,
  addKinematic,
  addStatic,
  box,
  capsule,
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
import { addVoxelBody, all, worldCenter } from "./support.js";

const makeScene = sharedEngine();

/** Each fills what lies below y = 0, and returns its shape. */
const WATERS = {
  plane: (scene, fluid, add = addStatic) => add(scene, { type: "plane", isTrigger: true, fluid }).shapes[0],
  box: (scene, fluid) =>
    addStatic(scene, box(200, 100, 100, { isTrigger: true, fluid }), vec(0, -100, 0), {
      rotation: turn(Z, Math.PI / 2),
    }).shapes[0],
  blocks(scene, fluid) {
    const grid = addGrid(scene, { voxelSize: 0.5 });
    grid.setBlockType(7, { fluid });
    grid.fill(vec(-64, -64, -32), vec(64, 0, 32), 7);
    return grid;
  },
};

function settle(scene, body) {
  for (let steps = 0; steps < 3600 && !body.sleeping; steps += 30) run(scene, 30);
  expect(body.sleeping).toBe(true);
}

const TETRAHEDRON = [0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1];
/** With the share of its volume that is under when its frame is at the surface. */
const SHAPES = [
  ["sphere", sphere(0.5, { position: vec(0, 0.25, 0) }), 5 / 32],
  ["box", box(2, 1, 1.5, { position: vec(0, 0.2, 0) }), 0.3],
  ["upright capsule", capsule(0.5, 1, { position: vec(0, 0.5, 0) }), 0.2],
  ["lying capsule", capsule(0.3, 1, { rotation: turn(X, Math.PI / 2) }), 0.5],
  [
    "lying cylinder",
    { type: "cylinder", radius: 0.5, height: 2, position: vec(0, 0.25, 0), rotation: turn(X, Math.PI / 2) },
    0.1955,
  ],
  ["cone", { type: "cone", radius: 1, height: 1 }, 7 / 8],
  [
    "mirrored hull",
    { type: "hull", points: TETRAHEDRON, scale: vec(-1, 1, 1), position: vec(0, -0.5, 0) },
    7 / 8,
  ],
];

describe.each(Object.entries(WATERS))("in a fluid of %s", (_, addWater) => {
  test.each(SHAPES)("a %s comes to rest where it displaces its weight", (_name, shape, share) => {
    const scene = makeScene();
    addWater(scene, {});
    const body = addDynamic(scene, { ...shape, density: 1000 * share }, vec(0.3, 1, 0.2), {
      lockRotation: true,
    });
    settle(scene, body);
    expectNear(body.getPosition().y, 0, 0.012);
  });

  test("a raft of boxes or of cells rights itself, and floats half under", () => {
    const scene = makeScene();
    addWater(scene, { density: 800 });
    const pose = { position: vec(0, 1, 0), rotation: turn(vec(1, 0, 2), 0.7) };
    const cells = addVoxelBody(
      scene,
      [[vec(-9, -2, -9), vec(9, 2, 9)]],
      { voxelSize: 0.125, density: 400 },
      pose,
    );
    const plank = addDynamic(scene, box(2, 0.5, 2, { density: 400 }), vec(), {
      ...pose,
      position: vec(8, 1, 0),
    });
    for (const body of [cells.collider, plank]) {
      settle(scene, body);
      expectNear(body.getPosition().y, 0, 0.005);
      expectNear(rotate(body.getRotation(), Y), Y, 0.02);
    }
  });

  test("a stone sinks at its terminal speed, with the flow, and stops spinning", () => {
    const scene = makeScene();
    addWater(scene, { drag: 3, flow: vec(1.5, 0, 0) });
    const stone = addDynamic(scene, sphere(0.3, { density: 2500 }), vec(0, -2, 0), {
      angularVelocity: vec(0, 10, 0),
    });
    run(scene, 60);
    expectNear(stone.getAngularVelocity().y, 10 * Math.exp(-3), 0.01);
    run(scene, 180);
    expectNear(stone.getLinearVelocity(), vec(1.5, (-0.6 * G) / 3, 0), 0.06);
  });

  test("with no drag a body gains speed by what it weighs less what it displaces", () => {
    const scene = makeScene();
    addWater(scene, { drag: 0 });
    const body = addDynamic(scene, box(1, 1, 1, { density: 800 }), vec(0, -10, 0));
    run(scene, 60);
    expectNear(body.getLinearVelocity(), vec(0, G / 4, 0), 1e-3);
  });

  test("a sleeper rises when the fluid comes, and falls when it goes", () => {
    const scene = makeScene();
    addGround(scene).setPosition(vec(0, -3, 0));
    const crate = addDynamic(scene, box(2, 1, 2, { density: 500 }), vec(0, -2.5, 0));
    for (const drain of [
      (water) => water.destroy(),
      (water) => Object.assign(water.collider, { enabled: false }),
      (water) => water.collider.setPosition(vec(0, -500, 0)),
      (water) => (water.type === "voxels" ? water.fill(all(-9), all(9), 0) : water.setFluid(null)),
    ]) {
      settle(scene, crate);
      const water = addWater(scene, {});
      run(scene, 1);
      settle(scene, crate);
      expectNear(crate.getPosition().y, 0, 0.005);
      drain(water);
      run(scene, 120);
      expectNear(crate.getPosition().y, -2.5, 0.005);
      water.collider.destroy();
    }
  });
});

describe("a fluid", () => {
  test.each([
    ["a leaf", box(0.2, 0.002, 0.2, { density: 300 })],
    ["a beach ball", sphere(0.25, { density: 5 })],
    ["a ship", box(20, 8, 60, { density: 400 })],
  ])("brings %s to rest at its surface", (_, shape) => {
    const scene = makeScene();
    WATERS.plane(scene, {});
    const body = addDynamic(scene, shape, vec(0, 0.5, 0), { rotation: turn(X, 0.05) });
    settle(scene, body);
    expectNear(body.getPosition().y, { 300: 0.0004, 5: 0.23, 400: 0.8 }[shape.density], 0.02);
  });

  test("bears a raft's load, and a tide lifts both", () => {
    const scene = makeScene();
    const { collider: sea } = WATERS.plane(scene, {}, addKinematic);
    const raft = addDynamic(scene, box(4, 0.5, 4, { density: 250 }));
    addDynamic(scene, box(), vec(0, 0.75, 0), { mass: 2000 });
    settle(scene, raft);
    expectNear(raft.getPosition().y, 0, 0.01);
    sea.setLinearVelocity(vec(0, 0.5, 0));
    run(scene, 120);
    sea.setLinearVelocity(vec());
    settle(scene, raft);
    expectNear(raft.getPosition().y, 1, 0.01);
  });

  test("of blocks is not solid, stands as high as its box, and lifts as well beside a bank", () => {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.setBlockType(7, { fluid: {}, boxes: [{ min: vec(), max: vec(1, 0.75, 1) }] });
    grid.setBlockType(8, { fluid: {} });
    grid.fill(vec(-3, -4, -3), vec(4, 1, 4), 1);
    grid.fill(vec(0, -3, 0), vec(1, 0, 1), 8);
    grid.set(0, 0, 0, 7);
    expect(scene.raycast(vec(0.5, 5, 0.5), vec(0, -1, 0)).distance).toBe(8);
    const ball = addDynamic(scene, sphere(0.49, { density: 500 }), vec(0.5, 2, 0.5));
    settle(scene, ball);
    expectNear(ball.getPosition().y, 0.75, 0.01);
  });

  test("turns a body of wood and stone so that the stone is down, and spares other layers", () => {
    const scene = makeScene();
    WATERS.plane(scene, {});
    scene.setLayerCollision(0, 1, false);
    const ghost = addDynamic(scene, sphere(0.5, { density: 100 }), vec(9, 0, 0), { layer: 1 });
    const buoy = addVoxelBody(
      scene,
      [
        [vec(), vec(6, 3, 3)],
        [vec(), vec(1, 3, 3), 2],
      ],
      { voxelSize: 0.25, density: 300 },
    );
    buoy.setBlockType(2, { density: 3000 });
    settle(scene, buoy.collider);
    expectNear(rotate(buoy.collider.getRotation(), X), Y, 0.03);
    expectNear(worldCenter(buoy.collider).y, -0.75, 0.01);
    expect(ghost.getPosition().y).toBeLessThan(-10);
  });

  test("is read back, and refused where it could not act", () => {
    const scene = makeScene();
    const water = WATERS.plane(scene, { drag: 0.5 });
    expect(water.getFluid()).toEqual({ density: 1000, drag: 0.5, flow: vec() });
    water.setFluid(null);
    expect(water.getFluid()).toBe(null);
    expect(() => addStatic(scene, box(1, 1, 1, { fluid: {} }))).toThrow(/a box or a plane with isTrigger/);
    expect(() => addStatic(scene, sphere(1, { isTrigger: true })).shapes[0].setFluid({})).toThrow(TypeError);
  });
});
