// The calls that the fuzzer chooses from. Every argument is valid, and in an extreme run often at a limit.

const vec = (x = 0, y = 0, z = 0) => ({ x, y, z });
const COMBINES = ["average", "min", "multiply", "max"];

/** Makers of values. Round numbers are common, since exact ties and touches are where geometry breaks. */
function makeValues(random, extreme) {
  const { chance, pick, range, below } = random;
  const edge = (usual, ...edges) => (extreme && chance(0.04) ? pick(edges) : usual);
  const number = (low, high) =>
    chance(0.3) ? Math.max(low, Math.round(range(low, high) * 2) / 2) : range(low, high);
  const triple = (make) => vec(make(), make(), make());
  const signed = (reach, limit) =>
    triple(() => edge(number(-reach, reach), limit, -limit, limit / 1000, 1e-19, -0));
  const amount = (high, limit) => edge(number(0, high), 0, 1e-19, 1e-6, limit / 1000, limit);
  const size = (high) => edge(number(0.1, high), 0, 1e-19, 1e-4, 100, 1e6);
  const flag = () => chance(0.5);
  return {
    edge,
    number,
    triple,
    signed,
    amount,
    size,
    flag,
    point: () => signed(4, 1e7),
    rotation: () =>
      chance(0.4)
        ? pick([
            { ...vec(), w: 1 },
            { ...vec(1), w: 1 },
            { ...vec(0, 0, 1), w: 0 },
          ])
        : random.rotation(),
    direction: () =>
      chance(0.4)
        ? pick([vec(1), vec(0, -1), vec(0, 1e-30, -1)])
        : { ...random.vector(1), x: range(0.01, 1) },
    axes: () => triple(() => chance(0.3)),
    mask: () => pick([-1, below(16)]),
    cell: () => triple(() => edge(below(14) - 7, -(2 ** 20), 2 ** 20 - 16)),
    convex: () =>
      pick([
        () => ({ type: "sphere", radius: size(1) }),
        () => ({ type: "box", size: triple(() => size(3)) }),
        () => ({ type: "capsule", radius: size(0.7), height: size(2) }),
      ])(),
  };
}

/** For each kind of object, the settings that a desc takes and a property or setter changes. */
function makeSettings(
  { chance, pick, below, range },
  { edge, number, triple, signed, amount, flag, point, rotation, direction, axes, mask },
) {
  const scale = () => edge(range(0.5, 2), 1e-6, 1e6);
  const maximum = (high) => (chance(0.5) ? Infinity : amount(high, 1e30));
  return {
    scene: {
      substeps: () => 1 + below(6),
      sleep: () => chance(0.8),
      triggersMeetTriggers: flag,
      gravity: () => (chance(0.7) ? vec(0, -10) : signed(10, 1e6)),
    },
    collider: {
      enabled: () => chance(0.8),
      layer: () => below(4),
      mass: () => edge(range(1, 3000), 1e-9, 1e18),
      linearDamping: () => amount(3, 1e18),
      angularDamping: () => amount(3, 1e18),
      gravityScale: () => edge(number(-1, 2), 1e6),
      continuous: flag,
      reportsAllContacts: flag,
      maxAngularSpeed: () => maximum(20),
      maxDepenetrationSpeed: () => maximum(5),
      sleepSpeed: () => amount(2, 1e18),
      lockRotation: () => pick([true, false, axes()]),
      lockPosition: axes,
      position: point,
      rotation,
      linearVelocity: () => signed(pick([3, 3, 200]), 1e18),
      angularVelocity: () => signed(5, 1e18),
      inertia: () => triple(() => (chance(0.1) ? 0 : 1 + amount(500, 1e17))),
      centerOfMass: () => signed(0.5, 1e6),
    },
    shape: {
      isTrigger: () => chance(0.6),
      density: () => amount(3000, 1e18),
      friction: () => amount(1.5, 1e6),
      staticFriction: () => amount(1.5, 1e6),
      restitution: () => amount(1, 100),
      frictionCombine: () => pick(COMBINES),
      restitutionCombine: () => pick(COMBINES),
      position: () => signed(1, 1e6),
      rotation,
    },
    joint: {
      breakForce: () => maximum(1e5),
      breakTorque: () => maximum(1e5),
      collideConnected: flag,
      massScaleA: scale,
      massScaleB: scale,
      inertiaScaleA: scale,
      inertiaScaleB: scale,
      anchor: point,
    },
    hinge: {
      axis: direction,
      limits: () => ({ min: -amount(4, 1e6), max: amount(4, 1e6), stiffness: pick([0, amount(1e4, 1e18)]) }),
      motor: () => ({
        velocity: signed(5, 1e6).x,
        maxTorque: maximum(1e4),
        freeSpin: flag(),
        gearRatio: pick([1, signed(2, 1e6).x]),
      }),
    },
    spring: {
      anchorB: point,
      minDistance: () => number(0, 2),
      maxDistance: () => 2 + maximum(3),
      stiffness: () => amount(1e5, 1e18),
      damping: () => amount(1e3, 1e18),
    },
    character: {
      stepHeight: () => amount(1, 1e6),
      snapDistance: () => amount(1, 1e6),
      skinWidth: () => amount(0.1, 1e6),
      maxSlope: () => number(0, 1.5),
      keepOnLedge: flag,
      slideOnSteepSlopes: flag,
      layer: () => below(4),
      blockMask: mask,
      up: direction,
      position: point,
    },
  };
}

