// What all joints share: settings, frames, and how they are added and removed.
//
// The core measures side 1 against side 0, and the API `a` against `b`. With `a` as side 0, as the gear ratio
// needs, every angle, speed and load changes sign on the way.
import { checkNumber } from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { At, Body, InJoint, InJointState, Part } from "../../bridge/layout.js";
import {
  beginRead,
  type JointRecord,
  locate,
  type RecordKind,
  type SceneRecord,
} from "../../bridge/records.js";
import { AMOUNT, FLAG, fields, MAXIMUM, type Rule } from "../../bridge/settings.js";
import type { Links } from "../../bridge/table.js";
import type { Filled, Vec3 } from "../../types/math.js";
import { attach, unattach } from "../bodies.js";

/** Of a mass scale, a gear ratio, and a hinge's limits in rad. */
export const MAX_FACTOR = 1e6;

/** The core holds its inverse. Six digits hide the rounding of the two divisions. */
const SCALE: Rule<number> = {
  write: (exchange, at, name, value) =>
    exchange.putFloat(at, 1 / checkNumber(name, value, 1 / MAX_FACTOR, MAX_FACTOR)),
  read: (exchange, at) => +(1 / exchange.heap.f32[at]).toPrecision(6),
};

export const JOINT_FIELDS = fields({
  breakForce: [InJoint.breakForce, MAXIMUM],
  breakTorque: [InJoint.breakTorque, MAXIMUM],
  collideConnected: [InJoint.collideConnected, FLAG],
  massScaleA: [InJoint.inverseMassScales, SCALE],
  massScaleB: [InJoint.inverseMassScales + 1, SCALE],
  inertiaScaleA: [InJoint.inverseInertiaScales, SCALE],
  inertiaScaleB: [InJoint.inverseInertiaScales + 1, SCALE],
});

/** Of limits that give. */
export const SOFTNESS_FIELDS = fields({
  stiffness: [InJoint.stiffness, AMOUNT],
  damping: [InJoint.damping, AMOUNT],
});

export const JOINT: RecordKind<JointRecord> = {
  noun: "joint",
  at: At.joint,
  words: InJoint.words,
  settings: (joint) => locateJoint(joint) + InJointState.settings,
  commit: (joint) => joint.exchange.core.configureJoint(joint.scene.index, joint.index),
  remove(joint) {
    joint.exchange.core.removeJoint(joint.scene.index, joint.index);
    joint.scene.joints.remove(joint);
  },
};

export const JOINT_LINKS: Links<JointRecord> = {
  link: (joint) => joint.sides.forEach(attach),
  unlink: (joint) => joint.sides.forEach(unattach),
};

/** Where its `InJointState` is in the heap. */
export function locateJoint(joint: JointRecord): number {
  return locate(joint.scene, Part.Joint, joint.index);
}

/** The core's index of the body on a side, which is 0 for `a` and 1 for `b`. */
export function bodyOf(joint: JointRecord, side: number): number {
  return side < joint.sides.length ? joint.sides[side].collider.index : Body.world;
}

/** Writes a float of the joint's settings in the exchange. */
export function putSetting(exchange: Exchange, offset: number, value: number): void {
  exchange.putFloat(At.joint + offset, value);
}

/** Turns both frames in the exchange so that their x axes point along `axis`, in world space. */
export function putAxis(scene: SceneRecord, bodyA: number, bodyB: number, axis: Vec3): void {
  const { exchange } = scene;
  exchange.putDirection(At.vector, "axis", axis);
  exchange.core.aimFrame(scene.index, bodyA, 0);
  exchange.core.aimFrame(scene.index, bodyB, 1);
}

/** Moves one side's frame in the exchange to `anchor`, in world space. */
export function putAnchor(scene: SceneRecord, body: number, side: number, name: string, anchor: Vec3): void {
  scene.exchange.putPoint(At.point, name, anchor);
  scene.exchange.core.anchorFrame(scene.index, body, side);
}

/** A public call that reads a side's anchor, which is `At.point`, or its axis, which is `At.vector`. */
export function getInWorld<Out extends Vec3>(
  joint: JointRecord,
  call: string,
  side: number,
  at: At,
  out: Out | undefined,
): Filled<Out> {
  const exchange = beginRead(joint, call);
  exchange.core.getFrame(joint.scene.index, joint.index, bodyOf(joint, side), side);
  return exchange.vector(exchange.base + at, out);
}

/** A public call that reads the joint's own coordinate, or how fast that changes. */
export function measure(joint: JointRecord, call: string, speed: boolean): number {
  const exchange = beginRead(joint, call);
  exchange.core.measureJoint(joint.scene.index, joint.index, +speed);
  return exchange.heap.f32[exchange.base + At.number];
}
