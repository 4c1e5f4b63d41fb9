import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
  addGround,
  addKinematic,
  addStatic,
  box,
  capsule,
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
} from "../api/support.js";
import { addRaggedSlab, addVoxelBody, all, worldCenter } from "./support.js";

const makeScene = sharedEngine();

/** A floor of cells with its top at y = 0, and a ragged underside that cuts it into many boxes. */
function fillFloor(grid) {
  grid.fill(vec(-40, -1, -8), vec(80, 0, 8), 1);
  for (let x = -40; x < 80; x += 3) grid.fill(vec(x, -2, (x & 7) - 8), vec(x + 1, -1, x & 7), 1);
  return grid;
}

/** Each makes a floor at y = 0. */
const FLOORS = {
  plane: (scene, material) => addGround(scene, material),
  box: (scene, material) => addStatic(scene, box(200, 1, 200, material), vec(0, -0.5, 0)),
  "kinematic box": (scene, material) => addKinematic(scene, box(200, 1, 200, material), vec(0, -0.5, 0)),
  cylinder: (scene, material) =>
    addStatic(scene, { type: "cylinder", radius: 40, height: 1, ...material }, vec(0, -0.5, 0)),
  mesh: (scene, material) => {
    const quad = (x) => [x, 0, -9, x, 0, 9, x + 1, 0, 9, x, 0, -9, x + 1, 0, 9, x + 1, 0, -9];
    const positions = Array.from({ length: 60 }, (_, index) => quad(index - 30)).flat();
    addStatic(scene, { type: "mesh", positions, ...material });
  },
  "height field": (scene, material) =>
    addStatic(
      scene,
      { type: "heightField", columns: 61, rows: 21, heights: new Float32Array(61 * 21), ...material },
      vec(-30, 0, -10),
    ),
  "static grid": (scene, material) => fillFloor(addGrid(scene, { voxelSize: 0.5, ...material })),
  "dynamic grid": (scene, material) =>
    fillFloor(
      addVoxelBody(scene, [], { voxelSize: 0.5, ...material }, { lockPosition: true, lockRotation: true }),
    ),
};

describe.each(Object.entries(FLOORS))("on a %s, a voxel body", (_, addFloor) => {
  test("lands, rests level and sleeps", () => {
    const scene = makeScene();
    addFloor(scene, {});
    const { collider } = addRaggedSlab(
      scene,
      vec(0.1, 1.5, 0.2),
      {},
      { rotation: turn(vec(1, 2, 0.5), 0.4) },
    );
    run(scene, 180);
    expect(collider.sleeping).toBe(true);
    expectNear(collider.getPosition().y, 0, 0.003);
  });

  test("slides with no seam felt", () => {
    const scene = makeScene();
    addFloor(scene, { friction: 0 });
    const motion = { rotation: turn(vec(0, 1, 0), 0.3), linearVelocity: vec(12, 0, 0) };
    const { collider } = addRaggedSlab(scene, vec(-15, 0, 0), { friction: 0 }, motion);
    run(scene, 150, () => {
      expectNear(collider.getLinearVelocity(), vec(12, 0, 0), 0.03);
      expectNear(collider.getAngularVelocity(), vec(), 0.03);
    });
  });

  test("does not pass through at 150 m/s", () => {
    const scene = makeScene();
    addFloor(scene, {});
    const motion = { rotation: turn(vec(1, 0, 1), 0.5), linearVelocity: vec(0, -150, 0), continuous: true };
    const { collider } = addRaggedSlab(scene, vec(0, 11, 0), {}, motion);
    run(scene, 30, () => expect(worldCenter(collider).y).toBeGreaterThan(0));
  });
});

