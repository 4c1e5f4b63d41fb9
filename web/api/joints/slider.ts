import { knownKeys } from "../../bridge/keys.js";
import { At, InJoint } from "../../bridge/layout.js";
import type { JointRecord } from "../../bridge/records.js";
import { beginEdit, commit, getFloat } from "../../bridge/settings.js";
import { recordOf } from "../../bridge/shell.js";
import type * as api from "../../types/joint.js";
import type { Filled, Vec3 } from "../../types/math.js";
import { checkRange, getDrive, getFlag, getRange, putDrive, putMotor, putRange } from "./drives.js";
import { Joint, type JointKind } from "./joint.js";
import { getInWorld, measure, putAxis, Side, setAxis } from "./records.js";

const MOTOR_KEYS = knownKeys("a slider's motor", ["velocity", "maxForce"], { speed: "velocity" });

class SliderJoint extends Joint implements api.SliderJoint {
  readonly #record: JointRecord = recordOf(this);

  get offset(): number {
    return measure(this.#record, "offset", 0, false);
  }

  get speed(): number {
    return measure(this.#record, "speed", 0, true);
  }

  getAxis<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getAxis", Side.B, At.vector, out);
  }

  setAxis(axis: Vec3): void {
    setAxis(this.#record, axis);
  }

  getLimits(): api.Range | null {
    return getRange(this.#record, "getLimits");
  }

  setLimits(limits: api.Range | null): void {
    putRange(beginEdit(this.#record, "setLimits"), checkRange("limits", limits));
    commit(this.#record);
  }

  getMotor(): api.SliderMotor | null {
    const read = (offset: number): number => getFloat(this.#record, "getMotor", offset);
    if (!getFlag(this.#record, "getMotor", InJoint.hasMotor)) return null;
    return { velocity: read(InJoint.motorSpeed), maxForce: read(InJoint.maxMotorForce) };
  }

  setMotor(motor: api.SliderMotor | null): void {
    putMotor(beginEdit(this.#record, "setMotor"), MOTOR_KEYS, "maxForce", motor);
    commit(this.#record);
  }

  getDrive(): api.Drive | null {
    return getDrive(this.#record, "getDrive", 0);
  }

  setDrive(drive: api.Drive | null): void {
    putDrive(beginEdit(this.#record, "setDrive"), 0, "drive", drive);
    commit(this.#record);
  }
}

export const SLIDER: JointKind<api.SliderJointDesc> = {
  shell: SliderJoint,
  keys: ["axis", "limits", "motor", "drive"],
  put(scene, { axis, limits = null, motor = null, drive = null }, bodyA, bodyB) {
    putAxis(scene, bodyA, bodyB, axis);
    putRange(scene.exchange, checkRange("limits", limits));
    putMotor(scene.exchange, MOTOR_KEYS, "maxForce", motor);
    putDrive(scene.exchange, 0, "drive", drive);
  },
};
