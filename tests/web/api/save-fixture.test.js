// A save of format 1 must open whole for ever. What it holds is compared with the descs that it was built from.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as fixture from "./fixtures/format-1.js";
import { distance, run, sharedEngine, vec } from "./support.js";

const makeScene = sharedEngine();
const DOWN = vec(0, -1, 0);

function crc32(bytes) {
  let sum = -1;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 && 0xedb88320);
  }
  return ~sum >>> 0;
}

/** The save as a release with other caches sees it: the word that names their layout is changed. */
function withForeignCaches(bytes) {
  let at = 20;
  while (bytes.toString("latin1", at, at + 4) !== "CACH") at += 8 + bytes.readUint32LE(at + 4);
  bytes[at + 8] ^= 0x55;
  bytes.writeUint32LE(crc32(bytes.subarray(20)), 16);
  return bytes;
}

function near(value) {
  if (typeof value === "number") return expect.closeTo(value, 4);
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(near);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, near(member)]));
}

/** Reads each key of a desc from an object, through its `getName` or else as a property. */
function expectDescribed(object, desc) {
  const read = (key) => object[`get${key[0].toUpperCase()}${key.slice(1)}`]?.() ?? object[key];
  expect(Object.fromEntries(Object.keys(desc).map((key) => [key, read(key)]))).toEqual(near(desc));
}

describe.each([
  ["as it was written", (bytes) => bytes],
  ["with its caches skipped", withForeignCaches],
])("the save of format 1, %s,", (_, alter) => {
  function load() {
    const scene = makeScene.physics.loadScene(alter(readFileSync(fixture.SAVE)));
    return { scene, ...Object.fromEntries(scene.colliders.map((each) => [each.userData, each])) };
  }

  test("has its settings, and the layers and colliders that pass through each other", () => {
    const { scene, ...named } = load();
    expectDescribed(scene, fixture.SCENE);
    expect([scene.getLayerCollision(...fixture.PARTED_LAYERS), scene.getLayerCollision(3, 4)]).toEqual([
      false,
      true,
    ]);
    const [a, b] = fixture.PARTED_COLLIDERS.map((name) => named[name]);
    expect([scene.getPairCollision(a, b), scene.getPairCollision(a, named.crate)]).toEqual([false, true]);
  });

  test("has the ids and the order of the scene that it was made from, and gives out the same next ids", () => {
    const idsOf = (scene) => {
      scene.addCollider({ type: "static", shapes: [{ type: "plane" }] });
      return scene.colliders.map(({ id, userData, shapes }) => [
        id,
        userData,
        shapes.map((shape) => shape.id),
      ]);
    };
    expect(idsOf(load().scene)).toEqual(idsOf(fixture.buildScene(makeScene.physics)));
  });

  test.each(Object.entries(fixture.COLLIDERS))("has the collider %s", (name, { shapes, ...desc }) => {
    const collider = load()[name];
    expectDescribed(collider, desc);
    expect(collider.shapes).toHaveLength(shapes.length);
    // The data of a geometry has no getter; the tests below look at it.
    for (const [index, { points, positions, indices, heights, ...shape }] of shapes.entries())
      expectDescribed(collider.shapes[index], shape);
  });

  test("has the hull, the mesh and the heights", () => {
    const { scene, compound, ramp, hills } = load();
    expect(compound.shapes.at(-1).getGeometry().hull.volume).toBeCloseTo((1 * 2 * 3) / 6, 5);
    const hits = [1, 3].map((along) => scene.raycast(vec(50 + along, 9, along), DOWN));
    expect(hits.map(({ shape, triangle, point }) => [shape.collider, triangle, point.y])).toEqual([
      [ramp, 1, near(1.25)],
      [ramp, 2, near(1.75)],
    ]);
    const [field] = hills.shapes;
    const { heights, columns } = fixture.COLLIDERS.hills.shapes[0];
    expect(
      heights.map((_height, index) => field.getHeight(index % columns, Math.floor(index / columns))),
    ).toEqual(heights);
    expect([field.isHole(...fixture.HOLE), field.isHole(1, 1)]).toEqual([true, false]);
  });

  test("has the cells, their block types, and the edit that no split has seen", () => {
    const { scene, tower, raft, ground } = load();
    const [grid] = tower.shapes;
    const isWithin = (cell, [min, max]) =>
      [..."xyz"].every((axis) => cell[axis] >= min[axis] && cell[axis] < max[axis]);
    const wrong = [];
    for (let x = -4; x <= 32; x++)
      for (let y = -1; y <= 16; y++)
        for (let z = -1; z <= 16; z++) {
          const block = fixture.FILLS.findLast((fill) => isWithin({ x, y, z }, fill))?.[2] ?? 0;
          if (grid.get(x, y, z) !== block) wrong.push([x, y, z]);
        }
    expect(wrong).toEqual([]);

    const overCell = (x) => scene.raycast(vec(70 + (x + 0.5) / 2, 9, 0.25), DOWN);
    expect([overCell(3).block, overCell(3).point.y]).toEqual([fixture.SLAB, near(1.25)]);
    expect(overCell(5).shape.collider).toBe(ground);
    expect(raft.mass).toBeCloseTo(3 * 2 ** 3 * fixture.RAFT_DENSITY, 1);
    expect(grid.split().pieces.map((piece) => piece.getBounds())).toEqual([
      { min: vec(0, 3, 0), max: vec(1, 5, 1) },
    ]);
  });

  test("has every kind of joint, and one that is broken", () => {
    const { scene, crate } = load();
    const [thread, ...joints] = scene.joints;
    expect([thread.userData, thread.a, thread.b, thread.broken]).toEqual(["thread", crate, undefined, true]);
    expect(joints).toHaveLength(fixture.JOINTS.length);
    for (const [index, desc] of fixture.JOINTS.entries()) {
      const joint = joints[index];
      expectDescribed(joint, desc);
      expect([joint.a.getPosition(), joint.b?.getPosition().z, joint.broken]).toEqual([
        desc.anchor,
        fixture.TO_WORLD.includes(desc.type) ? undefined : 22,
        false,
      ]);
    }
    expect(joints.at(-1).getTarget()).toEqual(fixture.GRAB_TARGET);
  });

  test("has the character and the vehicle", () => {
    const { scene, chassis } = load();
    expect([scene.characters.length, scene.vehicles.length]).toEqual([1, 1]);
    expectDescribed(scene.characters[0], fixture.CHARACTER);
    const [vehicle] = scene.vehicles;
    expect([vehicle.chassis, vehicle.userData, vehicle.wheels.length]).toEqual([chassis, "bike", 2]);
    for (const [index, desc] of fixture.WHEELS.entries()) expectDescribed(vehicle.wheels[index], desc);
    expectDescribed(vehicle.wheels[0], fixture.CONTROLS);
  });

  test("steps: the crate stays on the ground, the raft lands, the belt rises and the weld holds", () => {
    const { scene, crate, ground, raft, belt } = load();
    run(scene, 120);
    expect(crate.getPosition().y).toBeCloseTo(0.5, 2);
    expect(crate.getContacts()).toEqual(ground.shapes);
    expect(raft.getPosition().y).toBeCloseTo(0, 1);
    expect(belt.getPosition().y).toBeCloseTo(1.5, 3);
    const { a, b } = scene.joints[1];
    expect(a.getPosition().y).toBeLessThan(8);
    expect(distance(a.getPosition(), b.getPosition())).toBeCloseTo(2, 1);
  });
});
