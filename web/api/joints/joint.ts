import { checkObject } from "../../bridge/checks.js";
import { At, InJointState, InTransform } from "../../bridge/layout.js";
import { beginRead, type JointRecord, type SceneRecord } from "../../bridge/records.js";
import { beginEdit, commit, defineFields, locateSettings } from "../../bridge/settings.js";
import { defineConstant, recordOf, Shell } from "../../bridge/shell.js";
import type { Collider } from "../../types/collider.js";
import type * as api from "../../types/joint.js";
import type { Filled, Pose, Vec3 } from "../../types/math.js";
import { bodyOf, frameOffset, getInWorld, JOINT_FIELDS, locateJoint, putAnchor, Side } from "./records.js";

/** What the API has to know of a kind of joint. `kinds.ts` lists them. */
export interface JointKind<Desc> {
  readonly shell: typeof Joint;
  /** The keys that its desc has beside those of every joint. */
  readonly keys: readonly string[];
  /** What to use in place of keys that are often given to it by mistake. */
  readonly advice?: Record<string, string>;
  /** Checks and writes those keys. The exchange has the rest, with both frames at `anchor` and unrotated in the world. */
  put?(scene: SceneRecord, desc: Desc, bodyA: number, bodyB: number): void;
  /** Applies what can be set only once the core has the joint. `put` has checked it. */
  finish?(joint: JointRecord, desc: Desc): void;
}

export class Joint extends Shell<JointRecord> implements api.Joint {
  readonly #record: JointRecord = recordOf(this);
  declare readonly type: api.JointType;
  declare userData: unknown;
  declare breakForce: number;
  declare breakTorque: number;
  declare collideConnected: boolean;
  declare massScaleA: number;
  declare massScaleB: number;
  declare inertiaScaleA: number;
  declare inertiaScaleB: number;

  constructor(record: JointRecord, userData: unknown) {
    super(record);
    defineConstant(this, "type", record.type);
    this.userData = userData;
  }

  get a(): Collider {
    return this.#record.sides[0].collider.object;
  }

  get b(): Collider | undefined {
    return this.#record.sides[1]?.collider.object;
  }

  get broken(): boolean {
    const joint = this.#record;
    if (joint.index >= 0)
      joint.broken = joint.exchange.heap.i32[locateJoint(joint) + InJointState.broken] !== 0;
    return joint.broken;
  }

  getAnchor<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getAnchor", Side.A, At.pose, out);
  }

  setAnchor(anchor: Vec3): void {
    const joint = this.#record;
    beginEdit(joint, "setAnchor");
    putAnchor(joint.scene, bodyOf(joint, Side.A), Side.A, "anchor", anchor);
    if (joint.type !== "spring") putAnchor(joint.scene, bodyOf(joint, Side.B), Side.B, "anchor", anchor);
    commit(joint);
  }

  getFrameA<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out> {
    return beginRead(this.#record, "getFrameA").pose(locateSettings(this.#record) + frameOffset(Side.A), out);
  }

  setFrameA(frame: Pose): void {
    setFrame(this.#record, "setFrameA", Side.A, frame);
  }

  getFrameB<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out> {
    return beginRead(this.#record, "getFrameB").pose(locateSettings(this.#record) + frameOffset(Side.B), out);
  }

  setFrameB(frame: Pose): void {
    setFrame(this.#record, "setFrameB", Side.B, frame);
  }

  getForce<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getLoad(this.#record, "getForce", InJointState.force, out);
  }

  getTorque<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getLoad(this.#record, "getTorque", InJointState.torque, out);
  }
}

defineFields(Joint, JOINT_FIELDS);

function setFrame(joint: JointRecord, call: string, side: number, frame: Pose): void {
  const exchange = beginEdit(joint, call);
  const at = At.joint + frameOffset(side);
  const { position, rotation = { x: 0, y: 0, z: 0, w: 1 } } = checkObject("frame", frame);
  exchange.putPoint(at + InTransform.position, "frame.position", position);
  exchange.putRotation(at + InTransform.rotation, "frame.rotation", rotation);
  commit(joint);
}

function getLoad<Out extends Vec3>(
  joint: JointRecord,
  call: string,
  offset: number,
  out: Out | undefined,
): Filled<Out> {
  return beginRead(joint, call).vector(locateJoint(joint) + offset, out);
}
