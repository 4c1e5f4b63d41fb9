import { checkNumber, checkObject, checkOut, DEGREES } from "../../bridge/checks.js";
import { asWritten, type Exchange } from "../../bridge/exchange.js";
import { checkKeys, knownKeys } from "../../bridge/keys.js";
import { At, InControls, InWheel, InWheelState, Limit, Part } from "../../bridge/layout.js";
import { beginRead, beginWrite, locateItems, type VehicleRecord } from "../../bridge/records.js";
import { type Field, fields, float, putField, putFields } from "../../bridge/settings.js";
import type { Hit } from "../../types/hit.js";
import type { Filled, Pose, Vec3 } from "../../types/math.js";
import type * as api from "../../types/vehicle.js";
import { isCurrent, readHit } from "../hit.js";

const DEFAULT_WIDTH_PER_RADIUS = 0.6;
const MAX_STEER = Math.fround(Math.PI);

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
  exchange.core.resetSettings();
  exchange.putVector(At.wheel + InWheel.position, "position", position, Limit.size);
  putField(exchange, At.wheel, FIELDS.radius, radius);
  exchange.putFloat(At.wheel + InWheel.width, DEFAULT_WIDTH_PER_RADIUS * radius);
  putFields(exchange, At.wheel, FIELDS, desc);
}

/** It has no record of its own: it lives as long as its vehicle, and keeps its index in the core for as long. */
export class Wheel implements api.Wheel {
  readonly #vehicle: VehicleRecord;
  readonly #index: number;

  constructor(vehicle: VehicleRecord, index: number) {
    this.#vehicle = vehicle;
    this.#index = index;
  }

  get [Symbol.toStringTag](): string {
    return "Wheel";
  }

  get steer(): number {
    return asWritten(this.#read("steer", InWheelState.controls + InControls.steer));
  }

  // These three test in line, because a number that is passed to a function may have to be boxed.

  set steer(value: number) {
    const exchange = beginWrite(this.#vehicle, "set steer");
    if (!(typeof value === "number" && Math.abs(value) <= MAX_STEER))
      checkNumber("steer", value, -MAX_STEER, MAX_STEER, DEGREES);
    exchange.putFloat(At.number, value);
    this.#control(InControls.steer);
  }

  get torque(): number {
    return asWritten(this.#read("torque", InWheelState.controls + InControls.torque));
  }

  set torque(value: number) {
    const exchange = beginWrite(this.#vehicle, "set torque");
    if (!(typeof value === "number" && Math.abs(value) <= Limit.magnitude))
      checkNumber("torque", value, -Limit.magnitude, Limit.magnitude);
    exchange.putFloat(At.number, value);
    this.#control(InControls.torque);
  }

  get brake(): number {
    return asWritten(this.#read("brake", InWheelState.controls + InControls.brake));
  }

  set brake(value: number) {
    const exchange = beginWrite(this.#vehicle, "set brake");
    if (!(typeof value === "number" && value >= 0 && value <= Limit.magnitude))
      checkNumber("brake", value, 0, Limit.magnitude);
    exchange.putFloat(At.number, value);
    this.#control(InControls.brake);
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
    return beginRead(this.#vehicle, "grounded").heap.i32[this.#locate() + InWheelState.grounded] !== 0;
  }

  get spin(): number {
    return this.#read("spin", InWheelState.spin);
  }

  get load(): number {
    return this.#read("load", InWheelState.load);
  }

  get slip(): number {
    return this.#read("slip", InWheelState.slip);
  }

  getPosition<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return beginRead(this.#vehicle, "getPosition").setting(
      this.#locate() + InWheelState.settings + InWheel.position,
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
    const { scene } = this.#vehicle;
    const { heap } = beginRead(this.#vehicle, "getGround");
    checkOut(out);
    const at = this.#locate();
    const isOnGround =
      heap.i32[at + InWheelState.grounded] !== 0 && isCurrent(scene, at + InWheelState.ground);
    return isOnGround ? readHit(scene, at + InWheelState.ground, out) : null;
  }

  /** Where its `InWheelState` is in the heap, until the next vehicle is added. */
  #locate(): number {
    return locateItems(this.#vehicle.scene, Part.Wheels) + this.#index * InWheelState.words;
  }

  #read(call: string, offset: number): number {
    return beginRead(this.#vehicle, call).heap.f32[this.#locate() + offset];
  }

  /** Sets one control to the exchange's number. A game sets most of them to what they are already. */
  #control(offset: InControls): void {
    const { exchange, scene } = this.#vehicle;
    const { i32 } = exchange.heap;
    const from = this.#locate() + InWheelState.controls;
    const to = exchange.base + At.controls;
    const bits = i32[exchange.base + At.number];
    if (i32[from + offset] === bits) return;
    for (let word = 0; word < InControls.words; word++)
      i32[to + word] = word === offset ? bits : i32[from + word];
    exchange.core.controlWheel(scene.index, this.#index);
  }

  #get(field: Field<number>): number {
    return field.rule.read(
      beginRead(this.#vehicle, field.name),
      this.#locate() + InWheelState.settings + field.offset,
    );
  }

  #set(field: Field<number>, value: number): void {
    putField(this.#beginEdit(field.setter), At.wheel, field, value);
    this.#commit();
  }

  #beginEdit(call: string): Exchange {
    const exchange = beginWrite(this.#vehicle, call);
    const from = this.#locate() + InWheelState.settings;
    exchange.heap.i32.copyWithin(exchange.base + At.wheel, from, from + InWheel.words);
    return exchange;
  }

  #commit(): void {
    this.#vehicle.exchange.core.configureWheel(this.#vehicle.scene.index, this.#index);
  }

  #pose<Out extends Required<Pose>>(call: string, inWorld: number, out: Out | undefined): Filled<Out> {
    const exchange = beginRead(this.#vehicle, call);
    exchange.core.getWheelPose(this.#vehicle.scene.index, this.#index, inWorld);
    return exchange.pose(exchange.base + At.pose, out);
  }
}
