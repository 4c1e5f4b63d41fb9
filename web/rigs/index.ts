export { createCar } from "./car.js";
export type { Car, CarInput, CarOptions } from "./car-types.js";
export { createHumanoid } from "./humanoid.js";
export { createRagdoll } from "./ragdoll.js";
export type {
  BoneBall,
  BoneDesc,
  BoneHinge,
  HumanoidOptions,
  Ragdoll,
  RagdollDesc,
  RagdollOptions,
} from "./ragdoll-types.js";
export { createWalker } from "./walker.js";
export type { Walker, WalkerInput, WalkerOptions } from "./walker-types.js";
