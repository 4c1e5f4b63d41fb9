import { checkFlag } from "../../bridge/checks.js";
import { type Exchange, Snap } from "../../bridge/exchange.js";
import { knownKeys } from "../../bridge/keys.js";
import { At, Call, InJoint } from "../../bridge/layout.js";
import { beginWrite, callOn, type JointRecord } from "../../bridge/records.js";
import { beginEdit, commit, getFloat, putFields } from "../../bridge/settings.js";
import { recordOf } from "../../bridge/shell.js";
import type * as api from "../../types/joint.js";
import type { Filled, Vec3 } from "../../types/math.js";
import { checkRange, getDrive, getFlag, getRange, putDrive, putMotor, putRange } from "./drives.js";
import { Joint, type JointKind } from "./joint.js";
import {
  Coordinate,
  checkFactor,
  getInWorld,
  MAX_FACTOR,
  measure,
  putAxis,
  putSetting,
  Side,
  SOFTNESS_FIELDS,
  setAxis,
} from "./records.js";

const LIMIT_KEYS = knownKeys("a hinge's range", ["min", "max", ...Object.keys(SOFTNESS_FIELDS)]);
const MOTOR_KEYS = knownKeys("a hinge's motor", ["velocity", "maxTorque", "freeSpin", "gearRatio"], {
  speed: "velocity",
  maxForce: "maxTorque",
});

function putLimits(exchange: Exchange, limits: api.HingeLimits | null): void {
  putRange(exchange, checkRange("limits", limits, LIMIT_KEYS));
  putSetting(exchange, InJoint.stiffness, 0);
  putSetting(exchange, InJoint.damping, 0);
  if (limits) putFields(exchange, At.joint, SOFTNESS_FIELDS, limits, "limits.");
}

function putHingeMotor(exchange: Exchange, motor: api.HingeMotor | null): void {
  let gearRatio = 1;
  let freeSpin = false;
  if (putMotor(exchange, MOTOR_KEYS, "maxTorque", motor)) {
    // Asked first, as a drive's numbers are.
    if ("gearRatio" in motor) ({ gearRatio = 1 } = motor);
    ({ freeSpin = false } = motor);
  }
  if (!(typeof gearRatio === "number" && Math.abs(gearRatio) <= MAX_FACTOR))
    checkFactor("motor.gearRatio", gearRatio);
  exchange.putInteger(At.joint + InJoint.freeSpin, checkFlag("motor.freeSpin", freeSpin));
  exchange.heap.f32[exchange.base + At.joint + InJoint.gearRatio] = gearRatio + Snap.by - Snap.by;
}

function setAngle(joint: JointRecord, angle: number): void {
  joint.exchange.putFloat(At.number, angle);
  callOn(joint, Call.setHingeAngle);
}

class HingeJoint extends Joint implements api.HingeJoint {
  readonly #record: JointRecord = recordOf(this);

  get angle(): number {
    return measure(this.#record, "angle", Coordinate.TurnX, false);
  }

  set angle(angle: number) {
    beginWrite(this.#record, "set angle");
    setAngle(this.#record, checkFactor("angle", angle));
  }

  get speed(): number {
    return measure(this.#record, "speed", Coordinate.TurnX, true);
  }

  getAxis<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getAxis", Side.A, At.vector, out);
  }

  setAxis(axis: Vec3): void {
    setAxis(this.#record, axis);
  }

  getLimits(): api.HingeLimits | null {
    const read = (offset: number): number => getFloat(this.#record, "getLimits", offset);
    const range = getRange(this.#record, "getLimits");
    return range && { ...range, stiffness: read(InJoint.stiffness), damping: read(InJoint.damping) };
  }

  setLimits(limits: api.HingeLimits | null): void {
    putLimits(beginEdit(this.#record, "setLimits"), limits);
    commit(this.#record);
  }

  getMotor(): api.HingeMotor | null {
    const joint = this.#record;
    const read = (offset: number): number => getFloat(joint, "getMotor", offset);
    if (!getFlag(joint, "getMotor", InJoint.hasMotor)) return null;
    return {
      velocity: read(InJoint.motorSpeed),
      maxTorque: read(InJoint.maxMotorForce),
      freeSpin: getFlag(joint, "getMotor", InJoint.freeSpin),
      gearRatio: read(InJoint.gearRatio),
    };
  }

  setMotor(motor: api.HingeMotor | null): void {
    putHingeMotor(beginEdit(this.#record, "setMotor"), motor);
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

export const HINGE: JointKind<api.HingeJointDesc> = {
  shell: HingeJoint,
  keys: ["axis", "limits", "motor", "drive", "angle"],
  put(scene, { axis, limits, motor, drive, angle }, bodyA, bodyB) {
    putAxis(scene, bodyA, bodyB, axis);
    if (limits !== undefined) putLimits(scene.exchange, limits);
    if (motor !== undefined) putHingeMotor(scene.exchange, motor);
    if (drive !== undefined) putDrive(scene.exchange, 0, "drive", drive);
    if (angle !== undefined) checkFactor("angle", angle);
  },
  finish(joint, { angle }) {
    if (angle) setAngle(joint, angle);
  },
};
