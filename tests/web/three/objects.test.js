import { readFileSync } from "node:fs";
import { addInstance, addObject, refreshObject } from "scree-physics/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { describe, expect, test } from "vitest";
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

const STATIC = { type: "static" };
const DOWN = { x: 0, y: -1, z: 0 };
const ASKEW = { position: [3, -2, 5], rotation: [0.4, 1.1, -0.7] };
/** It has no symmetry that would hide a mirror or a turn. */
const lopsided = () => new THREE.ConeGeometry(1, 2, 5).rotateZ(0.5).translate(0.4, 0.2, -0.3);
const heightAt = (scene, x, z) => scene.raycast({ x, y: 50, z }, DOWN)?.point.y;

function interleaved(geometry) {
  const { array, count } = geometry.attributes.position;
  const floats = new Float32Array(5 * count).fill(99);
  for (let vertex = 0; vertex < count; vertex++)
    floats.set(array.subarray(3 * vertex, 3 * vertex + 3), 5 * vertex + 2);
  return geometry.setAttribute(
    "position",
    new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(floats, 5), 3, 2),
  );
}

function quantised(geometry, IntegerArray, factor, normalized) {
  const integers = IntegerArray.from(geometry.attributes.position.array, (value) =>
    Math.round(value * factor),
  );
  return geometry.setAttribute("position", new THREE.BufferAttribute(integers, 3, normalized));
}

function instanced() {
  const crowd = pose(new THREE.InstancedMesh(lopsided(), bothSides, 4), { ...ASKEW, scale: [1, 2, 1] });
  for (let index = 0; index < 4; index++) {
    const placer = group({
      position: [3 * index, 0, 0],
      rotation: [index, 0, 0],
      scale: [index === 1 ? -1 : 1, 1, 1],
    });
    placer.updateMatrix();
    crowd.setMatrixAt(index, placer.matrix);
  }
  crowd.count = 3;
  return crowd;
}

function morphed() {
  const geometry = lopsided();
  geometry.morphAttributes.position = [lopsided().scale(2, 1, 1).attributes.position];
  const [plain, widened] = [mesh(geometry), mesh(geometry, { position: [5, 0, 0] })];
  widened.morphTargetInfluences[0] = 0.7;
  return group({}, plain, widened);
}

function skinned() {
  const geometry = lopsided();
  const { count } = geometry.attributes.position;
  geometry.setAttribute("skinIndex", new THREE.BufferAttribute(new Uint8Array(4 * count), 4));
  geometry.setAttribute(
    "skinWeight",
    new THREE.BufferAttribute(
      new Float32Array(4 * count).map((_, at) => +(at % 4 === 0)),
      4,
    ),
  );
  const [skin, bone] = [new THREE.SkinnedMesh(geometry, bothSides), new THREE.Bone()];
  skin.add(bone).bind(new THREE.Skeleton([bone]));
  pose(bone, { position: [0, 2, 0], rotation: [1, 0, 0] });
  return group(ASKEW, skin);
}

const CONVEX = {
  "nested and scaled nodes": () =>
    group({ ...ASKEW, scale: [2, 2, 2] }, group(ASKEW, mesh(lopsided(), { scale: [1, 2, 3] }))),
  "a mirrored node": () => mesh(lopsided(), { ...ASKEW, scale: [1, -2, 1] }),
  "a mirrored parent": () => group({ ...ASKEW, scale: [1, 1, -1] }, mesh(lopsided(), ASKEW)),
  "a sheared child": () => group({ ...ASKEW, scale: [1, 3, 0.5] }, mesh(lopsided(), ASKEW)),
  "an object that is itself sheared": () =>
    group({ scale: [1, 3, 0.5] }, mesh(lopsided(), ASKEW)).children[0],
  "interleaved attributes": () => mesh(interleaved(new THREE.BoxGeometry()), ASKEW),
  "normalised 16-bit positions on a scaled node": () =>
    mesh(quantised(new THREE.BoxGeometry(), Int16Array, 65534, true), { ...ASKEW, scale: [3, 1, 2] }),
  "whole-number positions": () =>
    mesh(quantised(new THREE.BoxGeometry(), Int8Array, 200, false), { scale: [0.01, 0.02, 0.01] }),
  "no index": () => mesh(lopsided().toNonIndexed(), ASKEW),
  "an InstancedMesh": instanced,
  "morph targets": morphed,
  "a skinned mesh": skinned,
};

