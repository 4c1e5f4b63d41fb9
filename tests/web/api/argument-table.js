// Every public member, with a good value and the bad ones for each of its arguments.
import {
  addDynamic,
  addGrid,
  addGround,
  addKinematic,
  capsule,
  cube,
  run,
  sphere,
  vec,
  X,
  Y,
  Z,
} from "./support.js";

/** How an error shows a value. */
function shown(value) {
  if (typeof value === "string") return `"${value}"`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  if ("length" in value) return `${value.constructor.name}(${value.length})`;
  return `{${Object.entries(value)
    .map(([key, member]) => `${key}: ${shown(member)}`)
    .join(", ")}}`;
}

/** A bad value whose error has another `ending` than "got" and the whole value. */
const ending = (value, text) => ({ value, ending: text });
const toBad = (value) =>
  value?.ending ? [value.value, undefined, value.ending] : [value, undefined, `, got ${shown(value)}`];
const valuesOf = ({ bad }) => bad.map(([value]) => value);

/**
 * An argument has a `good` value and `bad` ones, as `[value, part, ending]`. The error must name `part` if there is
 * one, else the argument, and end in `ending`, which gives the offending value or the cause. A value that is a
 * function of the fixture is `lazy`.
 */
const argument = (good, bad) => ({ good, bad: bad.map(toBad) });
const lazy = (get) => Object.assign(get, { lazy: true });
const optional = ({ good, bad }) => ({ good, bad: bad.filter(([value]) => value !== undefined) });
const nullable = ({ good, bad }) => ({ good, bad: bad.filter(([value]) => value !== null) });

const NOT_NUMBERS = [undefined, null, "1", true, {}, [1], 1n, Symbol("number"), Number.NaN, -Infinity];
const NOT_OBJECTS = [undefined, null, 5, "text", true];
const ARRAYS = [[], [true, false, true], [1, 2, 3], new Float32Array(3)];

/** A vector as some maths libraries have it: an array that also has x, y and z. */
export function arrayVector(Base, x = 0, y = 0, z = 0) {
  class Vector extends Base {}
  for (const [index, key] of [..."xyzw"].entries()) {
    Object.defineProperty(Vector.prototype, key, {
      get() {
        return this[index];
      },
      set(value) {
        this[index] = value;
      },
    });
  }
  return Vector.of(x, y, z, 0);
}

const signed = argument(0.5, [...NOT_NUMBERS, Infinity, 1e300, -1e300]);
const maximum = argument(Infinity, [...NOT_NUMBERS, -1]);
const amount = argument(0.5, [...NOT_NUMBERS, Infinity, 1e300, -1, -1e-50]);
const positive = argument(0.5, [...valuesOf(amount), 0]);
const whole = (good, ...beyond) => argument(good, [...NOT_NUMBERS, Infinity, 0.5, ...beyond]);
const layer = whole(3, -1, 32);
const mask = whole(-1, 2 ** 32, -(2 ** 31) - 1);
const block = whole(1, -1, 256);
const coordinate = whole(1, 2 ** 21 + 2, -(2 ** 20) - 1);
const flag = argument(true, [undefined, null, 0, 1, "true", {}]);
const choice = (good) => argument(good, [undefined, null, 0, "", "Other", "constructor", {}]);
const callback = argument(() => true, [undefined, null, 5, "text", {}]);
const out = argument(undefined, [5, "text", true, ...ARRAYS]);
const outList = argument(undefined, [5, "text", {}, new Float32Array(3)]);
const outHits = {
  good: undefined,
  bad: [...outList.bad, ...out.bad.map(([value, , end]) => [[{}, value], "out[1]", end])],
};
const typed = (Type, length) =>
  argument(new Type(length), [
    ...NOT_OBJECTS,
    Array(length).fill(0),
    new Float64Array(length),
    new Type(length - 1),
  ]);

