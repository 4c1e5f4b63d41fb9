// What all joints share: settings, frames, and how they are added and removed.
//
// The core measures side 1 against side 0, so `a` is side 1.
import { checkNumber } from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { At, Body, Call, InJoint, InJointState, InTransform, Part } from "../../bridge/layout.js";
import {
  beginRead,
  callOn,
  type JointRecord,
  locate,
  type SceneRecord,
  type TableKind,
} from "../../bridge/records.js";
import { AMOUNT, beginEdit, commit, FLAG, fields, MAXIMUM, type Rule } from "../../bridge/settings.js";
import type { Filled, Vec3 } from "../../types/math.js";
import { attach, unattach } from "../bodies.js";

export enum Side {
  B,
  A,
}

/** The core's six coordinates of a joint. */
export enum Coordinate {
  X,
  Y,
  Z,
  TurnX,
  TurnY,
  TurnZ,
}

export const X_AXIS: Vec3 = { x: 1, y: 0, z: 0 };
export const ZERO: Vec3 = { x: 0, y: 0, z: 0 };

/** Of a mass scale, a gear ratio, a limit, and the numbers of a motor or a drive. */
export const MAX_FACTOR = 1e6;

export const checkFactor = (name: string, value: unknown): number =>
  checkNumber(name, value, -MAX_FACTOR, MAX_FACTOR);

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
  massScaleA: [InJoint.inverseMassScales + Side.A, SCALE],
  massScaleB: [InJoint.inverseMassScales + Side.B, SCALE],
  inertiaScaleA: [InJoint.inverseInertiaScales + Side.A, SCALE],
  inertiaScaleB: [InJoint.inverseInertiaScales + Side.B, SCALE],
});

/** Of limits that give. */
export const SOFTNESS_FIELDS = fields({
  stiffness: [InJoint.stiffness, AMOUNT],
  damping: [InJoint.damping, AMOUNT],
});

export const JOINT: TableKind<JointRecord> = {
  noun: "joint",
  at: At.joint,
  words: InJoint.words,
  settings: (joint) => locateJoint(joint) + InJointState.settings,
  configure: Call.configureJoint,
  remove(joint) {
    callOn(joint, Call.removeJoint);
    joint.scene.joints.remove(joint);
  },
  link: (joint) => joint.sides.forEach(attach),
  unlink: (joint) => joint.sides.forEach(unattach),
};

/** Where its `InJointState` is in the heap. */
export function locateJoint(joint: JointRecord): number {
  return locate(joint.scene, Part.Joint, joint.index);
}

/** The core's index of the body on a side. */
export function bodyOf(joint: JointRecord, side: number): number {
  const place = side === Side.A ? 0 : 1;
  return place < joint.sides.length ? joint.sides[place].collider.index : Body.world;
}

/** Where a side's frame is in the settings. */
export function frameOffset(side: number): number {
  return InJoint.frames + side * InTransform.words;
}

/** Writes a float of the joint's settings in the exchange. */
export function putSetting(exchange: Exchange, offset: number, value: number): void {
  exchange.putFloat(At.joint + offset, value);
}

/** Turns both frames in the exchange to the x axis in `At.vector`, with their y axes toward `At.point`. */
export function aimFrames(scene: SceneRecord, bodyA: number, bodyB: number): void {
  scene.exchange.core[Call.findFrame]();
  scene.exchange.core[Call.aimFrames](scene.index, bodyB, bodyA);
}

/** Turns both frames in the exchange so that their x axes point along `axis`, in world space. */
export function putAxis(scene: SceneRecord, bodyA: number, bodyB: number, axis: Vec3): void {
  scene.exchange.putDirection(At.vector, "axis", axis);
  // Not through `putPoint`: one more kind of vector there, beside a game's own, has V8 box what it reads.
  for (let word = 0; word < 3; word++) scene.exchange.putInteger(At.point + word, 0);
  aimFrames(scene, bodyA, bodyB);
}

/** The public call. */
export function setAxis(joint: JointRecord, axis: Vec3): void {
  beginEdit(joint, "setAxis");
  putAxis(joint.scene, bodyOf(joint, Side.A), bodyOf(joint, Side.B), axis);
  commit(joint);
}

/** Moves one side's frame in the exchange to `anchor`, in world space. */
export function putAnchor(scene: SceneRecord, body: number, side: number, name: string, anchor: Vec3): void {
  scene.exchange.putPoint(At.point, name, anchor);
  scene.exchange.core[Call.anchorFrame](scene.index, body, side);
}

/** A public call that reads a side's anchor (`At.pose`), its x axis (`At.vector`) or its y axis (`At.point`). */
export function getInWorld<Out extends Vec3>(
  joint: JointRecord,
  call: string,
  side: number,
  at: At,
  out: Out | undefined,
): Filled<Out> {
  const exchange = beginRead(joint, call);
  callOn(joint, Call.getFrame, bodyOf(joint, side), side);
  return exchange.result(out, at);
}

/** A public call that reads one of the joint's coordinates, or how fast that changes. */
export function measure(joint: JointRecord, call: string, axis: number, speed: boolean): number {
  const exchange = beginRead(joint, call);
  callOn(joint, Call.measureJoint, axis, +speed);
  return exchange.number();
}
