// The defaults that the reference states, for what a desc leaves out.
import { expect, test } from "vitest";
import { addDynamic, addStatic, capsule, cube, sharedEngine, sphere, vec, X, Y } from "./support.js";

const makeScene = sharedEngine();
const addJoint = (scene, desc) => scene.addJoint({ a: addDynamic(scene, sphere()), anchor: vec(), ...desc });

test("of a scene, a shape, a fluid and a mesh", () => {
  const scene = makeScene();
  expect([scene.getGravity(), scene.substeps, scene.bounceThreshold]).toEqual([vec(0, -9.81, 0), 4, 1]);
  const [pool] = addStatic(scene, cube(1, { isTrigger: true, fluid: {} })).shapes;
  expect(pool.getFluid()).toEqual({ density: 1000, drag: 2, flow: vec() });
  const [mesh] = addStatic(scene, { type: "mesh", positions: [0, 0, 0, 0, 0, 1, 1, 0, 0] }).shapes;
  expect([mesh.rollingResistance, mesh.getSurfaceVelocity(), mesh.getFluid()]).toEqual([0, vec(), null]);
  expect([mesh.oneSided, mesh.getScale()]).toEqual([false, vec(1, 1, 1)]);
});

test("of a hull's vertices", () => {
  const points = Array.from({ length: 500 }, (_, index) => {
    const y = (index + 0.5) / 250 - 1;
    const radius = Math.sqrt(1 - y * y);
    return [radius * Math.cos(2.4 * index), y, radius * Math.sin(2.4 * index)];
  });
  const hull = makeScene.physics.createHull(points.flat());
  expect(hull.getTriangles().positions).toHaveLength(3 * 64);
  hull.destroy();
});

test("of joints and drives", () => {
  const scene = makeScene();
  const hinge = addJoint(scene, { type: "hinge", axis: X, drive: { target: 1 } });
  expect(hinge.getDrive()).toEqual({
    target: 1,
    velocity: 0,
    frequency: 10,
    dampingRatio: 1,
    maxForce: Infinity,
  });
  expect([hinge.angle, hinge.getLimits(), hinge.getMotor()]).toEqual([0, null, null]);
  const grab = addJoint(scene, { type: "grab", anchor: Y });
  expect([grab.frequency, grab.dampingRatio, grab.getTarget()]).toEqual([5, 1, Y]);
  const { x, ...unnamed } = addJoint(scene, { type: "generic", axes: { x: "free" } }).getAxes();
  expect([x, ...Object.values(unnamed)]).toEqual(["free", ...Array(5).fill("locked")]);
});

test("of wheels and characters", () => {
  const scene = makeScene();
  const chassis = addDynamic(scene, cube());
  const [wheel] = scene.addVehicle({ chassis, wheels: [{ position: X, radius: 0.5 }] }).wheels;
  expect([wheel.travel, wheel.frequency, wheel.dampingRatio, wheel.grip]).toEqual([0.3, 1.5, 0.5, 1.2]);
  const character = scene.addCharacter({ shape: capsule(), position: vec(5) });
  expect([character.mass, character.maxPushForce, character.crushed]).toEqual([0, Infinity, false]);
});

test("of a split, whose counts may be of any size", () => {
  const piecesOf = (options) => {
    const [grid] = addStatic(makeScene(), { type: "voxels" }).shapes;
    grid.fill(vec(), vec(4, 1, 1), 1);
    grid.set(1, 0, 0, 0);
    return grid.split(options).pieces.map(({ cellCount }) => cellCount);
  };
  for (const maxCells of [undefined, 2 ** 32, Infinity]) expect(piecesOf({ maxCells })).toEqual([1, 2]);
  expect(piecesOf({ minCells: 2 ** 32 })).toEqual([]);
});