/**
 * Returns `[weight, action]` pairs. `world` has the scene and lists of its colliders, joints and characters,
 * which may hold destroyed ones. `see` is given whatever a call returns.
 */
export function makeActions(random, world, see, extreme) {
  const { chance, pick, below } = random;
  const values = makeValues(random, extreme);
  const { edge, number, triple, signed, amount, size, flag, point, rotation, direction, mask, cell, convex } =
    values;
  const settings = makeSettings(random, values);
  const { scene, colliders, joints, characters } = world;

  const maybe = (make) => (flag() ? make() : undefined);
  const some = (table) =>
    Object.fromEntries(
      Object.entries(table)
        .filter(() => chance(0.2))
        .map(([name, make]) => [name, make()]),
    );
  function change(object, table) {
    const [name, make] = pick(Object.entries(table));
    const suffix = name[0].toUpperCase() + name.slice(1);
    if (`set${suffix}` in object) object[`set${suffix}`](make());
    else object[name] = make();
    see(object[`get${suffix}`]?.());
  }
  const living = (list) => list.filter((object) => !object.destroyed);
  /** An action on one of a list, if it has any. */
  const on = (list, act) => () => {
    const object = pick(list());
    if (object) see(act(object));
  };
  const allColliders = () => living(colliders);
  const plainColliders = () => allColliders().filter((collider) => collider.userData !== "character");
  const allShapes = () => plainColliders().flatMap((collider) => collider.shapes);
  const ofType =
    (list, ...types) =>
    () =>
      list().filter(({ type }) => types.includes(type));
  const grids = ofType(allShapes, "voxels");
  const allJoints = () => living(joints);
  const allCharacters = () => living(characters);

  function shapeDesc(type) {
    const voxelSize = edge(pick([1, 1, 0.5, 2]), 1e-3, 1e3);
    const vast =
      type !== "dynamic" &&
      chance(0.4) &&
      pick([{ type: "plane" }, { type: "voxels", voxelSize }, { type: "voxels" }]);
    return { ...(vast || convex()), ...some(settings.shape) };
  }
  function addCollider() {
    if (allColliders().length >= 40) return pick(allColliders()).destroy();
    const type = pick(["dynamic", "dynamic", "dynamic", "static", "kinematic"]);
    const shapes = Array.from({ length: pick([0, 1, 1, 1, 1, 3]) }, () => shapeDesc(type));
    const collider = scene.addCollider({ type, shapes, position: point(), ...some(settings.collider) });
    colliders.push(collider);
    for (const shape of collider.shapes)
      if (shape.type === "voxels") shape.fill(vec(-6, -2, -6), vec(6, 0, 6), 1);
  }
  function addJoint(a) {
    const type = pick(["fixed", "ball", "hinge", "spring"]);
    const b = maybe(() => pick(allColliders()));
    const desc = {
      type,
      a,
      b: b === a ? undefined : b,
      anchor: point(),
      anchorB: point(),
      axis: direction(),
    };
    if (allJoints().length < 15)
      joints.push(scene.addJoint({ ...desc, ...some(settings.joint), ...some(settings[type] ?? {}) }));
  }
  function addCharacter() {
    if (allCharacters().length >= 3) return;
    const character = scene.addCharacter({
      shape: convex(),
      position: point(),
      userData: "character",
      ...some(settings.character),
    });
    characters.push(character);
    colliders.push(character.collider);
  }
  function setType(collider) {
    const isConvex = collider.shapes.every(({ type }) => type !== "plane" && type !== "voxels");
    collider.type = pick(["static", "kinematic", isConvex ? "dynamic" : "static"]);
  }
  const span = () => triple(() => below(8));
  const fromCell = (edit) => (grid) => {
    const [min, extent] = [cell(), span()];
    return edit(grid, min, extent, vec(min.x + extent.x, min.y + extent.y, min.z + extent.z));
  };
  const partBox = () => ({ min: triple(() => pick([0, 0, 0.25])), max: triple(() => pick([0.5, 1, 1])) });
  const options = () => ({
    ...some({
      layerMask: mask,
      includeTriggers: flag,
      ignore: () => pick(allColliders()),
      blocks: () => [below(4), 3],
    }),
    ...some({ maxDistance: () => amount(9, 1e30), filter: () => (shape) => shape.id % 2 === 0 }),
  });
  const pose = () => ({ position: point(), rotation: maybe(rotation) });
  function castBatch() {
    const rays = Array.from({ length: 9 }, () => [
      ...Object.values(point()),
      ...Object.values(direction()),
      50,
    ]);
    const out = { distances: new Float32Array(9), normals: maybe(() => new Float32Array(27)) };
    scene.raycastBatch(Float32Array.from(rays.flat()), out, { layerMask: mask() });
    see(out);
  }
  function readAll() {
    const list = allColliders();
    const out = new Float32Array(16 * list.length);
    scene[pick(["readPoses", "readMatrices"])](list, out, number(0, 1));
    see(out);
  }

  return [
    [12, addCollider],
    [2, on(allColliders, (collider) => collider.destroy())],
    [14, on(allColliders, (collider) => change(collider, settings.collider))],
    [2, on(plainColliders, setType)],
    [
      2,
      on(
        plainColliders,
        (collider) => collider.shapes.length < 4 && collider.addShape(shapeDesc(collider.type)).id,
      ),
    ],
    [2, on(allColliders, (collider) => collider.setTransform(point(), maybe(rotation)))],
    [3, on(ofType(allColliders, "kinematic"), (collider) => collider.moveTo(point(), maybe(rotation)))],
    [
      3,
      on(allColliders, (collider) =>
        collider[pick(["applyForce", "applyImpulse"])](signed(5000, 1e18), maybe(point)),
      ),
    ],
    [
      1,
      on(allColliders, (collider) =>
        collider[pick(["applyTorque", "applyAngularImpulse"])](signed(500, 1e18)),
      ),
    ],
    [3, on(allColliders, (collider) => collider[pick(["sleep", "sleep", "wake", "resetMass"])]())],
    [1, on(allColliders, (collider) => collider[pick(["setInertia", "setCenterOfMass"])](null))],
    [
      1,
      on(allColliders, (collider) => [collider.getPointVelocity(point()), collider.mass, collider.sleeping]),
    ],
    [1, on(allShapes, (shape) => shape.destroy())],
    [5, on(allShapes, (shape) => change(shape, settings.shape))],
    [2, on(ofType(allShapes, "sphere", "box", "capsule"), (shape) => shape.setGeometry(convex()))],
    [
      1,
      on(ofType(allShapes, "capsule"), (shape) =>
        change(shape, { radius: () => size(1), height: () => size(2) }),
      ),
    ],
    [1, on(allShapes, (shape) => shape.getClosestPoint(point()))],
    [2, on(grids, (grid) => grid.set(...Object.values(cell()), below(4)))],
    [
      2,
      on(
        grids,
        fromCell((grid, min, _, max) => grid.fill(min, max, below(4))),
      ),
    ],
    [
      1,
      on(
        grids,
        fromCell((grid, min, _, max) => grid.unload(min, max)),
      ),
    ],
    [
      1,
      on(
        grids,
        fromCell((grid, min, extent) =>
          grid.setRegion(
            min,
            extent,
            Uint8Array.from({ length: 512 }, () => below(4)),
            { skipEmpty: flag() },
          ),
        ),
      ),
    ],
    [
      1,
      on(
        grids,
        fromCell((grid, min, extent) => grid.getRegion(min, extent)),
      ),
    ],
    [
      1,
      on(grids, (grid) =>
        grid.fillSphere(cell(), number(0, 4), below(4), { only: maybe(() => [0, below(4)]) }),
      ),
    ],
    [
      1,
      on(grids, (grid) =>
        grid.setBlockType(
          1 + below(3),
          some({ friction: () => amount(1, 1e6), solid: flag, boxes: () => [partBox(), partBox()] }),
        ),
      ),
    ],
    [0.3, on(grids, (grid) => change(grid, { voxelSize: () => edge(number(0.25, 2), 1e-3, 1e3) }))],
    [2, on(allColliders, addJoint)],
    [0.5, on(allJoints, (joint) => joint.destroy())],
    [
      3,
      on(allJoints, (joint) =>
        change(joint, { ...settings.joint, ...settings[joint.type], frameA: pose, frameB: pose }),
      ),
    ],
    [
      1,
      on(allJoints, (joint) => [
        joint.getForce(),
        joint.getTorque(),
        joint.angle,
        joint.speed,
        joint.distance,
        joint.broken,
      ]),
    ],
    [0.5, addCharacter],
    [
      5,
      on(allCharacters, (character) => [
        character.move(signed(pick([0.1, 2]), 1e6)),
        character.getGround(),
        character.getHits(),
      ]),
    ],
    [1, on(allCharacters, (character) => change(character, { ...settings.character, shape: convex }))],
    [0.5, () => change(scene, settings.scene)],
    [1, () => scene.setLayerCollision(below(4), below(4), chance(0.7))],
    [0.2, () => scene.shiftOrigin(signed(1, 1e7))],
    [2, () => see(scene[pick(["raycast", "raycastAll"])](point(), direction(), options()))],
    [2, () => see(scene.shapeCast(convex(), pose(), direction(), options()))],
    [1, () => see(scene.overlap(convex(), pose(), options()).map(({ id }) => id))],
    [0.3, castBatch],
    [0.5, readAll],
    [0.3, () => scene.forEachMoved((collider) => see(collider.getPosition()))],
    [0.05, () => see(scene.debugLines().positions.length)],
  ];
}
