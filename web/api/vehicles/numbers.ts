// The numbers that a game reads and sets on every frame.
//
// V8 boxes a fraction that passes to or from a function which it has not inlined, and it is sure to inline only the
// very smallest. So these pass through a field, and the public accessors do nothing but touch that.
import { checkNumber, DEGREES, type Slip } from "../../bridge/checks.js";
import { type Exchange, Snap } from "../../bridge/exchange.js";
import { At, Call, InControls, InWheel, InWheelState, Limit, Part } from "../../bridge/layout.js";
import {
  beginRead,
  beginWrite,
  callOn,
  locateItems,
  type SceneRecord,
  type SettingsKind,
  type SettingsRecord,
  type VehicleRecord,
} from "../../bridge/records.js";

/** In rad, with room for the rounding of π to a float. */
const MAX_STEER = Math.fround(Math.PI);
const MIN_STEER = -MAX_STEER;

export enum Access {
  GetSteer,
  GetTorque,
  GetBrake,
  GetSpin,
  GetLoad,
  GetSlip,
  GetSpeed,
  SetSteer,
  SetTorque,
  SetBrake,
}

/** By `Access`. V8 does not inline a call that goes to one of many functions, so the accessors stay small. */
const ACCESSES: readonly ((wheel: WheelRecord) => void)[] = [
  (wheel) => wheel.read("steer", InWheelState.controls + InControls.steer),
  (wheel) => wheel.read("torque", InWheelState.controls + InControls.torque),
  (wheel) => wheel.read("brake", InWheelState.controls + InControls.brake),
  (wheel) => wheel.read("spin", InWheelState.spin),
  (wheel) => wheel.read("load", InWheelState.load),
  (wheel) => wheel.read("slip", InWheelState.slip),
  (wheel) => wheel.readSpeed(),
  (wheel) => wheel.commit("set steer", "steer", InControls.steer, MIN_STEER, MAX_STEER, DEGREES),
  (wheel) => wheel.commit("set torque", "torque", InControls.torque, -Limit.magnitude, Limit.magnitude),
  (wheel) => wheel.commit("set brake", "brake", InControls.brake, 0, Limit.magnitude),
];

const WHEEL: SettingsKind<WheelRecord> = {
  noun: "wheel's vehicle",
  at: At.wheel,
  words: InWheel.words,
  settings: (wheel) => wheel.locate() + InWheelState.settings,
  configure: Call.configureWheel,
};

/** A wheel lives as long as its vehicle, and keeps its slot in the core for as long. */
export class WheelRecord implements SettingsRecord {
  readonly kind = WHEEL;
  declare readonly exchange: Exchange;
  declare readonly scene: SceneRecord;
  declare private readonly vehicle: VehicleRecord;
  declare private readonly slot: number;
  /** It holds a fraction from the start, which V8 then writes in place. */
  declare value: number;

  constructor(vehicle: VehicleRecord, slot: number) {
    this.exchange = vehicle.exchange;
    this.scene = vehicle.scene;
    this.vehicle = vehicle;
    this.slot = slot;
    this.value = 0.5;
  }

  get index(): number {
    return this.vehicle.index < 0 ? -1 : this.slot;
  }

  /** Where its `InWheelState` is in the heap, until the next vehicle is added. */
  locate(): number {
    return locateItems(this.scene, Part.Wheels) + this.slot * InWheelState.words;
  }

  get(access: Access): number {
    ACCESSES[access](this);
    return this.value;
  }

  set(access: Access, value: number): void {
    this.value = value;
    ACCESSES[access](this);
  }

  /** Into `value`, the float at `offset` in its `InWheelState`. */
  read(name: string, offset: number): void {
    this.value = beginRead(this, name).heap.f32[this.locate() + offset];
  }

  /** Into `value`, that of its vehicle. */
  readSpeed(): void {
    const { vehicle } = this;
    const exchange = beginRead(vehicle, "speed");
    callOn(vehicle, Call.measureSpeed);
    this.value = exchange.heap.f32[exchange.base + At.number];
  }

  /** Sets a control to `value`. */
  commit(call: string, name: string, control: InControls, min: number, max: number, slip?: Slip): void {
    const { heap, base } = beginWrite(this, call);
    if (!(typeof this.value === "number" && this.value >= min && this.value <= max))
      checkNumber(name, this.value, min, max, slip);
    const { f32 } = heap;
    const at = this.locate() + InWheelState.controls;
    const value = Math.fround(this.value + Snap.by - Snap.by);
    // A game sets most of them to what they are already.
    if (f32[at + control] === value) return;
    for (let word = 0; word < InControls.words; word++) f32[base + At.controls + word] = f32[at + word];
    f32[base + At.controls + control] = value;
    callOn(this, Call.controlWheel);
  }
}
