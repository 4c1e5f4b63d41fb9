import { vec } from "./values.js";

export function actions(tools) {
  const { scene, chance, below, amount, signed, flag, change } = tools;
  const sceneSettings = {
    substeps: () => 1 + below(6),
    bounceThreshold: () => amount(2, Infinity),
    sleep: () => chance(0.8),
    triggersMeetTriggers: flag,
    gravity: () => (chance(0.7) ? vec(0, -10) : signed(10, 1e6)),
  };

  return [
    [0.5, () => change(scene, sceneSettings)],
    [1, () => scene.setLayerCollision(below(4), below(4), chance(0.7))],
    [0.2, () => scene.shiftOrigin(signed(1, 1e7))],
  ];
}
