// The numbers that a game reads and sets on every frame.
//
// V8 boxes a fraction that passes to or from a function which it has not inlined, and it is sure to inline only the
// very smallest. So these pass through a field, and the public accessors do nothing but touch that.
import { checkNumber, DEGREES } from "../../bridge/checks.js";
import { type Exchange, SNAP } from "../../bridge/exchange.js";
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

export enum Quantity {
  Steer,
  Torque,
  Brake,
  Spin,
  Load,
  Slip,
}

/** `offset` is within `InWheelState`. The range is of a control. */
const describe = (name: string, offset: number, min = 0, max = 0) => ({
  name,
  setter: `set ${name}`,
  offset,
  min,
  max,
});

/** By `Quantity`. */
const QUANTITIES = [
  describe("steer", InWheelState.controls + InControls.steer, -Math.fround(Math.PI), Math.fround(Math.PI)),
  describe("torque", InWheelState.controls + InControls.torque, -Limit.magnitude, Limit.magnitude),
  describe("brake", InWheelState.controls + InControls.brake, 0, Limit.magnitude),
  describe("spin", InWheelState.spin),
  describe("load", InWheelState.load),
  describe("slip", InWheelState.slip),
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

  read(quantity: Quantity): this {
    const { name, offset } = QUANTITIES[quantity];
    this.value = beginRead(this, name).heap.f32[this.locate() + offset];
    return this;
  }

  /** Into `value`, that of its vehicle. */
  readSpeed(): this {
    const { vehicle } = this;
    const exchange = beginRead(vehicle, "speed");
    callOn(vehicle, Call.measureSpeed);
    this.value = exchange.heap.f32[exchange.base + At.number];
    return this;
  }

  control(quantity: Quantity, value: number): void {
    this.value = value;
    this.commit(quantity);
  }

  private commit(quantity: Quantity): void {
    const { name, setter, offset, min, max } = QUANTITIES[quantity];
    const { heap, base } = beginWrite(this, setter);
    if (!(typeof this.value === "number" && this.value >= min && this.value <= max)) {
      checkNumber(name, this.value, min, max, quantity === Quantity.Steer ? DEGREES : undefined);
    }
    const { f32 } = heap;
    const at = this.locate();
    const value = Math.fround(this.value + SNAP - SNAP);
    // A game sets most of them to what they are already.
    if (f32[at + offset] === value) return;
    for (let word = 0; word < InControls.words; word++) {
      const from = InWheelState.controls + word;
      f32[base + At.controls + word] = from === offset ? value : f32[at + from];
    }
    callOn(this, Call.controlWheel);
  }
}
