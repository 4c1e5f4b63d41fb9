// The table of the kinds of joint, and how one is added.
import { checkChoice, checkMemory, checkObject, failure } from "../../bridge/checks.js";
import { checkKeys, knownKeys } from "../../bridge/keys.js";
import { At, Body, InJoint, InJointState, Part } from "../../bridge/layout.js";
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
import { createAttachment } from "../bodies.js";
import { checkCollider } from "../collider.js";
import { HINGE } from "./hinge.js";
import { Joint, type JointKind } from "./joint.js";
import { JOINT, JOINT_FIELDS, putAnchor, putAxis } from "./records.js";
import { SPRING } from "./spring.js";

/** In the order of the core's `JointType`. */
const KINDS: Readonly<Record<JointType, JointKind<JointDesc>>> = {
  fixed: { shell: Joint, keys: [] },
  ball: { shell: Joint, keys: [], advice: { limits: 'type "hinge", which has limits' } },
  hinge: HINGE,
  spring: SPRING,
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

const X_AXIS = { x: 1, y: 0, z: 0 };

export function addJoint(scene: SceneRecord, desc: JointDesc): JointRecord {
  const { exchange } = scene;
  const type = checkChoice("type", checkObject("desc", desc).type, TYPES);
  checkKeys(KEYS[type], desc);
  const a = checkCollider("a", desc.a, scene);
  const b = desc.b === undefined ? undefined : checkCollider("b", desc.b, scene);
  if (a === b) throw failure("b is the same collider as a: it cannot be joined to itself", RangeError);
  const bodyB = b ? b.index : Body.world;

  exchange.core.resetSettings();
  exchange.putInteger(At.joint + InJoint.type, type);
  putFields(exchange, At.joint, JOINT_FIELDS, desc);
  putAxis(scene, a.index, bodyB, X_AXIS);
  putAnchor(scene, a.index, 0, "anchor", desc.anchor);
  putAnchor(scene, bodyB, 1, "anchor", desc.anchor);
  KINDS[TYPES[type]].put?.(scene, desc, a.index, bodyB);

  const index = checkMemory(exchange.core.addJoint(scene.index, a.index, bodyB));
  const joint = adoptJoint(a, b, index, desc.userData);
  joint.hasMotor = desc.type === "hinge" && !!desc.motor;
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
    broken: exchange.heap.i32[at + InJointState.pair] < 0,
    hasMotor: false,
  };
  joint.sides = (b ? [a, b] : [a]).map((side) => createAttachment(joint, side));
  joint.object = new KINDS[joint.type].shell(joint, userData);
  scene.joints.add(joint, index);
  return joint;
}
