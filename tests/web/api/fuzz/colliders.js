import { makeShapeDescs, mayBeDynamic } from "./shape-descs.js";
import { vec } from "./values.js";

export function actions(tools) {
  const {
    scene,
    chance,
    pick,
    below,
    range,
    edge,
    number,
    triple,
    signed,
    amount,
    flag,
    maybe,
    maximum,
    point,
    rotation,
    axes,
    some,
    change,
    on,
    ofType,
    allColliders,
    plainColliders,
  } = tools;
  const { shapeDesc } = makeShapeDescs(tools);
  const colliderSettings = {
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
  };
  function addCollider() {
    if (allColliders().length >= 40) return pick(allColliders()).destroy();
    const type = pick(["dynamic", "dynamic", "dynamic", "static", "kinematic"]);
    const shapes = Array.from({ length: pick([0, 1, 1, 1, 1, 3]) }, () => shapeDesc(type));
    const collider = scene.addCollider({ type, shapes, position: point(), ...some(colliderSettings) });
    for (const shape of collider.shapes)
      if (shape.type === "voxels") shape.fill(vec(-6, -2, -6), vec(6, 0, 6), 1);
  }
  function setType(collider) {
    collider.type = pick(["static", "kinematic", collider.shapes.every(mayBeDynamic) ? "dynamic" : "static"]);
  }

  return [
    [12, addCollider],
    [2, on(allColliders, (collider) => collider.destroy())],
    [14, on(allColliders, (collider) => change(collider, colliderSettings))],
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
  ];
}
