// The mistakes that newcomers make, and what the engine tells them.
import { afterEach, describe, expect, test, vi } from "vitest";
import { addDynamic, addGrid, addStatic, capsule, cube, sharedEngine, sphere, vec, X, Y } from "./support.js";

const makeScene = sharedEngine();
const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
afterEach(() => warn.mockClear());

const addJoint = (scene, desc) => scene.addJoint({ a: addDynamic(scene, sphere()), anchor: X, ...desc });
const addWith = (rest) => (scene) => addDynamic(scene, sphere(), X, rest);

describe("an unknown key is accepted, with one warning:", () => {
  test.each([
    [
      "shape",
      /^scree-physics: addCollider: shape is ignored, .* Did you mean shapes\?$/,
      addWith({ shape: cube() }),
    ],
    ["restitution", /restitution on each of its shapes/, addWith({ restitution: 0.5 })],
    ["velocity", /mean linearVelocity/, addWith({ velocity: X })],
    ["postion", /mean position/, addWith({ postion: X })],
    ["userdata", /mean userData/, addWith({ userdata: 1 })],
    ["constructor", /Its keys are type, shapes, /, addWith({ constructor: 1 })],
    [
      "mass",
      /shapes\[0\]\.mass .* density, or mass on its collider/,
      (scene) => addDynamic(scene, sphere(1, { mass: 2 })),
    ],
    ["radius", /a box shape has no such key/, (scene) => addDynamic(scene, cube(1, { radius: 2 }))],
    ["trigger", /^scree-physics: addShape: .*mean isTrigger/, (scene) => addGrid(scene, { trigger: true })],
    [
      "limits",
      /a ball joint .* mean /,
      (scene) => addJoint(scene, { type: "ball", limits: { min: 0, max: 1 } }),
    ],
    [
      "freespin",
      /mean freeSpin/,
      (scene) =>
        addJoint(scene, { type: "hinge", axis: Y, motor: { velocity: 1, maxTorque: 1, freespin: true } }),
    ],
    [
      "stepOffset",
      /mean stepHeight/,
      (scene) => scene.addCharacter({ shape: capsule(), position: Y, stepOffset: 1 }),
    ],
    ["subSteps", /mean substeps/, () => makeScene({ subSteps: 2 })],
    ["isSolid", /mean solid/, (scene) => addGrid(scene).setBlockType(1, { isSolid: false })],
    ["maxDist", /raycast: .*mean maxDistance/, (scene) => scene.raycast(X, Y, { maxDist: 1 })],
    ["collider", /addState: .*mean owner/, (scene) => scene.addState(new Float64Array(1), { collider: 1 })],
    ["layers", /mean layerMask/, (scene) => scene.on("contactEnter", () => {}, { layers: 1 })],
  ])("%s", (key, advice, act) => {
    for (let time = 0; time < 3; time++) act(makeScene());
    expect(warn.mock.calls).toEqual([[expect.stringMatching(advice)]]);
    expect(warn.mock.calls[0][0]).toContain(`${key} is ignored`);
  });
});

test("a key whose value is undefined gets no warning", () => {
  addWith({ colour: undefined })(makeScene());
  expect(warn).not.toHaveBeenCalled();
});

test("the options of a call that is made every frame are soon no longer looked through", () => {
  const scene = makeScene();
  let looks = 0;
  const options = new Proxy({ layerMask: 1 }, { ownKeys: (target) => ++looks && Reflect.ownKeys(target) });
  for (let cast = 0; cast < 1000; cast++) scene.raycast(X, Y, options);
  expect(looks).toBeLessThanOrEqual(200);
});

test.each([
  [/rotation\.w .*quaternion, not Euler angles/, addWith({ rotation: vec(0, 1.57, 0) })],
  [
    /maxSlope .* to 1\.570796 \(radians, not degrees\), got 45$/,
    (scene) => scene.addCharacter({ shape: capsule(), position: Y, maxSlope: 45 }),
  ],
  [/mass .*type "static".*, got 0$/, addWith({ mass: 0 })],
  [/mass .*type "static" and no mass.*, got 0$/, (scene) => addStatic(scene, cube(), X, { mass: 0 })],
  [/position must be \{x, y, z\} .*not an array/, addWith({ position: [0, 1, 0] })],
  [/direction\.y must be a finite number, got NaN$/, (scene) => scene.raycast(X, vec(0, Number.NaN))],
  [/^addCharacter: shape\.height /, (scene) => scene.addCharacter({ shape: capsule(1, -1), position: Y })],
  [
    /^overlap: shape\.size\.z /,
    (scene) => scene.overlap({ type: "box", size: vec(1, 1, -1) }, { position: X }),
  ],
  [/^overlap: pose\.position /, (scene) => scene.overlap(sphere(), {})],
  [/^raycast: blocks\[2\] /, (scene) => scene.raycast(X, Y, { blocks: [1, 2, 300] })],
  [/^fillSphere: only\[1\] /, (scene) => addGrid(scene).fillSphere(X, 1, 1, { only: [1, "2"] })],
])("an error says %s", (message, act) => {
  expect(() => act(makeScene())).toThrow(message);
});
