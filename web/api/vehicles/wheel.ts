import { checkObject, checkOut } from "../../bridge/checks.js";
import { asWritten, type Exchange } from "../../bridge/exchange.js";
import { checkKeys, knownKeys } from "../../bridge/keys.js";
import { At, Call, InWheel, InWheelState, Limit } from "../../bridge/layout.js";
import { beginRead, beginWrite } from "../../bridge/records.js";
import { type Field, fields, float, putField, putFields } from "../../bridge/settings.js";
import type { Hit } from "../../types/hit.js";
import type { Filled, Pose, Vec3 } from "../../types/math.js";
import type * as api from "../../types/vehicle.js";
import { isCurrent, readHit } from "../hit.js";
import { Quantity, type WheelRecord } from "./numbers.js";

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
  checkKeys(KEYS, checkObject("", desc));
  const { position, radius } = desc;
  exchange.resetSettings();
  exchange.putVector(At.wheel + InWheel.position, "position", position, Limit.size);
  putField(exchange, At.wheel, FIELDS.radius, radius);
  exchange.putFloat(At.wheel + InWheel.width, DEFAULT_WIDTH_PER_RADIUS * radius);
  putFields(exchange, At.wheel, FIELDS, desc);
}

export class Wheel implements api.Wheel {
  readonly #record: WheelRecord;

  constructor(record: WheelRecord) {
    this.#record = record;
  }

  get [Symbol.toStringTag](): string {
    return "Wheel";
  }

  get steer(): number {
    return asWritten(this.#record.read(Quantity.Steer).value);
  }

  set steer(value: number) {
    this.#record.control(Quantity.Steer, value);
  }

  get torque(): number {
    return asWritten(this.#record.read(Quantity.Torque).value);
  }

  set torque(value: number) {
    this.#record.control(Quantity.Torque, value);
  }

  get brake(): number {
    return asWritten(this.#record.read(Quantity.Brake).value);
  }

  set brake(value: number) {
    this.#record.control(Quantity.Brake, value);
  }

  get radius(): number {
    return this.#get(FIELDS.radius);
  }

  set radius(value: number) {
    this.#set(FIELDS.radius, value);
  }

  get width(): number {
    return this.#get(FIELDS.width);
  }

  set width(value: number) {
    this.#set(FIELDS.width, value);
  }

  get travel(): number {
    return this.#get(FIELDS.travel);
  }

  set travel(value: number) {
    this.#set(FIELDS.travel, value);
  }

  get frequency(): number {
    return this.#get(FIELDS.frequency);
  }

  set frequency(value: number) {
    this.#set(FIELDS.frequency, value);
  }

  get dampingRatio(): number {
    return this.#get(FIELDS.dampingRatio);
  }

  set dampingRatio(value: number) {
    this.#set(FIELDS.dampingRatio, value);
  }

  get grip(): number {
    return this.#get(FIELDS.grip);
  }

  set grip(value: number) {
    this.#set(FIELDS.grip, value);
  }

  get grounded(): boolean {
    return (
      beginRead(this.#record.vehicle, "grounded").heap.i32[this.#record.locate() + InWheelState.grounded] !==
      0
    );
  }

  get spin(): number {
    return this.#record.read(Quantity.Spin).value;
  }

  get load(): number {
    return this.#record.read(Quantity.Load).value;
  }

  get slip(): number {
    return this.#record.read(Quantity.Slip).value;
  }

  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return beginRead(this.#record.vehicle, "getPosition").setting(
      this.#record.locate() + InWheelState.settings + InWheel.position,
      out,
    );
  }

  setPosition(position: Vec3): void {
    this.#beginEdit("setPosition").putVector(At.wheel + InWheel.position, "position", position, Limit.size);
    this.#commit();
  }

  getPose<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out> {
    return this.#pose("getPose", 1, out);
  }

  getLocalPose<Out extends Required<Pose> = Required<Pose>>(out?: Out): Filled<Out> {
    return this.#pose("getLocalPose", 0, out);
  }

  getGround(out?: Hit): Hit | null {
    const { scene } = this.#record.vehicle;
    const { heap } = beginRead(this.#record.vehicle, "getGround");
    checkOut(out);
    const at = this.#record.locate();
    const isOnGround =
      heap.i32[at + InWheelState.grounded] !== 0 && isCurrent(scene, at + InWheelState.ground);
    return isOnGround ? readHit(scene, at + InWheelState.ground, out) : null;
  }

  #get(field: Field<number>): number {
    return field.rule.read(
      beginRead(this.#record.vehicle, field.name),
      this.#record.locate() + InWheelState.settings + field.offset,
    );
  }

  #set(field: Field<number>, value: number): void {
    putField(this.#beginEdit(field.setter), At.wheel, field, value);
    this.#commit();
  }

  #beginEdit(call: string): Exchange {
    const exchange = beginWrite(this.#record.vehicle, call);
    const from = this.#record.locate() + InWheelState.settings;
    exchange.heap.i32.copyWithin(exchange.base + At.wheel, from, from + InWheel.words);
    return exchange;
  }

  #commit(): void {
    this.#record.vehicle.exchange.core[Call.configureWheel](
      this.#record.vehicle.scene.index,
      this.#record.index,
    );
  }

  #pose<Out extends Required<Pose>>(call: string, inWorld: number, out: Out | undefined): Filled<Out> {
    const exchange = beginRead(this.#record.vehicle, call);
    exchange.core[Call.getWheelPose](this.#record.vehicle.scene.index, this.#record.index, inWorld);
    return exchange.pose(exchange.base + At.pose, out);
  }
}
