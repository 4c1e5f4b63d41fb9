import { checkChoice, refuse } from "../../bridge/checks.js";
import type { Exchange } from "../../bridge/exchange.js";
import { checkDesc, knownKeys } from "../../bridge/keys.js";
import { At, Call, InJoint, InTransform } from "../../bridge/layout.js";
import { beginRead, callOn, type JointRecord, type SceneRecord } from "../../bridge/records.js";
import { beginEdit, commit } from "../../bridge/settings.js";
import { recordOf } from "../../bridge/shell.js";
import type * as api from "../../types/joint.js";
import type { Filled, Quat } from "../../types/math.js";
import { checkRange, getDrive, getRange, putDrive } from "./drives.js";
import { Joint, type JointKind } from "./joint.js";
import { bodyOf, measure, putSetting, Side } from "./records.js";

/** In the order of the core's coordinates. */
const AXES: readonly api.JointAxis[] = ["x", "y", "z", "turnX", "turnY", "turnZ"];
const AXIS_KEYS = knownKeys("a generic joint's set of axes", AXES);
const LOCKED: api.Range = { min: 0, max: 0 };

function putAxes(exchange: Exchange, axes: api.JointAxes): void {
  checkDesc(AXIS_KEYS, "axes", axes);
  for (const [index, axis] of AXES.entries()) {
    const { [axis]: motion = "locked" } = axes;
    const name = `axes.${axis}`;
    if (motion !== "locked" && motion !== "free" && (typeof motion !== "object" || motion === null))
      refuse(name, '"locked", "free" or {min, max}', motion, typeof motion === "string");
    const { min, max } = motion === "locked" ? LOCKED : checkRange(name, motion === "free" ? null : motion);
    putSetting(exchange, InJoint.lowerLimits + index, min);
    putSetting(exchange, InJoint.upperLimits + index, max);
  }
}

function putDrives(exchange: Exchange, drives: api.JointDrives): void {
  checkDesc(AXIS_KEYS, "drives", drives);
  for (const [index, axis] of AXES.entries())
    putDrive(exchange, index, `drives.${axis}`, drives[axis] ?? null);
}

function putRotation(scene: SceneRecord, bodyA: number, bodyB: number, rotation: Quat): void {
  scene.exchange.putRotation(At.pose + InTransform.rotation, "rotation", rotation);
  scene.exchange.core[Call.aimFrames](scene.index, bodyB, bodyA);
}

/** Opens a public call that reads one axis, and returns its index. */
function readAxis(joint: JointRecord, call: string, axis: api.JointAxis): number {
  beginRead(joint, call);
  return checkChoice("axis", axis, AXES);
}

class GenericJoint extends Joint implements api.GenericJoint {
  readonly #record: JointRecord = recordOf(this);

  getOffset(axis: api.JointAxis): number {
    return measure(this.#record, "getOffset", readAxis(this.#record, "getOffset", axis), false);
  }

  getSpeed(axis: api.JointAxis): number {
    return measure(this.#record, "getSpeed", readAxis(this.#record, "getSpeed", axis), true);
  }

  getRotation<Out extends Quat = Quat>(out?: Out): Filled<Out> {
    const joint = this.#record;
    const exchange = beginRead(joint, "getRotation");
    callOn(joint, Call.getFrame, bodyOf(joint, Side.B), Side.B);
    return exchange.rotation(exchange.base + At.pose + InTransform.rotation, out);
  }

  setRotation(rotation: Quat): void {
    const joint = this.#record;
    beginEdit(joint, "setRotation");
    putRotation(joint.scene, bodyOf(joint, Side.A), bodyOf(joint, Side.B), rotation);
    commit(joint);
  }

  getAxes(): Record<api.JointAxis, api.AxisMotion> {
    const axes = {} as Record<api.JointAxis, api.AxisMotion>;
    for (const [index, axis] of AXES.entries()) {
      const range = getRange(
        this.#record,
        "getAxes",
        InJoint.lowerLimits + index,
        InJoint.upperLimits + index,
      );
      axes[axis] = range?.min === 0 && range.max === 0 ? "locked" : (range ?? "free");
    }
    return axes;
  }

  setAxes(axes: api.JointAxes): void {
    putAxes(beginEdit(this.#record, "setAxes"), axes);
    commit(this.#record);
  }

  getDrives(): api.JointDrives {
    const drives: api.JointDrives = {};
    for (const [index, axis] of AXES.entries()) {
      const drive = getDrive(this.#record, "getDrives", index);
      if (drive) drives[axis] = drive;
    }
    return drives;
  }

  setDrives(drives: api.JointDrives): void {
    putDrives(beginEdit(this.#record, "setDrives"), drives);
    commit(this.#record);
  }

  getDrive(axis: api.JointAxis): api.Drive | null {
    return getDrive(this.#record, "getDrive", readAxis(this.#record, "getDrive", axis));
  }

  setDrive(axis: api.JointAxis, drive: api.Drive | null): void {
    putDrive(beginEdit(this.#record, "setDrive"), checkChoice("axis", axis, AXES), "drive", drive);
    commit(this.#record);
  }
}

export const GENERIC: JointKind<api.GenericJointDesc> = {
  shell: GenericJoint,
  keys: ["rotation", "axes", "drives"],
  advice: { limits: "axes" },
  put(scene, { rotation, axes, drives }, bodyA, bodyB) {
    if (rotation !== undefined) putRotation(scene, bodyA, bodyB, rotation);
    putAxes(scene.exchange, axes);
    if (drives !== undefined) putDrives(scene.exchange, drives);
  },
};