function record(members) {
  const goodOf = (fixture) =>
    Object.fromEntries(Object.entries(members).map(([key, { good }]) => [key, resolve(good, fixture)]));
  const withBadMember = Object.entries(members).flatMap(([key, { bad }]) =>
    bad.map(([value, part, end]) => [
      lazy((fixture) => ({ ...goodOf(fixture), [key]: resolve(value, fixture) })),
      part ?? key,
      end,
    ]),
  );
  const notRecords = [...NOT_OBJECTS, ...ARRAYS, arrayVector(Array)];
  return { good: lazy(goodOf), bad: [...notRecords.map(toBad), ...withBadMember] };
}
const options = (members) =>
  Object.fromEntries(Object.entries(members).map(([key, member]) => [key, optional(member)]));
/** With a `name`, the error must say which item is bad. */
const list = ({ good, bad }, name) => ({
  good: lazy((fixture) => [resolve(good, fixture)]),
  bad: [
    ...[...NOT_OBJECTS, {}].map(toBad),
    ...bad.map(([value, part, end]) => [
      lazy((fixture) => [resolve(good, fixture), resolve(value, fixture)]),
      name ? `${name}[1]${part ? `.${part}` : ""}` : part,
      end,
    ]),
  ],
});
const also = ({ good, bad }, ...more) => ({ good, bad: [...bad, ...more.map(toBad)] });

/** The error must name the vector, and not only its component. */
function components(keys, component) {
  const good = Object.fromEntries([...keys].map((key) => [key, component.good]));
  const withBadComponent = [...keys].flatMap((key) =>
    component.bad.map(([value, , end]) => ending({ ...good, [key]: value }, end)),
  );
  return argument(good, [...NOT_OBJECTS, ...ARRAYS, ...withBadComponent]);
}
const finite = argument(0.5, [...NOT_NUMBERS, Infinity]);
const vector = components("xyz", signed);
const extents = components("xyz", amount);
const cell = components("xyz", coordinate);
const direction = also(components("xyz", finite), ending(vec(), ", got (0, 0, 0)"));
const rotation = also(components("xyzw", finite), ending({ ...vec(), w: 0 }, ", got (0, 0, 0, 0)"));
const locks = argument({ x: true }, [undefined, null, 5, "x", ...ARRAYS, ending({ y: 1 }, ", got 1")]);
const pose = record({ position: vector, rotation: optional(rotation) });
/** A build may rename the class. */
const SHAPE_SHOWN = /, got an object \(\w+\)$/;
const collider = (pick) =>
  argument(lazy(pick), [
    ...NOT_OBJECTS,
    {},
    ending(
      lazy((f) => f.shape),
      SHAPE_SHOWN,
    ),
    ending(
      lazy((f) => f.foreign),
      " is a collider of another scene",
    ),
    ending(
      lazy((f) => f.gone),
      " is a destroyed collider",
    ),
  ]);

const geometries = [
  { type: choice("sphere"), radius: amount },
  { type: choice("box"), size: extents },
  { type: choice("capsule"), radius: amount, height: amount },
];
/** Good as the first of `variants`, and bad as any. */
const anyOf = (variants) => ({ good: variants[0].good, bad: variants.flatMap(({ bad }) => bad) });
const notConvex = { bad: ["plane", "voxels"].map((type) => [{ type }, "type", `, got "${type}"`]) };
const convex = anyOf([...geometries.map(record), notConvex]);

const SCENE_SETTINGS = { substeps: whole(2, 0, 65), sleep: flag, triggersMeetTriggers: flag };
const SHAPE_SETTINGS = {
  isTrigger: flag,
  density: amount,
  friction: amount,
  staticFriction: amount,
  restitution: amount,
  frictionCombine: choice("min"),
  restitutionCombine: choice("max"),
};
const COLLIDER_SETTINGS = {
  enabled: flag,
  layer,
  mass: positive,
  linearDamping: amount,
  angularDamping: amount,
  gravityScale: signed,
  lockRotation: locks,
  continuous: flag,
  maxAngularSpeed: maximum,
  maxDepenetrationSpeed: maximum,
  sleepSpeed: amount,
  reportsAllContacts: flag,
};
const JOINT_SETTINGS = {
  breakForce: maximum,
  breakTorque: maximum,
  collideConnected: flag,
  massScaleA: positive,
  massScaleB: positive,
  inertiaScaleA: positive,
  inertiaScaleB: positive,
};
const SPRING_SETTINGS = { minDistance: amount, maxDistance: maximum, stiffness: amount, damping: amount };
const CHARACTER_SETTINGS = {
  stepHeight: amount,
  snapDistance: amount,
  keepOnLedge: flag,
  pushesBodies: flag,
  maxSlope: also(amount, 45),
  slideOnSteepSlopes: flag,
  skinWidth: amount,
  layer,
  blockMask: mask,
};

