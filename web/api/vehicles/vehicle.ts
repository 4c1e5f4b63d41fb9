import { listChain } from "../../bridge/chain.js";
import {
  checkList,
  checkMemory,
  checkObject,
  enterArgument,
  failure,
  leaveArgument,
  refuse,
} from "../../bridge/checks.js";
import { checkKeys, knownKeys } from "../../bridge/keys.js";
import { At, Call, InVehicle, InWheel, InWheelState, Limit, Part } from "../../bridge/layout.js";
import {
  type ColliderRecord,
  destroy,
  locateItems,
  PENDING,
  type RecordKind,
  type SceneRecord,
  type VehicleRecord,
} from "../../bridge/records.js";
import { locateSettings } from "../../bridge/settings.js";
import { type Links, nextSerial } from "../../bridge/table.js";
import type { Collider } from "../../types/collider.js";
import type * as api from "../../types/vehicle.js";
import { attach, createAttachment, TYPE_FIELD, unattach } from "../bodies.js";
import { checkCollider } from "../collider.js";
import { WheelRecord } from "./numbers.js";
import { putWheel, Wheel } from "./wheel.js";

const KEYS = knownKeys("a vehicle", ["chassis", "wheels", "userData"], {
  body: "chassis",
  collider: "chassis",
});

/** Only its wheels have settings. */
const VEHICLE: RecordKind<VehicleRecord> = {
  noun: "vehicle",
  at: 0,
  words: 0,
  settings: () => 0,
  commit() {},
  remove(vehicle) {
    vehicle.exchange.core[Call.removeVehicle](vehicle.scene.index, vehicle.index);
    vehicle.scene.vehicles.remove(vehicle);
  },
};

export const VEHICLE_LINKS: Links<VehicleRecord> = {
  link: (vehicle) => attach(vehicle.chassis),
  unlink: (vehicle) => unattach(vehicle.chassis),
};

function checkChassis(scene: SceneRecord, given: Collider): ColliderRecord {
  const chassis = checkCollider("chassis", given, scene);
  const type = TYPE_FIELD.rule.read(scene.exchange, locateSettings(chassis) + TYPE_FIELD.offset);
  if (type !== "dynamic") refuse("chassis.type", '"dynamic"', type, true);
  if (listChain(chassis.firstAttachment).some(({ record }) => record.kind.noun === VEHICLE.noun)) {
    throw failure("chassis already belongs to a vehicle", RangeError);
  }
  return chassis;
}

/** Checks all of `desc` before it adds anything. */
export function addVehicle(scene: SceneRecord, desc: api.VehicleDesc): VehicleRecord {
  const { exchange } = scene;
  checkKeys(KEYS, checkObject("desc", desc));
  const { chassis: given, wheels, userData } = desc;
  const count = checkList("wheels", wheels).length;
  if (count < 1 || count > Limit.wheels)
    refuse("wheels", `an array of 1 to ${Limit.wheels} wheels`, wheels, true);
  const bottom = exchange.top;
  try {
    for (let wheel = 0; wheel < count; wheel++) {
      enterArgument("wheels", wheel);
      putWheel(exchange, wheels[wheel]);
      exchange.save(exchange.base + At.wheel, InWheel.words);
    }
    leaveArgument();
    const chassis = checkChassis(scene, given);
    const index = checkMemory(exchange.core[Call.addVehicle](scene.index, chassis.index, count));
    for (let wheel = 0; wheel < count; wheel++) {
      exchange.restore(bottom + wheel * InWheel.words, exchange.base + At.wheel, InWheel.words);
      exchange.core[Call.addWheel](scene.index, index);
    }
    return adoptVehicle(scene, index, userData);
  } finally {
    exchange.top = bottom;
  }
}

/** Gives a record and a public object to a vehicle that the core has made. Its chassis has them already. */
export function adoptVehicle(scene: SceneRecord, index: number, userData: unknown): VehicleRecord {
  const { exchange } = scene;
  const { i32 } = exchange.heap;
  const at = locateItems(scene, Part.Vehicles) + index * InVehicle.words;
  const vehicle: VehicleRecord = {
    kind: VEHICLE,
    exchange,
    scene,
    index,
    serial: nextSerial(),
    object: PENDING,
    chassis: PENDING,
  };
  vehicle.chassis = createAttachment(
    vehicle,
    scene.colliders.items[i32[at + InVehicle.chassis]] as ColliderRecord,
  );
  const wheels: WheelRecord[] = [];
  for (let wheel = i32[at + InVehicle.firstWheel]; wheel >= 0; ) {
    wheels.push(new WheelRecord(vehicle, wheel));
    wheel = i32[locateItems(scene, Part.Wheels) + wheel * InWheelState.words + InWheelState.next];
  }
  vehicle.object = new Vehicle(vehicle, wheels, userData);
  scene.vehicles.add(vehicle, index);
  return vehicle;
}

class Vehicle implements api.Vehicle {
  readonly #record: VehicleRecord;
  readonly #wheels: readonly Wheel[];
  readonly #firstWheel: WheelRecord;
  declare userData: unknown;

  constructor(record: VehicleRecord, wheels: readonly WheelRecord[], userData: unknown) {
    this.#record = record;
    this.#wheels = Object.freeze(wheels.map((wheel) => new Wheel(wheel)));
    this.#firstWheel = wheels[0];
    this.userData = userData;
  }

  get [Symbol.toStringTag](): string {
    return "Vehicle";
  }

  get chassis(): Collider {
    return this.#record.chassis.collider.object;
  }

  get wheels(): readonly Wheel[] {
    return this.#wheels;
  }

  get speed(): number {
    return this.#firstWheel.readSpeed().value;
  }

  get destroyed(): boolean {
    return this.#record.index < 0;
  }

  destroy(): void {
    destroy(this.#record);
  }
}