describe("on a dynamic grid", () => {
  const SHAPES = [
    [sphere(0.3), 0.3],
    [box(0.6), 0.3],
    [capsule(0.2, 0.6), 0.5],
    [{ type: "cylinder", radius: 0.4, height: 0.4 }, 0.2],
    [{ type: "cone", radius: 0.4, height: 0.4 }, 0.2],
    [
      { type: "hull", points: [-1, 1].flatMap((y) => [0.5, y / 4, 0, -0.3, y / 4, 0.4, -0.3, y / 4, -0.4]) },
      0.25,
    ],
  ];

  test.each(SHAPES)("%o slides with no seam felt", (shape, height) => {
    const scene = makeScene();
    FLOORS["dynamic grid"](scene, { friction: 0 });
    const body = addDynamic(scene, { ...shape, friction: 0 }, vec(-15, height, 0), {
      linearVelocity: vec(10, 0, 0),
      lockRotation: shape.type === "capsule",
    });
    run(scene, 150, () => expectNear(body.getLinearVelocity(), vec(10, 0, 0), 0.03));
  });

  test.each(SHAPES)("%o that is static holds it up, and one that is kinematic pushes it", (shape, height) => {
    const scene = makeScene();
    const post = addKinematic(scene, shape, vec(0, -height, 0));
    const { collider } = addRaggedSlab(scene, vec(0, 0.5, 0), {}, { lockRotation: true });
    run(scene, 60);
    expectNear(collider.getPosition().y, 0, 0.005);
    post.setLinearVelocity(vec(0, 1, 0));
    run(scene, 60);
    expectNear(collider.getPosition().y, 1, 0.01);
  });

  test("a character stands and walks", () => {
    const scene = makeScene();
    addGround(scene);
    const slab = addVoxelBody(scene, [[vec(-12, 0, -4), vec(12, 2, 4)]], { voxelSize: 0.25 });
    const character = scene.addCharacter({ shape: capsule(0.3, 1), position: vec(-2, 1.5, 0) });
    run(scene, 120, () => character.move(vec(2 * DT, -0.05, 0)));
    expect(character.grounded).toBe(true);
    expectNear(character.collider.getPosition(), vec(2, 1.3, 0), 0.05);
    expectNear(slab.collider.getPosition(), vec(), 0.005);
  });

  test("a wheel stands, and presses on it", () => {
    const scene = makeScene();
    const raft = addVoxelBody(
      scene,
      [[vec(-8, -1, -8), vec(8, 0, 8)]],
      { voxelSize: 0.5 },
      { gravityScale: 0 },
    );
    const chassis = addDynamic(scene, box(1.6, 0.4, 3), vec(0, 0.55, 0), { mass: 800 });
    const wheels = [-1, 1].flatMap((x) =>
      [-1, 1].map((z) => ({ position: vec(0.8 * x, 0, 1.2 * z), radius: 0.3 })),
    );
    const vehicle = scene.addVehicle({ chassis, wheels });
    run(scene, 120);
    expect(vehicle.wheels.map((wheel) => wheel.grounded)).toEqual([true, true, true, true]);
    expectNear(raft.collider.getLinearVelocity().y, (-2 * G * 800) / (800 + raft.collider.mass), 0.02);
  });
});