const shapeOptions = options({ ...SHAPE_SETTINGS, position: vector, rotation });
const shapeDesc = anyOf([record({ ...geometries[0], ...shapeOptions }), ...geometries.slice(1).map(record)]);
const gridDesc = record({ type: choice("voxels"), voxelSize: optional(positive) });
const colliderDesc = record({
  type: choice("dynamic"),
  ...options({
    ...COLLIDER_SETTINGS,
    position: vector,
    rotation,
    linearVelocity: vector,
    angularVelocity: vector,
    lockPosition: locks,
  }),
  ...options({
    inertia: nullable(extents),
    centerOfMass: nullable(vector),
    shapes: list(anyOf([shapeDesc, notConvex]), "shapes"),
  }),
});
const limits = nullable(
  record({ min: signed, max: also(signed, 0.25), ...options({ stiffness: amount, damping: amount }) }),
);
const motor = nullable(
  record({ velocity: signed, maxTorque: maximum, ...options({ freeSpin: flag, gearRatio: signed }) }),
);
const sides = {
  a: collider((f) => f.collider),
  b: optional(
    also(
      collider((f) => f.mover),
      ending(
        lazy((f) => f.collider),
        " it cannot be joined to itself",
      ),
    ),
  ),
  anchor: vector,
};
const jointDesc = anyOf([
  record({
    type: choice("hinge"),
    ...sides,
    axis: direction,
    ...options({ ...JOINT_SETTINGS, limits, motor }),
  }),
  record({
    type: choice("spring"),
    ...sides,
    anchorB: vector,
    ...options({ ...SPRING_SETTINGS, maxDistance: also(maximum, 0.25) }),
  }),
]);
const queryMembers = {
  layerMask: mask,
  includeTriggers: flag,
  ignore: collider((f) => f.mover),
  blocks: list(block),
};
const queryOptions = optional(record(options({ ...queryMembers, filter: callback })));
const castOptions = optional(record(options({ ...queryMembers, filter: callback, maxDistance: maximum })));
const ray = (...numbers) => Float32Array.of(0, 9, 0, 0, -1, 0, Infinity, ...numbers);
const rays = argument(ray(0, 0, 0, 1, 1, 1, 1), [
  ...NOT_OBJECTS,
  [...ray()],
  ending(ray(0), ", got 8"),
  ending(ray(Number.NaN, 0, 0, 1, 1, 1, 1), ", got NaN"),
  ending(ray(0, 1e30, 0, 1, 1, 1, 1), `, got ${Math.fround(1e30)}`),
  ending(ray(0, 0, 0, 0, 0, 0, 1), ", got (0, 0, 0)"),
  ending(ray(0, 0, 0, 1, Infinity, 1, 1), ", got Infinity"),
  ending(ray(0, 0, 0, 1, 1, 1, -1), ", got -1"),
  ending(ray(0, 0, 0, 1, 1, 1, Number.NaN), ", got NaN"),
]);
const rayResults = record({
  distances: typed(Float32Array, 2),
  ...options({
    normals: typed(Float32Array, 6),
    shapeIds: typed(Uint32Array, 2),
    voxels: typed(Int32Array, 6),
  }),
});
const bulkRead = (floats) => ({
  colliders: list(
    collider((f) => f.collider),
    "colliders",
  ),
  out: { ...typed(Float32Array, floats), good: new Float32Array(2 * floats) },
  alpha: optional(also(amount, 1.5)),
});
const fraction = (good) => components("xyz", argument(good, [...valuesOf(amount), 1.5]));
const range = { min: cell, max: also(cell, ending(vec(2, 0, 2), ", got 0")) };
const region = {
  min: cell,
  size: also(components("xyz", whole(2, -1, 2 ** 22)), ending(vec(2 ** 20 + 1, 1, 1), ", got 1048577")),
};

