import { checkNumber } from "../../bridge/checks.js";
import { At, InJoint, Limit } from "../../bridge/layout.js";
import type { JointRecord } from "../../bridge/records.js";
import { beginEdit, commit, defineFields, getFloat, putFields } from "../../bridge/settings.js";
import { recordOf } from "../../bridge/shell.js";
import type * as api from "../../types/joint.js";
import type { Filled, Vec3 } from "../../types/math.js";
import { Joint, type JointKind } from "./joint.js";
import { bodyOf, getInWorld, measure, putAnchor, putSetting, Side, SOFTNESS_FIELDS } from "./records.js";

const checkMinDistance = (value: unknown): number => checkNumber("minDistance", value, 0, Limit.coordinate);

class SpringJoint extends Joint implements api.SpringJoint {
  readonly #record: JointRecord = recordOf(this);
  declare stiffness: number;
  declare damping: number;

  get distance(): number {
    return measure(this.#record, "distance", 0, false);
  }

  get minDistance(): number {
    return getFloat(this.#record, "minDistance", InJoint.lower);
  }

  set minDistance(min: number) {
    const exchange = beginEdit(this.#record, "set minDistance");
    putSetting(exchange, InJoint.lower, checkMinDistance(min));
    putSetting(exchange, InJoint.upper, Math.max(min, this.maxDistance));
    commit(this.#record);
  }

  get maxDistance(): number {
    return getFloat(this.#record, "maxDistance", InJoint.upper);
  }

  set maxDistance(max: number) {
    const exchange = beginEdit(this.#record, "set maxDistance");
    putSetting(exchange, InJoint.upper, checkNumber("maxDistance", max, 0, Infinity));
    putSetting(exchange, InJoint.lower, Math.min(max, this.minDistance));
    commit(this.#record);
  }

  getAnchorB<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getAnchorB", Side.B, At.pose, out);
  }

  setAnchorB(anchor: Vec3): void {
    const joint = this.#record;
    beginEdit(joint, "setAnchorB");
    putAnchor(joint.scene, bodyOf(joint, Side.B), Side.B, "anchor", anchor);
    commit(joint);
  }
}

defineFields(SpringJoint, SOFTNESS_FIELDS);

export const SPRING: JointKind<api.SpringJointDesc> = {
  shell: SpringJoint,
  keys: ["anchorB", "minDistance", "maxDistance", ...Object.keys(SOFTNESS_FIELDS)],
  advice: { length: "minDistance and maxDistance", restLength: "minDistance and maxDistance" },
  put(scene, desc, _bodyA, bodyB) {
    const { exchange } = scene;
    const { anchor, anchorB, minDistance, maxDistance } = desc;
    putAnchor(scene, bodyB, Side.B, "anchorB", anchorB);
    const [x, y, z] = [anchorB.x - anchor.x, anchorB.y - anchor.y, anchorB.z - anchor.z];
    const distance = Math.sqrt(x * x + y * y + z * z);
    const min =
      minDistance !== undefined ? checkMinDistance(minDistance) : maxDistance === undefined ? distance : 0;
    const max = maxDistance === undefined ? Math.max(min, distance) : maxDistance;
    putSetting(exchange, InJoint.lower, min);
    putSetting(exchange, InJoint.upper, checkNumber("maxDistance", max, min, Infinity));
    putFields(exchange, At.joint, SOFTNESS_FIELDS, desc);
  },
};
