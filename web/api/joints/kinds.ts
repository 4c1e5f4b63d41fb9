// The table of the kinds of joint, and how one is added.
import { checkChoice, checkMemory, checkObject, failure } from "../../bridge/checks.js";
import { checkDesc, knownKeys } from "../../bridge/keys.js";
import { At, Body, Call, InJoint, InJointState, Part } from "../../bridge/layout.js";
import {
  type ColliderRecord,
  type JointRecord,
  locate,
  PENDING,
  type SceneRecord,
} from "../../bridge/records.js";
import { putFields } from "../../bridge/settings.js";
import { nextSerial } from "../../bridge/table.js";
import type { JointDesc, JointType } from "../../types/joint.js";
import { checkCollider, createAttachment } from "../bodies.js";
import { BALL } from "./ball.js";
import { GENERIC } from "./generic.js";
import { GRAB } from "./grab.js";
import { HINGE } from "./hinge.js";
import { Joint, type JointKind } from "./joint.js";
import { JOINT, JOINT_FIELDS, putAnchor, putAxis, Side, X_AXIS } from "./records.js";
import { SLIDER } from "./slider.js";
import { SPRING } from "./spring.js";

/** In the order of the core's `JointType`. */
const KINDS: Readonly<Record<JointType, JointKind<JointDesc>>> = {
  fixed: { shell: Joint, keys: [] },
  ball: BALL,
  hinge: HINGE,
  spring: SPRING,
  slider: SLIDER,
  generic: GENERIC,
  grab: GRAB,
};

const TYPES = Object.keys(KINDS) as JointType[];
const COMMON_KEYS = ["type", "a", "b", "anchor", "userData", ...Object.keys(JOINT_FIELDS)];
/** By the core's `JointType`. */
const KEYS = TYPES.map((type) =>
  knownKeys(`a ${type} joint`, [...KINDS[type].keys, ...COMMON_KEYS], {
    bodyA: "a",
    bodyB: "b",
    pivot: "anchor",
    ...KINDS[type].advice,
  }),
);

export function addJoint(scene: SceneRecord, desc: JointDesc): JointRecord {
  const { exchange } = scene;
  const type = checkChoice("type", checkObject("desc", desc).type, TYPES);
  checkDesc(KEYS[type], "desc", desc);
  const a = checkCollider("a", desc.a, scene);
  const b = desc.b === undefined ? undefined : checkCollider("b", desc.b, scene);
  if (a === b) throw failure("b is the same collider as a: it cannot be joined to itself", RangeError);
  const bodyB = b ? b.index : Body.world;

  exchange.resetSettings();
  exchange.putInteger(At.joint + InJoint.type, type);
  putFields(exchange, At.joint, JOINT_FIELDS, desc);
  putAxis(scene, a.index, bodyB, X_AXIS);
  putAnchor(scene, a.index, Side.A, "anchor", desc.anchor);
  putAnchor(scene, bodyB, Side.B, "anchor", desc.anchor);
  KINDS[TYPES[type]].put?.(scene, desc, a.index, bodyB);

  const index = checkMemory(exchange.core[Call.addJoint](scene.index, bodyB, a.index));
  const joint = adoptJoint(a, b, index, desc.userData);
  KINDS[TYPES[type]].finish?.(joint, desc);
  return joint;
}

/** Gives a record and a public object to a joint that the core has made. */
export function adoptJoint(
  a: ColliderRecord,
  b: ColliderRecord | undefined,
  index: number,
  userData: unknown,
): JointRecord {
  const { exchange, scene } = a;
  const at = locate(scene, Part.Joint, index);
  const joint: JointRecord = {
    kind: JOINT,
    exchange,
    scene,
    index,
    serial: nextSerial(),
    object: PENDING,
    type: TYPES[exchange.heap.i32[at + InJointState.settings + InJoint.type]],
    sides: PENDING,
    broken: exchange.heap.i32[at + InJointState.broken] !== 0,
  };
  joint.sides = (b ? [a, b] : [a]).map((side) => createAttachment(joint, side));
  joint.object = new KINDS[joint.type].shell(joint, userData);
  scene.joints.add(joint, index);
  return joint;
}