describe("voxel bodies", () => {
  test("stack, and sleep", () => {
    const scene = makeScene();
    FLOORS["static grid"](scene, {});
    const bodies = [0, 1, 2, 3, 4].map((level) =>
      addRaggedSlab(scene, vec(0, 0.51 * level, 0), {}, { rotation: turn(vec(0, 1, 0), 0.4 * level + 0.1) }),
    );
    run(scene, 240);
    for (const [level, { collider }] of bodies.entries()) {
      expect(collider.sleeping).toBe(true);
      expectNear(collider.getPosition(), vec(0, 0.5 * level, 0), 0.02);
    }
  });

  test("fit into each other's hollows", () => {
    const scene = makeScene();
    addGround(scene);
    const cup = addVoxelBody(
      scene,
      [
        [vec(-3, 0, -3), all(3)],
        [vec(-2, 1, -2), vec(2, 3, 2), 0],
      ],
      { voxelSize: 0.25 },
    );
    const peg = addVoxelBody(
      scene,
      [[vec(-2, 0, -2), vec(2, 6, 2)]],
      { voxelSize: 0.25 },
      { position: vec(0, 1, 0) },
    );
    run(scene, 120);
    expectNear(peg.collider.getPosition(), vec(0, 0.25, 0), 0.01);
    expectNear(cup.collider.getPosition(), vec(), 0.005);
  });

  test("keep their momentum when they meet", () => {
    const scene = makeScene(WEIGHTLESS);
    const a = addRaggedSlab(
      scene,
      vec(-3, 0.1, 0.3),
      {},
      { linearVelocity: vec(6, 0, 0), rotation: turn(vec(1, 1, 1), 1) },
    ).collider;
    const b = addRaggedSlab(scene, vec()).collider;
    run(scene, 60);
    const [va, vb] = [a.getLinearVelocity(), b.getLinearVelocity()];
    expect(vb.x).toBeGreaterThan(1);
    expectNear(vec(va.x + vb.x, va.y + vb.y, va.z + vb.z), vec(6, 0, 0), 1e-3);
  });

  test("rest on their part blocks, with their blocks' friction and bounce", () => {
    const scene = makeScene();
    addGround(scene, { frictionCombine: "min", restitutionCombine: "max" });
    const [slab, ice, rubber] = [0, 5, 10].map((z) =>
      addVoxelBody(
        scene,
        [
          [vec(), vec(2, 1, 2)],
          [vec(0, 1, 0), vec(2, 2, 2), 2],
        ],
        {},
        { position: vec(0, z === 10 ? 2 : 0, z) },
      ),
    );
    slab.setBlockType(1, { boxes: [{ min: vec(0, 0.5, 0), max: all(1) }] });
    ice.setBlockType(1, { friction: 0.1 });
    rubber.setBlockType(1, { restitution: 0.5 });
    ice.collider.setLinearVelocity(vec(5, 0, 0));
    let rebound = 0;
    run(scene, 60, () => {
      rebound = Math.max(rebound, rubber.collider.getLinearVelocity().y);
    });
    expectNear(slab.collider.getPosition().y, -0.5, 0.005);
    expectNear(ice.collider.getLinearVelocity().x, 5 - 0.1 * G, 0.02);
    expectNear(rebound, 0.5 * Math.sqrt(2 * G * 2), 0.2);
  });

  test("come out of the ground that they were buried in", () => {
    const scene = makeScene();
    addGrid(scene).fill(vec(-20, -20, -20), vec(20, 0, 20), 1);
    const { collider } = addRaggedSlab(scene, vec(0, -3, 0));
    run(scene, 400);
    expect(worldCenter(collider).y).toBeGreaterThan(0);
    expect(length(collider.getLinearVelocity())).toBeLessThan(0.05);
  });

  test("wake when they are dug, and so does what lies on them", () => {
    const scene = makeScene();
    addGround(scene);
    const grid = addVoxelBody(scene, [[vec(-2, 0, -2), vec(2, 2, 2)]]);
    const crate = addDynamic(scene, box(0.8), vec(0.5, 2.4, 0.5));
    run(scene, 60);
    expect(crate.sleeping).toBe(true);
    grid.set(0, 1, 0, 0);
    run(scene, 90);
    expectNear(crate.getPosition().y, 1.4, 0.01);
    grid.fill(vec(-2, 0, -2), vec(2, 1, 2), 0);
    run(scene, 90);
    expectNear(grid.collider.getPosition().y, -1, 0.01);
  });

  test("collide as well with their cells 2,000 from their origin", () => {
    const scene = makeScene();
    FLOORS["static grid"](scene, {});
    const grid = addVoxelBody(
      scene,
      [[vec(2000, 0, 0), vec(2006, 2, 4)]],
      { voxelSize: 0.25 },
      { position: vec(-500, 2, 0) },
    );
    grid.collider.setAngularVelocity(vec(0.3, 1, 0.5));
    run(scene, 240);
    expect(grid.collider.sleeping).toBe(true);
    expectNear(worldCenter(grid.collider).y, 0.25, 0.005);
  });

  test.each([
    ["box", (scene) => addStatic(scene, box(9, 0.1, 9, { isTrigger: true }))],
    [
      "grid",
      (scene) => addGrid(scene, { isTrigger: true, voxelSize: 0.25 }).fill(vec(-9, 0, -9), vec(9, 1, 9), 1),
    ],
  ])("enter and leave a trigger %s once, slow or fast", (_, addTrigger) => {
    for (const speed of [3, 200]) {
      const scene = makeScene(WEIGHTLESS);
      addTrigger(scene);
      addRaggedSlab(scene, vec(0, 1.5, 0), {}, { linearVelocity: vec(0, -speed, 0) });
      const events = recordEvents(scene);
      run(scene, 60);
      expect([events.count("triggerEnter"), events.count("triggerExit")]).toEqual([1, 1]);
    }
  });

  test("are drawn as their boxes", () => {
    const scene = makeScene();
    addVoxelBody(scene, [
      [vec(), vec(3, 1, 1)],
      [vec(0, 0, 5), vec(1, 1, 6)],
    ]);
    expect(scene.debugLines().positions.length).toBe(2 * 12 * 6);
  });
});

test.each([20, 30, 40, 44])(
  "a peg that is turned by %i° in a slot of its own width is pressed square",
  (degrees) => {
    const scene = makeScene(WEIGHTLESS);
    const cells = { voxelSize: 0.25 };
    const slot = addVoxelBody(scene, [[vec(-3, -4, -4), vec(4, -1, 4)]], cells, { position: vec(-0.125) });
    const rotation = turn(Y, (degrees * Math.PI) / 180);
    const pose = { rotation, position: rotate(rotation, vec(-0.125, 0, -0.125)) };
    const shankAndHead = [
      [vec(), vec(1, 3, 1)],
      [vec(-3, 3, -3), vec(4, 5, 4)],
    ];
    const peg = addVoxelBody(scene, shankAndHead, cells, pose);
    // The walls come later, since bodies that are placed inside each other part as a crowd.
    run(scene, 1);
    for (const x of [-3, 1]) slot.fill(vec(x, -1, -4), vec(x + 3, 2, 4), 1);
    run(scene, 120);
    // It is still free to turn within the slot's plane.
    const [across, pegAcross] = [slot, peg].map(({ collider }) => rotate(collider.getRotation(), X));
    expect(distance(across, pegAcross)).toBeLessThan(0.02);
  },
);