const READ = "read";
const reads = (...names) => Object.fromEntries(names.map((name) => [name, READ]));
const getters = (...names) => Object.fromEntries(names.map((name) => [name, { out }]));
const properties = (settings) =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, { set: value }]));
/** Members that a destroyed object still answers. */
const KEPT = "kept";
const kept = (...names) => Object.fromEntries(["destroyed", "destroy", ...names].map((name) => [name, KEPT]));

/**
 * By interface: its object in the fixture, and its own members. A method has its arguments by name, a property that
 * can be set has `set`, and one that cannot is `READ`.
 */
export const TABLE = {
  Physics: [
    "physics",
    {
      ...kept(),
      ...reads("threadCount", "maxThreadCount", "threadsUnavailableReason", "allocatedBytes"),
      setThreadCount: { count: whole(1, 0, -1) },
      createScene: { options: optional(record(options({ ...SCENE_SETTINGS, gravity: vector }))) },
    },
  ],
  Scene: [
    "scene",
    {
      ...kept(),
      ...reads("stats"),
      ...properties(SCENE_SETTINGS),
      ...getters("getGravity"),
      setGravity: { gravity: vector },
      getLayerCollision: { layerA: layer, layerB: layer },
      setLayerCollision: { layerA: layer, layerB: layer, collide: flag },
      addCollider: { desc: colliderDesc },
      addJoint: { desc: jointDesc },
      addCharacter: {
        desc: record({
          shape: convex,
          position: vector,
          ...options({ ...CHARACTER_SETTINGS, up: direction }),
        }),
      },
      update: { dt: also(amount, 11) },
      advance: {
        elapsed: amount,
        options: optional(record(options({ step: positive, maxSteps: whole(2, 0) }))),
      },
      shiftOrigin: { offset: vector },
      on: {
        type: choice("contactEnter"),
        listener: callback,
        options: optional(record(options({ layerMask: mask }))),
      },
      raycast: { origin: vector, direction, options: castOptions, out },
      raycastAll: { origin: vector, direction, options: castOptions },
      shapeCast: { shape: convex, pose, direction, options: castOptions, out },
      overlap: { shape: convex, pose, options: queryOptions, out: outList },
      raycastBatch: {
        rays,
        out: rayResults,
        options: optional(
          record(
            options({
              ...queryMembers,
              filter: argument(undefined, [ending(() => true, " cannot run on other threads")]),
            }),
          ),
        ),
      },
      getShape: { id: whole(1, -1, 2 ** 32) },
      readPoses: bulkRead(7),
      readMatrices: bulkRead(16),
      forEachMoved: { visit: callback },
      stateHash: {},
      debugLines: {},
    },
  ],
  Collider: [
    "mover",
    {
      ...kept("userData"),
      ...reads("shapes", "sleeping"),
      ...properties({ ...COLLIDER_SETTINGS, type: choice("kinematic") }),
      ...getters(
        "getPosition",
        "getRotation",
        "getLinearVelocity",
        "getAngularVelocity",
        "getInertia",
        "getCenterOfMass",
        "getLockRotation",
        "getLockPosition",
      ),
      addShape: { desc: anyOf([shapeDesc, gridDesc]) },
      setPosition: { position: vector },
      setRotation: { rotation },
      setTransform: { position: vector, rotation: optional(rotation) },
      moveTo: { position: vector, rotation: optional(rotation) },
      setLinearVelocity: { velocity: vector },
      setAngularVelocity: { velocity: vector },
      getPointVelocity: { worldPoint: vector, out },
      applyForce: { force: vector, worldPoint: optional(vector) },
      applyImpulse: { impulse: vector, worldPoint: optional(vector) },
      applyTorque: { torque: vector },
      applyAngularImpulse: { impulse: vector },
      resetMass: {},
      setInertia: { inertia: nullable(extents) },
      setCenterOfMass: { center: nullable(vector) },
      setLockRotation: { lock: locks },
      setLockPosition: { lock: locks },
      sleep: {},
      wake: {},
    },
  ],
  Shape: [
    "shape",
    {
      ...kept("id", "type", "collider", "userData"),
      ...properties(SHAPE_SETTINGS),
      ...getters("getSize", "getPosition", "getRotation"),
      radius: { set: amount, on: "capsule" },
      height: { set: amount, on: "capsule" },
      setSize: { size: extents },
      getGeometry: {},
      setGeometry: { geometry: convex },
      setPosition: { position: vector },
      setRotation: { rotation },
      getClosestPoint: { worldPoint: vector, out },
    },
  ],
  VoxelShape: [
    "grid",
    {
      voxelSize: { set: positive },
      get: { x: coordinate, y: coordinate, z: coordinate },
      set: { x: coordinate, y: coordinate, z: coordinate, block },
      fill: { ...range, block },
      unload: range,
      fillSphere: {
        center: vector,
        radius: also(amount, ending(1e5, /radius 100000 spans \d+ cells, and the limit /)),
        block,
        options: optional(record(options({ only: list(block) }))),
      },
      setRegion: {
        ...region,
        blocks: typed(Uint8Array, 8),
        options: optional(record(options({ skipEmpty: flag }))),
      },
      getRegion: { ...region, out: nullable(optional(typed(Uint8Array, 8))) },
      setBlockType: {
        block: also(block, 0),
        type: record(
          options({
            friction: amount,
            restitution: amount,
            solid: flag,
            boxes: list(record({ min: fraction(0.25), max: also(fraction(1), vec(1, 0.25, 1)) }), "boxes"),
          }),
        ),
      },
    },
  ],
  Joint: [
    "hinge",
    {
      ...kept("type", "a", "b", "broken", "userData"),
      ...properties(JOINT_SETTINGS),
      ...getters("getAnchor", "getFrameA", "getFrameB", "getForce", "getTorque"),
      setAnchor: { anchor: vector },
      setFrameA: { frame: pose },
      setFrameB: { frame: pose },
    },
  ],
  HingeJoint: [
    "hinge",
    {
      ...reads("angle", "speed"),
      ...getters("getAxis"),
      setAxis: { axis: direction },
      getLimits: {},
      setLimits: { limits },
      getMotor: {},
      setMotor: { motor },
    },
  ],
  SpringJoint: [
    "spring",
    {
      ...reads("distance"),
      ...properties(SPRING_SETTINGS),
      ...getters("getAnchorB"),
      setAnchorB: { anchor: vector },
    },
  ],
  Character: [
    "character",
    {
      ...kept("collider", "userData"),
      ...reads("grounded"),
      ...properties(CHARACTER_SETTINGS),
      ...getters("getGround", "getPosition", "getUp"),
      move: { displacement: vector },
      getHits: { out: outHits },
      getShape: {},
      setShape: { shape: convex },
      setPosition: { position: vector },
      setUp: { up: direction },
    },
  ],
};

