import {
  also,
  callback,
  choice,
  collider,
  ending,
  flag,
  lazy,
  mask,
  maximum,
  optional,
  options,
  outList,
  record,
} from "./values.js";

const on = {
  type: choice("contactEnter"),
  listener: callback,
  options: optional(record(options({ layerMask: mask, minImpulse: maximum }))),
};
const pair = { a: collider((f) => f.collider), b: collider((f) => f.mover) };
const itself = ending(
  lazy((f) => f.collider),
  " it never collides with itself",
);

export const members = {
  Scene: [
    "scene",
    { on, getPairCollision: pair, setPairCollision: { ...pair, b: also(pair.b, itself), collide: flag } },
  ],
  Collider: [
    "mover",
    { on: { ...on, type: also(on.type, "beforeStep", "jointBreak") }, getContacts: { out: outList } },
  ],
  ShapeBase: ["shape", { getOverlaps: { out: outList } }],
};
