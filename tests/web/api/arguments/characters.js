import { capsule, vec } from "../support.js";
import { characterShape } from "./shapes.js";
import {
  also,
  amount,
  direction,
  flag,
  getters,
  kept,
  layer,
  mask,
  maximum,
  options,
  outHits,
  properties,
  reads,
  record,
  vector,
} from "./values.js";

const CHARACTER_SETTINGS = {
  stepHeight: amount,
  snapDistance: amount,
  keepOnLedge: flag,
  pushesBodies: flag,
  maxSlope: also(amount, 45),
  slideOnSteepSlopes: flag,
  skinWidth: amount,
  mass: amount,
  maxPushForce: maximum,
  layer,
  blockMask: mask,
};

export const members = {
  Scene: [
    "scene",
    {
      addCharacter: {
        desc: record({
          shape: characterShape,
          position: vector,
          ...options({ ...CHARACTER_SETTINGS, up: direction }),
        }),
      },
    },
  ],
  Character: [
    "character",
    {
      ...kept("collider", "userData"),
      ...reads("grounded", "crushed"),
      ...properties(CHARACTER_SETTINGS),
      ...getters("getGround", "getPosition", "getUp"),
      move: { displacement: vector },
      getHits: { out: outHits },
      getShape: {},
      setShape: { shape: characterShape },
      setPosition: { position: vector },
      setUp: { up: direction },
    },
  ],
};

export function addObjects({ scene }) {
  const character = scene.addCharacter({ shape: capsule(), position: vec(9, 0.8, 0) });
  character.move(vec(0, -1, 0));
  return { character };
}