export const isKept = (entry) => entry === KEPT;
export const isReadOnly = (entry) => entry === READ;

export function resolve(value, fixture) {
  return value?.lazy ? value(fixture) : value;
}

/** A scene in motion, with one object of each kind. */
export function makeFixture(physics) {
  const scene = physics.createScene();
  addGround(scene);
  const grid = addGrid(scene);
  grid.fill(vec(-2, 0, -2), vec(4, 1, 4), 2);
  const collider = addDynamic(scene, cube(), vec(0, 1.5, 0));
  const mover = addKinematic(scene, cube(), vec(0, 4, 0), { linearVelocity: X });
  const character = scene.addCharacter({ shape: capsule(), position: vec(9, 0.8, 0) });
  character.move(vec(0, -1, 0));
  const gone = addDynamic(scene, sphere());
  gone.destroy();
  const fixture = {
    ...{ physics, scene, grid, collider, mover, character, gone },
    shape: collider.shapes[0],
    capsule: collider.addShape(capsule(0.1, 0.1)),
    hinge: scene.addJoint({ type: "hinge", a: collider, anchor: Y, axis: Z }),
    spring: scene.addJoint({ type: "spring", a: collider, b: mover, anchor: Y, anchorB: Y, stiffness: 9 }),
    foreign: addDynamic(physics.createScene(), sphere()),
  };
  run(scene, 3);
  return fixture;
}
