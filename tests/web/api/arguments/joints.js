import { Y, Z } from "../support.js";
import {
  also,
  amount,
  anyOf,
  argument,
  choice,
  collider,
  direction,
  ending,
  flag,
  getters,
  kept,
  lazy,
  maximum,
  NOT_NUMBERS,
  nullable,
  optional,
  options,
  pose,
  positive,
  properties,
  reads,
  record,
  rotation,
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
const range = record({ min: signed, max: also(signed, 0.25) });
const spring = options({ frequency: amount, dampingRatio: amount, maxForce: maximum });
const drive = nullable(record({ target: signed, velocity: optional(signed), ...spring }));
const ballDrive = nullable(record({ target: rotation, velocity: optional(vector), ...spring }));
const sliderMotor = nullable(record({ velocity: signed, maxForce: maximum }));
const swing = nullable(
  argument(0.5, [...NOT_NUMBERS, -1, 60, ending([1, "2"], ', got "2"'), ending([-1, 1], ", got -1")]),
);
const axis = choice("turnY");
const motion = optional(argument("free", [null, 5, "open", ending({ min: 1, max: 0 }, ", got 0")]));
const axes = record({ x: motion, turnZ: motion });
const drives = record({ y: optional(drive) });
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
    ...options({ ...JOINT_SETTINGS, limits, motor, drive, angle: signed }),
  }),
  record({
    type: choice("ball"),
    ...sides,
    ...options({ axis: direction, swing, twist: nullable(range), friction: amount, drive: ballDrive }),
  }),
  record({
    type: choice("slider"),
    ...sides,
    axis: direction,
    ...options({ limits: nullable(range), motor: sliderMotor, drive }),
  }),
  record({ type: choice("generic"), ...sides, axes, ...options({ rotation, drives }) }),
  record({ type: choice("grab"), a: sides.a, anchor: vector, ...spring }),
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
      ...reads("speed"),
      ...properties({ angle: signed }),
      ...getters("getAxis"),
      setAxis: { axis: direction },
      getLimits: {},
      setLimits: { limits },
      getMotor: {},
      setMotor: { motor },
      getDrive: {},
      setDrive: { drive },
    },
  ],
  BallJoint: [
    "ballJoint",
    {
      ...reads("swingAngle", "twistAngle"),
      ...properties({ friction: amount }),
      ...getters("getAxis", "getNormal"),
      setAxis: { axis: direction },
      setNormal: { normal: { ...direction, good: Z } },
      getSwing: {},
      setSwing: { swing },
      getTwist: {},
      setTwist: { twist: nullable(range) },
      getDrive: {},
      setDrive: { drive: ballDrive },
    },
  ],
  SliderJoint: [
    "slider",
    {
      ...reads("offset", "speed"),
      ...getters("getAxis"),
      setAxis: { axis: direction },
      getLimits: {},
      setLimits: { limits: nullable(range) },
      getMotor: {},
      setMotor: { motor: sliderMotor },
      getDrive: {},
      setDrive: { drive },
    },
  ],
  GenericJoint: [
    "generic",
    {
      getOffset: { axis },
      getSpeed: { axis },
      ...getters("getRotation"),
      setRotation: { rotation },
      getAxes: {},
      setAxes: { axes },
      getDrives: {},
      setDrives: { drives },
      getDrive: { axis },
      setDrive: { axis, drive },
    },
  ],
  GrabJoint: [
    "grab",
    {
      ...properties({ frequency: amount, dampingRatio: amount, maxForce: maximum }),
      ...getters("getTarget"),
      setTarget: { position: vector, rotation: optional(rotation) },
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
  ballJoint: scene.addJoint({ type: "ball", a, anchor: Y, axis: Y, swing: 1 }),
  slider: scene.addJoint({ type: "slider", a, anchor: Y, axis: Z }),
  generic: scene.addJoint({ type: "generic", a, anchor: Y, axes: { x: "free" } }),
  grab: scene.addJoint({ type: "grab", a, anchor: Y }),
});
