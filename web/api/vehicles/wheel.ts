import { checkOut } from "../../bridge/checks.js";
import { asWritten, type Exchange } from "../../bridge/exchange.js";
import { checkDesc, knownKeys } from "../../bridge/keys.js";
import { At, Call, InWheel, InWheelState, Limit } from "../../bridge/layout.js";
import { beginRead, callOn } from "../../bridge/records.js";
import {
  beginEdit,
  commit,
  defineFields,
  fields,
  float,
  putField,
  putFields,
} from "../../bridge/settings.js";
import { recordOf, View } from "../../bridge/shell.js";
import type { Hit } from "../../types/hit.js";
import type { Filled, Pose, Vec3 } from "../../types/math.js";
import type * as api from "../../types/vehicle.js";
import { isCurrent, readHit } from "../hit.js";
import { Access, type WheelRecord } from "./numbers.js";

const DEFAULT_WIDTH_PER_RADIUS = 0.6;

const FIELDS = fields({
  radius: [InWheel.radius, float(Limit.minWheelRadius, Limit.wheelSetting)],
  width: [InWheel.width, float(0, Limit.wheelSetting)],
  travel: [InWheel.travel, float(0, Limit.wheelSetting)],
  frequency: [InWheel.frequency, float(0, Limit.wheelSetting)],
  dampingRatio: [InWheel.dampingRatio, float(0, Limit.wheelSetting)],
  grip: [InWheel.grip, float(0, Limit.wheelSetting)],
});

const KEYS = knownKeys("a wheel", ["position", ...Object.keys(FIELDS)], {
  stiffness: "frequency",
  friction: "grip",
  frictionSlip: "grip",
  suspensionRestLength: "travel",
});

/** Checks a wheel's desc, which is the argument that was entered, and writes it to the exchange. */
export function putWheel(exchange: Exchange, desc: api.WheelDesc): void {
  checkDesc(KEYS, "", desc);
  const { position, radius } = desc;
  exchange.resetSettings();
  exchange.putVector(At.wheel + InWheel.position, "position", position, Limit.size);
  putField(exchange, At.wheel, FIELDS.radius, radius);
  exchange.putFloat(At.wheel + InWheel.width, DEFAULT_WIDTH_PER_RADIUS * radius);
  putFields(exchange, At.wheel, FIELDS, desc);
}

export class Wheel extends View<WheelRecord> implements api.Wheel {
  readonly #record: WheelRecord = recordOf(this);
  declare radius: number;
  declare width: number;
  declare travel: number;
  declare frequency: number;
  declare dampingRatio: number;
  declare grip: number;

  get steer(): number {
    return asWritten(this.#record.get(Access.GetSteer));
  }

  set steer(value: number) {
    this.#record.set(Access.SetSteer, value);
  }

  get torque(): number {
    return asWritten(this.#record.get(Access.GetTorque));
  }

  set torque(value: number) {
    this.#record.set(Access.SetTorque, value);
  }

  get brake(): number {
    return asWritten(this.#record.get(Access.GetBrake));
  }

  set brake(value: number) {
    this.#record.set(Access.SetBrake, value);
  }

  get grounded(): boolean {
    return beginRead(this.#record, "grounded").heap.i32[this.#record.locate() + InWheelState.grounded] !== 0;
  }

  get spin(): number {
    return this.#record.get(Access.GetSpin);
  }

  get load(): number {
    return this.#record.get(Access.GetLoad);
  }

  get slip(): number {
    return this.#record.get(Access.GetSlip);
  }

  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return beginRead(this.#record, "getPosition").setting(
      this.#record.locate() + InWheelState.settings + InWheel.position,
      out,
    );
  }

  setPosition(position: Vec3): void {
    beginEdit(this.#record, "setPosition").putVector(
      At.wheel + InWheel.position,
      "position",
      position,
      Limit.size,
    );
    commit(this.#record);
  }

  getPose<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out> {
    return this.#pose("getPose", 1, out);
  }

  getLocalPose<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out> {
    return this.#pose("getLocalPose", 0, out);
  }

  getGround(out?: Hit): Hit | null {
    const { scene } = this.#record;
    const { heap } = beginRead(this.#record, "getGround");
    checkOut(out);
    const at = this.#record.locate();
    const isOnGround =
      heap.i32[at + InWheelState.grounded] !== 0 && isCurrent(scene, at + InWheelState.ground);
    return isOnGround ? readHit(scene, at + InWheelState.ground, out) : null;
  }

  #pose<Out extends Required<Pose>>(call: string, inWorld: number, out: Out | undefined): Filled<Out> {
    const exchange = beginRead(this.#record, call);
    callOn(this.#record, Call.getWheelPose, inWorld);
    return exchange.pose(exchange.base + At.pose, out);
  }
}

defineFields(Wheel, FIELDS);
