import { SHAPES, vec } from "./shapes.js";

export function addJoints({ scene }) {
  const link = (x, z) => scene.addCollider({ type: "dynamic", position: vec(x, 6, z), shapes: SHAPES[1] });
  const extras = {
    fixed: { breakTorque: 9000 },
    ball: { massScaleA: 2 },
    hinge: { axis: vec(0, 0, 1), limits: { min: -1, max: 1 }, motor: { velocity: 1, maxTorque: 500 } },
    spring: { stiffness: 50000, damping: 500 },
  };
  for (const [row, [type, extra]] of Object.entries(extras).entries()) {
    const z = 10 + 2 * row;
    for (let x = 0, b; x < 6; x++) {
      const a = link(x, z);
      const end = type === "spring" ? { anchorB: vec(x - 0.7, 6, z) } : {};
      scene.addJoint({ type, a, b, anchor: vec(x - 0.4, 6, z), ...end, ...extra });
      b = a;
    }
  }
  const limits = { min: -0.25, max: 0.25, stiffness: 20000, damping: 200 };
  scene.addJoint({ type: "hinge", a: link(0, 18), anchor: vec(-1, 6, 18), axis: vec(0, 0, 1), limits });

  const target = { x: 0.5, y: 0.5, z: 0, w: 1 };
  const driven = [
    { type: "hinge", axis: vec(0, 0, 1), angle: 1, drive: { target: 2, frequency: 2 } },
    { type: "ball", swing: [0.3, 0.8], twist: { min: -0.2, max: 0.5 }, friction: 20, drive: { target } },
    {
      type: "slider",
      axis: vec(1, 1, 0),
      limits: { min: -1, max: 1 },
      motor: { velocity: 1, maxForce: 900 },
    },
    { type: "generic", axes: { y: { min: -1, max: 0 }, turnZ: "free" }, drives: { turnZ: { target: 1 } } },
  ];
  let a;
  for (const [x, desc] of driven.entries()) {
    const b = a;
    a = link(x, 20);
    scene.addJoint({ a, b, anchor: vec(x - 0.4, 6, 20), ...desc });
  }
  scene.addJoint({ type: "grab", a, anchor: vec(3, 6, 20) }).setTarget(vec(2, 7, 21), target);
}
