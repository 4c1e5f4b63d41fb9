import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
  capsule,
  cube,
  expectNear,
  sharedEngine,
  sphere,
  turn,
  vec,
  X,
  Y,
  Z,
} from "./support.js";

const makeScene = sharedEngine();

const hinge = (scene, desc) =>
  scene.addJoint({ type: "hinge", a: addDynamic(scene, cube()), anchor: X, axis: Z, ...desc });
const spring = (scene, desc) =>
  scene.addJoint({ type: "spring", a: addDynamic(scene, cube()), anchor: vec(), anchorB: Y, ...desc });

/** How to make each kind of object from a desc, and for each setting its default and another value. */
const KINDS = {
  scene: [
    (_, desc) => makeScene(desc),
    {
      substeps: [4, 9],
      sleep: [true, false],
      triggersMeetTriggers: [false, true],
      gravity: [vec(0, -9.81), vec(1, 2, 3)],
    },
  ],
  collider: [
    (scene, desc) => addDynamic(scene, cube(), vec(), desc),
    {
      type: ["dynamic", "kinematic"],
      enabled: [true, false],
      layer: [0, 31],
      mass: [1000, 2.5],
      linearDamping: [0, 0.5],
      angularDamping: [0, 0.25],
      gravityScale: [1, -2],
      lockRotation: [false, true],
      continuous: [false, true],
      maxAngularSpeed: [Infinity, 7],
      maxDepenetrationSpeed: [3, 0.5],
      sleepSpeed: [0.05, 0],
      reportsAllContacts: [false, true],
      userData: [undefined, "mine"],
      position: [vec(), vec(1, 2, 3)],
      rotation: [turn(X, 0), turn(Y, 1)],
      linearVelocity: [vec(), vec(1, 2, 3)],
      angularVelocity: [vec(), vec(3, 2, 1)],
      inertia: [vec(1000 / 6, 1000 / 6, 1000 / 6), vec(1, 0, 3)],
      centerOfMass: [vec(), vec(0, 0.25, 0)],
      lockPosition: [
        { x: false, y: false, z: false },
        { x: true, y: false, z: true },
      ],
    },
  ],
  shape: [
    (scene, desc) => addDynamic(scene, capsule(0.25, 1, desc)).shapes[0],
    {
      radius: [0.25, 2],
      height: [1, 0],
      density: [1000, 8],
      friction: [0.6, 1.5],
      staticFriction: [0.6, 0.75],
      restitution: [0, 1],
      frictionCombine: ["average", "multiply"],
      restitutionCombine: ["average", "max"],
      isTrigger: [false, true],
      userData: [undefined, "mine"],
      position: [vec(), vec(1, 2, 3)],
      rotation: [turn(X, 0), turn(Y, 1)],
    },
  ],
  box: [(scene, desc) => addDynamic(scene, cube(1, desc)).shapes[0], { size: [vec(1, 1, 1), vec(1, 2, 3)] }],
  grid: [addGrid, { voxelSize: [1, 0.25] }],
  hinge: [
    hinge,
    {
      breakForce: [Infinity, 10],
      breakTorque: [Infinity, 20],
      collideConnected: [false, true],
      massScaleA: [1, 2],
      massScaleB: [1, 4],
      inertiaScaleA: [1, 0.5],
      inertiaScaleB: [1, 0.25],
      userData: [undefined, "mine"],
      anchor: [X, vec(1, 2, 3)],
      axis: [Z, vec(-1, 0, 0)],
      limits: [null, { min: -1, max: 2, stiffness: 3, damping: 4 }],
      motor: [null, { velocity: -1, maxTorque: Infinity, freeSpin: true, gearRatio: 2 }],
    },
  ],
  spring: [
    spring,
    {
      minDistance: [1, 0.5],
      maxDistance: [1, Infinity],
      stiffness: [0, 30],
      damping: [0, 2],
      anchorB: [Y, Z],
    },
  ],
  character: [
    (scene, desc) => scene.addCharacter({ shape: sphere(), position: vec(), ...desc }),
    {
      stepHeight: [0.5, 1],
      snapDistance: [0, 0.25],
      keepOnLedge: [false, true],
      pushesBodies: [true, false],
      maxSlope: [Math.PI / 4, 1],
      slideOnSteepSlopes: [true, false],
      skinWidth: [0.01, 0.05],
      layer: [0, 7],
      blockMask: [0xffffffff, 0x80000001],
      userData: [undefined, "mine"],
      position: [vec(), vec(1, 2, 3)],
      up: [Y, X],
      shape: [sphere(), capsule(0.25, 1)],
    },
  ],
};

function expectValue(actual, expected) {
  if (Number.isFinite(expected))
    expectNear(actual, expected, 1e-6 * Math.max(1, Math.min(1e3, Math.abs(expected))));
  else if (expected && typeof expected === "object") {
    expect(Object.keys(actual).sort()).toEqual(Object.keys(expected).sort());
    for (const key in expected) expectValue(actual[key], expected[key]);
  } else expect(actual).toBe(expected);
}

describe.each(Object.entries(KINDS))("a %s", (_, [make, settings]) => {
  test.each(Object.entries(settings))(
    "has a default %s, takes one from its desc, and changes it",
    (name, [usual, other]) => {
      const suffix = name[0].toUpperCase() + name.slice(1);
      const isProperty = typeof other !== "object";
      const read = (object) => (isProperty ? object[name] : object[`get${suffix}`]());
      const write = (object, value) =>
        isProperty ? Object.assign(object, { [name]: value }) : object[`set${suffix}`](value);

      const plain = make(makeScene(), {});
      expectValue(read(plain), usual);
      write(plain, other);
      expectValue(read(plain), other);

      const described = make(makeScene(), { [name]: other });
      expectValue(read(described), other);
      write(described, usual);
      expectValue(read(described), usual);
    },
  );
});

test("a number reads back as it was written, though the core holds floats", () => {
  const body = addDynamic(makeScene(), sphere(0.3, { restitution: 0.1 }), vec(), { mass: 0.7 });
  expect([body.mass, body.shapes[0].radius, body.shapes[0].restitution, body.shapes[0].friction]).toEqual([
    0.7, 0.3, 0.1, 0.6,
  ]);
});

test("staticFriction follows friction until it is set", () => {
  const [shape] = addDynamic(makeScene(), sphere()).shapes;
  shape.friction = 0.25;
  expect(shape.staticFriction).toBe(0.25);
  Object.assign(shape, { staticFriction: 1, friction: 0.5 });
  expect(shape.staticFriction).toBe(1);
});

test("inputs are read by property, copied, and normalised", () => {
  class Vector {
    get x() {
      return 1;
    }
    get y() {
      return 2;
    }
    get z() {
      return 3;
    }
  }
  const rotation = { x: 0, y: 0, z: 0, w: 1e-30 };
  const body = addDynamic(makeScene(), sphere(), new Vector(), { rotation });
  rotation.x = 5;
  expect([body.getPosition(), body.getRotation()]).toEqual([vec(1, 2, 3), turn(X, 0)]);
});
