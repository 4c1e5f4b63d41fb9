import { checkFlag, checkNumber, checkObject } from "../../bridge/checks.js";
import { type Exchange, SNAP } from "../../bridge/exchange.js";
import { knownKeys, spotCheckKeys } from "../../bridge/keys.js";
import { At, Call, InJoint } from "../../bridge/layout.js";
import { beginWrite, type JointRecord } from "../../bridge/records.js";
import { beginEdit, commit, getFloat, putFields } from "../../bridge/settings.js";
import type * as api from "../../types/joint.js";
import type { Filled, Vec3 } from "../../types/math.js";
import { getDrive, getFlag, getRange, putDrive } from "./drives.js";
import { Joint, type JointKind } from "./joint.js";
import {
  checkFactor,
  getInWorld,
  MAX_FACTOR,
  measure,
  putAxis,
  putSetting,
  SIDE_A,
  SOFTNESS_FIELDS,
  setAxis,
  TURN_X,
} from "./records.js";

const LIMIT_KEYS = knownKeys("a hinge's range", ["min", "max", ...Object.keys(SOFTNESS_FIELDS)]);
const MOTOR_KEYS = knownKeys("a hinge's motor", ["velocity", "maxTorque", "freeSpin", "gearRatio"], {
  speed: "velocity",
  maxForce: "maxTorque",
});
const NO_MOTOR: api.HingeMotor = { velocity: 0, maxTorque: 0 };

function putLimits(exchange: Exchange, limits: api.HingeLimits | null): void {
  let min = -Infinity;
  let max = Infinity;
  putSetting(exchange, InJoint.stiffness, 0);
  putSetting(exchange, InJoint.damping, 0);
  if (limits !== null) {
    spotCheckKeys(LIMIT_KEYS, checkObject("limits", limits));
    min = checkFactor("limits.min", limits.min);
    max = checkNumber("limits.max", limits.max, min, MAX_FACTOR);
    putFields(exchange, At.joint, SOFTNESS_FIELDS, limits, "limits.");
  }
  putSetting(exchange, InJoint.lower, min);
  putSetting(exchange, InJoint.upper, max);
}

/** Games set a motor every frame, so its numbers are tested in line, where they need no boxes. */
function putMotor(exchange: Exchange, motor: api.HingeMotor | null): void {
  const given = motor === null ? NO_MOTOR : checkObject("motor", motor);
  spotCheckKeys(MOTOR_KEYS, given);
  const { velocity, maxTorque, gearRatio = 1, freeSpin = false } = given;
  if (!(typeof velocity === "number" && Math.abs(velocity) <= MAX_FACTOR))
    checkFactor("motor.velocity", velocity);
  if (!(typeof gearRatio === "number" && Math.abs(gearRatio) <= MAX_FACTOR))
    checkFactor("motor.gearRatio", gearRatio);
  if (!(typeof maxTorque === "number" && maxTorque >= 0))
    checkNumber("motor.maxTorque", maxTorque, 0, Infinity);
  exchange.putInteger(At.joint + InJoint.freeSpin, checkFlag("motor.freeSpin", freeSpin));
  exchange.putInteger(At.joint + InJoint.hasMotor, +(motor !== null));
  const { f32 } = exchange.heap;
  const at = exchange.base + At.joint;
  f32[at + InJoint.motorSpeed] = velocity + SNAP - SNAP;
  f32[at + InJoint.maxMotorForce] = maxTorque + SNAP - SNAP;
  f32[at + InJoint.gearRatio] = gearRatio + SNAP - SNAP;
}

function setAngle(joint: JointRecord, angle: number): void {
  joint.exchange.putFloat(At.number, angle);
  joint.exchange.core[Call.setHingeAngle](joint.scene.index, joint.index);
}

class HingeJoint extends Joint implements api.HingeJoint {
  readonly #record: JointRecord;

  constructor(record: JointRecord, userData: unknown) {
    super(record, userData);
    this.#record = record;
  }

  get angle(): number {
    return measure(this.#record, "angle", TURN_X, false);
  }

  set angle(angle: number) {
    beginWrite(this.#record, "set angle");
    setAngle(this.#record, checkFactor("angle", angle));
  }

  get speed(): number {
    return measure(this.#record, "speed", TURN_X, true);
  }

  getAxis<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getAxis", SIDE_A, At.vector, out);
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
    putMotor(beginEdit(this.#record, "setMotor"), motor);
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
    if (motor !== undefined) putMotor(scene.exchange, motor);
    if (drive !== undefined) putDrive(scene.exchange, 0, "drive", drive);
    if (angle !== undefined) checkFactor("angle", angle);
  },
  finish(joint, { angle }) {
    if (angle) setAngle(joint, angle);
  },
};
