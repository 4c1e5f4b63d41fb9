import { listChain } from "../../bridge/chain.js";
import {
  checkList,
  checkMemory,
  enterArgument,
  failure,
  leaveArgument,
  refuse,
} from "../../bridge/checks.js";
import { checkDesc, knownKeys } from "../../bridge/keys.js";
import { At, Call, InVehicle, InWheel, InWheelState, Limit, Part } from "../../bridge/layout.js";
import {
  type ColliderRecord,
  callOn,
  locateItems,
  PENDING,
  type SceneRecord,
  type VehicleRecord,
} from "../../bridge/records.js";
import { getField } from "../../bridge/settings.js";
import { recordOf, Shell } from "../../bridge/shell.js";
import { nextSerial } from "../../bridge/table.js";
import type { Collider } from "../../types/collider.js";
import type * as api from "../../types/vehicle.js";
import { attach, checkCollider, createAttachment, TYPE_FIELD, unattach } from "../bodies.js";
import { Access, WheelRecord } from "./numbers.js";
import { putWheel, Wheel } from "./wheel.js";

const KEYS = knownKeys("a vehicle", ["chassis", "wheels", "userData"], {
  body: "chassis",
  collider: "chassis",
});

const VEHICLE: VehicleRecord["kind"] = {
  noun: "vehicle",
  remove(vehicle) {
    callOn(vehicle, Call.removeVehicle);
    vehicle.scene.vehicles.remove(vehicle);
  },
  link: (vehicle) => attach(vehicle.chassis),
  unlink: (vehicle) => unattach(vehicle.chassis),
};

function checkChassis(scene: SceneRecord, given: Collider): ColliderRecord {
  const chassis = checkCollider("chassis", given, scene);
  const type = getField(chassis, TYPE_FIELD, "addVehicle");
  if (type !== "dynamic") refuse("chassis.type", '"dynamic"', type, true);
  if (listChain(chassis.firstAttachment).some(({ record }) => record.kind.noun === VEHICLE.noun)) {
    throw failure("chassis already belongs to a vehicle", RangeError);
  }
  return chassis;
}

/** Checks all of `desc` before it adds anything. */
export function addVehicle(scene: SceneRecord, desc: api.VehicleDesc): VehicleRecord {
  const { exchange } = scene;
  checkDesc(KEYS, "desc", desc);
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
    const index = checkMemory(callOn(chassis, Call.addVehicle, count));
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

class Vehicle extends Shell<VehicleRecord> implements api.Vehicle {
  readonly #record: VehicleRecord = recordOf(this);
  readonly #wheels: readonly Wheel[];
  readonly #firstWheel: WheelRecord;
  declare userData: unknown;

  constructor(record: VehicleRecord, wheels: readonly WheelRecord[], userData: unknown) {
    super(record);
    this.#wheels = Object.freeze(wheels.map((wheel) => new Wheel(wheel)));
    this.#firstWheel = wheels[0];
    this.userData = userData;
  }

  get chassis(): Collider {
    return this.#record.chassis.collider.object;
  }

  get wheels(): readonly Wheel[] {
    return this.#wheels;
  }

  get speed(): number {
    return this.#firstWheel.get(Access.GetSpeed);
  }
}
