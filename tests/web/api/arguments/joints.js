import { Y, Z } from "../support.js";
import {
  also,
  amount,
  anyOf,
  choice,
  collider,
  direction,
  ending,
  flag,
  getters,
  kept,
  lazy,
  maximum,
  nullable,
  optional,
  options,
  pose,
  positive,
  properties,
  reads,
  record,
  signed,
  vector,
} from "./values.js";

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

export const members = {
  Scene: [
    "scene",
    {
      addJoint: { desc: jointDesc },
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
};

export const addObjects = ({ scene, collider: a, mover }) => ({
  hinge: scene.addJoint({ type: "hinge", a, anchor: Y, axis: Z }),
  spring: scene.addJoint({ type: "spring", a, b: mover, anchor: Y, anchorB: Y, stiffness: 9 }),
});
