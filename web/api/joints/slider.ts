import { checkNumber, checkObject } from "../../bridge/checks.js";
import { type Exchange, SNAP } from "../../bridge/exchange.js";
import { knownKeys, spotCheckKeys } from "../../bridge/keys.js";
import { At, InJoint } from "../../bridge/layout.js";
import type { JointRecord } from "../../bridge/records.js";
import { beginEdit, commit, getFloat } from "../../bridge/settings.js";
import type * as api from "../../types/joint.js";
import type { Filled, Vec3 } from "../../types/math.js";
import { checkRange, getDrive, getFlag, getRange, putDrive, putRange } from "./drives.js";
import { Joint, type JointKind } from "./joint.js";
import { checkFactor, getInWorld, MAX_FACTOR, measure, putAxis, SIDE_B, setAxis } from "./records.js";

const MOTOR_KEYS = knownKeys("a slider's motor", ["velocity", "maxForce"], { speed: "velocity" });
const NO_MOTOR: api.SliderMotor = { velocity: 0, maxForce: 0 };

/** Games set a motor every frame, so its numbers are tested in line, where they need no boxes. */
function putMotor(exchange: Exchange, motor: api.SliderMotor | null): void {
  const given = motor === null ? NO_MOTOR : checkObject("motor", motor);
  spotCheckKeys(MOTOR_KEYS, given);
  const { velocity, maxForce } = given;
  if (!(typeof velocity === "number" && Math.abs(velocity) <= MAX_FACTOR))
    checkFactor("motor.velocity", velocity);
  if (!(typeof maxForce === "number" && maxForce >= 0)) checkNumber("motor.maxForce", maxForce, 0, Infinity);
  exchange.putInteger(At.joint + InJoint.hasMotor, +(motor !== null));
  const { f32 } = exchange.heap;
  const at = exchange.base + At.joint;
  f32[at + InJoint.motorSpeed] = velocity + SNAP - SNAP;
  f32[at + InJoint.maxMotorForce] = maxForce + SNAP - SNAP;
}

class SliderJoint extends Joint implements api.SliderJoint {
  readonly #record: JointRecord;

  constructor(record: JointRecord, userData: unknown) {
    super(record, userData);
    this.#record = record;
  }

  get offset(): number {
    return measure(this.#record, "offset", 0, false);
  }

  get speed(): number {
    return measure(this.#record, "speed", 0, true);
  }

  getAxis<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return getInWorld(this.#record, "getAxis", SIDE_B, At.vector, out);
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

export const SLIDER: JointKind<api.SliderJointDesc> = {
  shell: SliderJoint,
  keys: ["axis", "limits", "motor", "drive"],
  put(scene, { axis, limits = null, motor = null, drive = null }, bodyA, bodyB) {
    putAxis(scene, bodyA, bodyB, axis);
    putRange(scene.exchange, checkRange("limits", limits));
    putMotor(scene.exchange, motor);
    putDrive(scene.exchange, 0, "drive", drive);
  },
};
