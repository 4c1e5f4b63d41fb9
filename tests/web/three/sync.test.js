import { addInstance, addObject, createDebugLines, syncObjects } from "scree-physics/three";
import * as THREE from "three";
import { describe, expect, test, vi } from "vitest";
import {
  bothSides,
  expectNear,
  expectSolidAsDrawn,
  group,
  mesh,
  pose,
  provideScene,
  step,
} from "./support.js";

provideScene();

const TUMBLING = {
  type: "dynamic",
  linearVelocity: { x: 1, y: 2, z: 3 },
  angularVelocity: { x: 2, y: -1, z: 3 },
};
const ASKEW = { position: [3, -2, 5], rotation: [0.4, 1.1, -0.7] };
const lopsided = () => new THREE.ConeGeometry(1, 2, 5).rotateZ(0.5).translate(0.4, 0.2, -0.3);
const cube = (placement) => mesh(new THREE.BoxGeometry(), placement);
const worldPosition = (object) => object.getWorldPosition(new THREE.Vector3());

describe("syncObjects", () => {
  test.for([
    ["no parent", null, true],
    ["a turned and evenly scaled parent", { ...ASKEW, scale: [2, 2, 2] }, true],
    ["a mirrored parent", { ...ASKEW, scale: [1, -1, 1] }, true],
    ["a stretched parent", { ...ASKEW, scale: [1, 3, 0.5] }, false],
  ])("draws a tumbling body where it collides, under %s", ([, parent, keepsAutoUpdate], { scene }) => {
    const object = mesh(lopsided(), { ...ASKEW, scale: [1, 2, 0.7] });
    if (parent) group(parent, object);
    addObject(scene, object, TUMBLING);
    for (let round = 0; round < 2; round++) {
      step(scene, 20);
      syncObjects(scene);
      expectSolidAsDrawn(scene, object);
    }
    expect(object.matrixAutoUpdate).toBe(keepsAutoUpdate);
  });

  test("blends by alpha", ({ scene }) => {
    const object = cube();
    addObject(scene, object, { type: "dynamic", gravityScale: 0, linearVelocity: { x: 6, y: 0, z: 0 } });
    step(scene, 2);
    syncObjects(scene, 0.25);
    expectNear(object.position, [0.125, 0, 0]);
  });

  test("places a body that is the child of another, whichever was added first", ({ scene }) => {
    const child = cube({ position: [0, 5, 0] });
    const parent = cube().add(child);
    const bodies = [child, parent].map((object) =>
      addObject(scene, object, { ...TUMBLING, filter: (part) => part === object }),
    );
    step(scene, 30);
    syncObjects(scene);
    expectNear(worldPosition(child), bodies[0].getPosition());
    expectNear(worldPosition(parent), bodies[1].getPosition());
  });

  test("leaves a sleeping body's object alone, until its parent moves or it gets another", ({ scene }) => {
    const object = cube({ position: [1, 2, 3] });
    const parent = group({}, object);
    addObject(scene, object, { type: "dynamic" }).sleep();
    syncObjects(scene);
    object.position.y = 99;
    step(scene, 2);
    syncObjects(scene);
    expect(object.position.y).toBe(99);
    for (const change of [() => pose(parent, { ...ASKEW, scale: [2, 2, 2] }), () => group({}, object)]) {
      change();
      syncObjects(scene);
      expectNear(worldPosition(object), [1, 2, 3]);
      expectNear(object.getWorldScale(new THREE.Vector3()), [1, 1, 1]);
    }
  });

  test("moves only dynamic colliders' objects, unless sync says otherwise", ({ scene }) => {
    const descs = [
      { type: "kinematic" },
      { type: "kinematic", sync: true },
      { type: "dynamic", sync: false },
    ];
    const objects = descs.map((desc, index) => {
      const object = cube({ position: [0, 0, 3 * index] });
      addObject(scene, object, { ...desc, linearVelocity: { x: 1, y: 0, z: 0 } });
      return object;
    });
    step(scene, 60);
    syncObjects(scene);
    expectNear(
      objects.map(({ position }) => position.x),
      [0, 1, 0],
    );
  });

  test("follows a restore, also of a body that was destroyed since", ({ scene }) => {
    const object = cube({ position: [0, 9, 0] });
    const body = addObject(scene, object, { type: "dynamic" });
    const snapshot = scene.snapshot();
    step(scene, 30);
    syncObjects(scene);
    body.destroy();
    syncObjects(scene);
    expect(object.position.y).toBeLessThan(8);
    scene.restore(snapshot);
    syncObjects(scene);
    expectNear(object.position, [0, 9, 0]);
  });

  test("moves instances, and the bounds by which three.js culls and picks them", ({ scene }) => {
    const crowd = pose(new THREE.InstancedMesh(lopsided(), bothSides, 3), { ...ASKEW, scale: [2, 1, 1] });
    for (let index = 0; index < 3; index++) {
      crowd.setMatrixAt(index, new THREE.Matrix4().makeScale(1, 1 + index, 1).setPosition(4 * index, 0, 0));
      addInstance(scene, crowd, index, TUMBLING);
    }
    crowd.computeBoundingSphere();
    const { version } = crowd.instanceMatrix;
    step(scene, 150);
    syncObjects(scene);
    expect(crowd.instanceMatrix.version).toBeGreaterThan(version);
    expectSolidAsDrawn(scene, crowd, 200);
  });

  test("refuses three.js's scene", () => {
    expect(() => syncObjects(new THREE.Scene())).toThrow(/not three\.js's/);
  });
});

test("createDebugLines draws the scene's lines as they grow and shrink", ({ scene }) => {
  const lines = createDebugLines(scene);
  const freed = vi.fn();
  lines.geometry.addEventListener("dispose", freed);
  const bodies = [0, 1, 2].map((x) =>
    addObject(scene, cube({ position: [2 * x, 0, 0] }), { type: "dynamic", shape: "box" }),
  );
  for (const body of bodies) {
    lines.update();
    const { positions, colors } = scene.debugLines();
    const { attributes, drawRange } = lines.geometry;
    expect(drawRange.count).toBe(positions.length / 3);
    expect(attributes.position.array.subarray(0, positions.length)).toEqual(positions);
    expect(attributes.color.array.subarray(0, colors.length)).toEqual(colors);
    body.destroy();
  }
  expect(freed).toHaveBeenCalled();
});
