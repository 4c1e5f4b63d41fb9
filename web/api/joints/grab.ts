import { failure } from "../../bridge/checks.js";
import { At, Body, Call, InDrive, InJoint, InTransform } from "../../bridge/layout.js";
import type { JointRecord } from "../../bridge/records.js";
import { beginEdit, commit, defineFields, fields, float, MAXIMUM, putFields } from "../../bridge/settings.js";
import { recordOf } from "../../bridge/shell.js";
import type * as api from "../../types/joint.js";
import type { Filled, Quat, Vec3 } from "../../types/math.js";
import { Joint, type JointKind } from "./joint.js";
import { frameOffset, getInWorld, MAX_FACTOR, Side } from "./records.js";

const FACTOR = float(0, MAX_FACTOR);
const FIELDS = fields({
  frequency: [InJoint.drives + InDrive.frequency, FACTOR],
  dampingRatio: [InJoint.drives + InDrive.dampingRatio, FACTOR],
  maxForce: [InJoint.drives + InDrive.maxForce, MAXIMUM],
});

class GrabJoint extends Joint implements api.GrabJoint {
  readonly #record: JointRecord = recordOf(this);
  declare frequency: number;
  declare dampingRatio: number;
  declare maxForce: number;

  getTarget<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getTarget", Side.B, At.pose, out);
  }

  setTarget(position: Vec3, rotation?: Quat): void {
    const exchange = beginEdit(this.#record, "setTarget");
    const at = At.joint + frameOffset(Side.B);
    exchange.putPoint(at + InTransform.position, "position", position);
    if (rotation !== undefined) exchange.putRotation(at + InTransform.rotation, "rotation", rotation);
    exchange.putInteger(At.joint + InJoint.holdsRotation, +(rotation !== undefined));
    commit(this.#record);
  }
}

defineFields(GrabJoint, FIELDS);

export const GRAB: JointKind<api.GrabJointDesc> = {
  shell: GrabJoint,
  keys: Object.keys(FIELDS),
  advice: { stiffness: "frequency", target: "setTarget" },
  put(scene, desc, bodyA, bodyB) {
    if (bodyB !== Body.world) throw failure("b must be left out: a grab pulls toward the world", TypeError);
    scene.exchange.core[Call.tuneGrab](scene.index, bodyA);
    putFields(scene.exchange, At.joint, FIELDS, desc);
  },
};