describe.for(["mesh", "hull"])("as a %s, rays hit what is drawn of", (shape) => {
  test.for(Object.keys(CONVEX))("%s", (name, { scene }) => {
    const object = CONVEX[name]();
    addObject(scene, object, { ...STATIC, shape });
    expectSolidAsDrawn(scene, object);
  });
});

describe("addObject", () => {
  test.for([true, false])("keeps to the draw range, with an index: %s", (hasIndex, { scene }) => {
    const geometry = hasIndex ? new THREE.TorusGeometry() : new THREE.TorusGeometry().toNonIndexed();
    geometry.setDrawRange(300, 900);
    const object = mesh(geometry, ASKEW);
    addObject(scene, object, STATIC);
    expectSolidAsDrawn(scene, object, 300);
  });

  test("makes the example's level solid as GLTFLoader gives it", async ({ scene }) => {
    const bytes = readFileSync(new URL("../../../examples/glb/level.glb", import.meta.url));
    const { scene: level } = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, "");
    addObject(scene, level, STATIC);
    expectSolidAsDrawn(scene, level, 3);
  });

  test("gives a dynamic collider hulls and others meshes, with the desc's settings", ({ scene }) => {
    const object = mesh(new THREE.BoxGeometry(), { position: [1, 2, 3], scale: [1, 2, 3] });
    const body = addObject(scene, object, {
      type: "dynamic",
      layer: 2,
      material: { density: 10, friction: 0.25 },
    });
    const [shape] = body.shapes;
    expect([shape.type, shape.friction, body.layer]).toEqual(["hull", 0.25, 2]);
    expect([body.userData === object, shape.userData === object]).toEqual([true, true]);
    expectNear([body.mass, body.getPosition().z], [60, 3], 0.01);
    expect(addObject(scene, object, { type: "kinematic" }).shapes[0].type).toBe("mesh");
  });

  test.for([
    ["box", new THREE.BoxGeometry(1, 2, 3), { size: { x: 2, y: 4, z: 6 } }],
    ["sphere", new THREE.SphereGeometry(1), { radius: expect.closeTo(2) }],
    ["cylinder", new THREE.CylinderGeometry(1, 1, 3), { radius: expect.closeTo(2), height: 6 }],
    ["capsule", new THREE.CapsuleGeometry(1, 3), { radius: expect.closeTo(2), height: expect.closeTo(6) }],
  ])("fits a %s to a mesh that is off its origin and mirrored", ([shape, geometry, sizes], { scene }) => {
    const object = group(
      {},
      mesh(geometry.clone().translate(1, 0, 0), { position: [0, 5, 0], scale: [-2, 2, 2] }),
    );
    const [made] = addObject(scene, object, { type: "dynamic", shape }).shapes;
    expect(made.getGeometry()).toEqual({ type: shape, ...sizes });
    expectNear(made.getPosition(), [-2, 5, 0]);
  });

  test("leaves out lines, meshes that draw nothing and what the filter refuses, but not what is hidden", ({
    scene,
  }) => {
    const [hidden, refused] = [0, 3].map((x) => mesh(new THREE.BoxGeometry(), { position: [x, 0, 0] }));
    hidden.visible = false;
    const nothing = [
      new THREE.Line(lopsided()),
      mesh(new THREE.BufferGeometry()),
      mesh(lopsided(), { scale: [0, 0, 0] }),
    ];
    const collider = addObject(scene, group({}, hidden, refused, ...nothing), {
      ...STATIC,
      filter: (part) => part !== refused,
    });
    expect(collider.shapes.map(({ userData }) => userData === hidden)).toEqual([true]);
  });

  test.for(["mesh", "hull"])(
    "shares a geometry's %s across calls, and keeps none once its users are gone",
    (shape, { physics }) => {
      const geometry = new THREE.SphereGeometry(1, 64, 32);
      const before = physics.allocatedBytes;
      const bytesFor = (pick) => {
        const scene = physics.createScene();
        const add = (_, index) =>
          addObject(scene, mesh(pick(), { scale: [1, 1, 1 + index] }), { ...STATIC, shape });
        // The shape that it was first made for need not last.
        const [first] = [add(0, 0), add(0, 1)];
        first.destroy();
        Array.from({ length: 20 }, add);
        const bytes = physics.allocatedBytes - before;
        scene.destroy();
        return bytes;
      };
      const [shared, apart] = [bytesFor(() => geometry), bytesFor(() => geometry.clone())];
      // No hull of 64 vertices fits in less than their coordinates.
      expect(apart - shared).toBeGreaterThan(20 * 64 * 12);
      expect(physics.allocatedBytes).toBe(before);
    },
  );

  test("reads a geometry again once it has changed", ({ scene }) => {
    const geometry = new THREE.BoxGeometry();
    addObject(scene, mesh(geometry), STATIC);
    addObject(scene, mesh(geometry.scale(1, 4, 1), { position: [5, 0, 0] }), STATIC);
    expectNear([heightAt(scene, 0, 0), heightAt(scene, 5, 0)], [0.5, 2]);
  });

  test("names what is wrong, and adds nothing", ({ scene }) => {
    const good = () => mesh(new THREE.BoxGeometry());
    const [holed, overrun] = [good(), good()];
    holed.name = "wall";
    holed.geometry.attributes.position.setY(7, Number.NaN);
    overrun.geometry.index.setX(4, 24);
    for (const [call, message] of [
      [
        () => addObject(scene, group({}, good(), holed), STATIC),
        /^addObject: the Mesh "wall" .* vertex 7 is \(.*NaN/,
      ],
      [() => addObject(scene, overrun, STATIC), /index 4 is 24, but it has 24 vertices/],
      [() => addObject(scene, group({}), STATIC), /a Group has no mesh/],
      [() => addObject(scene, { scene: good() }, STATIC), /a loaded glTF; pass its \.scene/],
      [() => addObject(new THREE.Scene(), good(), STATIC), /scene must be a Scene of Scree's/],
      [() => addObject(scene, good()), /desc must be an object/],
      [
        () => addObject(scene, good(), { ...STATIC, shape: "trimesh" }),
        /shape must be one of "mesh", .* not "trimesh"/,
      ],
      [() => addObject(scene, good(), { type: "dynamic", shape: "mesh" }), /hull/],
      [() => addInstance(scene, good(), 0, STATIC), /must be an InstancedMesh/],
      [() => addInstance(scene, instanced(), 3, STATIC), /below mesh\.count, 3, not 3/],
      [() => refreshObject({}), /must come from addObject/],
    ]) {
      expect(call).toThrow(message);
    }
    expect(scene.colliders).toEqual([]);
  });
});

test("refreshObject follows a new scale, and spares the motion and the shapes that were added by hand", ({
  scene,
}) => {
  const object = mesh(new THREE.BoxGeometry());
  const body = addObject(scene, object, {
    type: "dynamic",
    gravityScale: 0,
    linearVelocity: { x: 0, y: 0, z: 1 },
  });
  const sensor = body.addShape({ type: "sphere", radius: 0.1, isTrigger: true });
  object.scale.set(1, 4, 1);
  refreshObject(body);
  expect(() => refreshObject(body, { shape: "mesh" })).toThrow(/refreshObject/);
  step(scene, 60);
  expect([body.shapes.length, sensor.destroyed]).toEqual([2, false]);
  expectNear([heightAt(scene, 0, 1), body.getPosition().z], [2, 1], 1e-3);
});
