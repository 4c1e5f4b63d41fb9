import { addDynamic, box, vec } from "../support.js";
import {
  also,
  amount,
  collider,
  ending,
  getters,
  kept,
  lazy,
  list,
  options,
  positive,
  properties,
  reads,
  record,
  signed,
  vector,
} from "./values.js";

const WHEEL_SETTINGS = {
  width: amount,
  travel: amount,
  frequency: amount,
  dampingRatio: amount,
  grip: amount,
};
const WHEEL = { position: vec(), radius: 0.3 };

export const members = {
  Scene: [
    "scene",
    {
      addVehicle: {
        desc: record({
          chassis: also(
            collider((f) => f.collider),
            ending(
              lazy((f) => f.mover),
              ', got "kinematic"',
            ),
            ending(
              lazy((f) => f.chassis),
              " already belongs to a vehicle",
            ),
          ),
          wheels: also(
            list(record({ position: vector, radius: positive, ...options(WHEEL_SETTINGS) }), "wheels"),
            [],
            Array(33).fill(WHEEL),
          ),
        }),
      },
    },
  ],
  Vehicle: ["vehicle", { ...kept("chassis", "wheels", "userData"), ...reads("speed") }],
  Wheel: [
    "wheel",
    {
      ...reads("grounded", "spin", "load", "slip"),
      ...properties({
        ...WHEEL_SETTINGS,
        radius: positive,
        steer: also(signed, 30),
        torque: signed,
        brake: amount,
      }),
      ...getters("getPosition", "getPose", "getLocalPose", "getGround"),
      setPosition: { position: vector },
    },
  ],
};

export function addObjects({ scene }) {
  const chassis = addDynamic(scene, box(1, 0.2, 1), vec(-9, 0.5, 0), { lockRotation: true });
  const vehicle = scene.addVehicle({ chassis, wheels: [WHEEL] });
  return { chassis, vehicle, wheel: vehicle.wheels[0] };
}
