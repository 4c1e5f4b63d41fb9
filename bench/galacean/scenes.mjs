// Each scene is built from the engine's own components. It returns `beforeStep`, the game's untimed work, and
// `quality`, the figures for its gate.
import { mean } from "../judge/quality.mjs";
import { createRandom } from "../lib/random.mjs";

export const STEP = 1 / 60;

function addBox(galacean, root, type, position, size, isTrigger = false) {
  const entity = root.createChild();
  entity.transform.setPosition(...position);
  const shape = new galacean.BoxColliderShape();
  shape.size.set(...size);
  if (isTrigger) shape.isTrigger = true;
  const collider = entity.addComponent(galacean[type]);
  collider.addShape(shape);
  return collider;
}

/** The cell with this index in a lattice of `side` by `side` cells a layer. */
const cellAt = (index, side) => [
  index % side,
  Math.floor(index / side / side),
  Math.floor(index / side) % side,
];

/** 1,000 trigger boxes that a game moves in circles, through a lattice of 1,000 static boxes that count them. */
function triggers(galacean, root, { mode, seed, scale }) {
  const [spacing, staticEdge, moverEdge] = [4, 1.5, 1];
  const side = Math.max(Math.round(10 * Math.cbrt(scale)), 2);
  const random = createRandom(seed);
  const movers = new Set();
  let [enters, exactEnters] = [0, 0];
  class Counter extends galacean.Script {
    onTriggerEnter(other) {
      if (movers.has(other)) enters++;
    }
  }

  for (let index = 0; index < side ** 3; index++) {
    const position = cellAt(index, side).map((value) => value * spacing);
    addBox(galacean, root, "StaticCollider", position, Array(3).fill(staticEdge)).entity.addComponent(
      Counter,
    );
  }
  const paths = Array.from({ length: side ** 3 }, () => {
    const center = [0, 0, 0].map(() => random.range(0, (side - 1) * spacing));
    const collider = addBox(galacean, root, "DynamicCollider", center, Array(3).fill(moverEdge), true);
    if (mode === "full") collider.isKinematic = true;
    movers.add(collider.shapes[0]);
    const { transform } = collider.entity;
    return { transform, center, radius: random.range(1, 3), phase: random.range(0, 7), inside: -1 };
  });

  /** The place along one axis of the static box that a mover overlaps, or NaN. It can reach only one. */
  function placeAt(coordinate) {
    const place = Math.min(Math.max(Math.round(coordinate / spacing), 0), side - 1);
    return Math.abs(coordinate - place * spacing) <= (staticEdge + moverEdge) / 2 ? place : Number.NaN;
  }

  return {
    beforeStep(step) {
      for (const path of paths) {
        const { center, radius, phase } = path;
        const angle = phase + 1.5 * step * STEP;
        const x = center[0] + radius * Math.cos(angle);
        const z = center[2] + radius * Math.sin(angle);
        path.transform.setPosition(x, center[1], z);
        const inside = placeAt(x) + side * (placeAt(center[1]) + side * placeAt(z));
        if (inside >= 0 && inside !== path.inside) exactEnters++;
        path.inside = inside;
      }
    },
    quality: () => ({ enters, exactEnters }),
  };
}

/** 2,000 boxes fall into a bin and stay awake. */
function pile(galacean, root, { seed, scale }) {
  const side = Math.ceil(11 * Math.sqrt(scale));
  const width = 2 * side;
  const random = createRandom(seed);
  addBox(galacean, root, "StaticCollider", [0, -1, 0], [width + 4, 2, width + 4]);
  for (const wall of [-side - 1, side + 1]) {
    addBox(galacean, root, "StaticCollider", [wall, 25, 0], [2, 50, width]);
    addBox(galacean, root, "StaticCollider", [0, 25, wall], [width, 50, 2]);
  }
  const transforms = Array.from({ length: 2000 * scale }, (_, index) => {
    const [x, y, z] = cellAt(index, side).map((value) => 1.8 * value);
    const position = [x - 0.9 * (side - 1), y + 1, z - 0.9 * (side - 1)];
    const collider = addBox(galacean, root, "DynamicCollider", position, [1, 1, 1]);
    collider.sleepThreshold = 0;
    collider.entity.transform.rotationQuaternion.set(...random.rotation());
    return collider.entity.transform;
  });
  return {
    beforeStep() {},
    quality() {
      const centers = transforms.map((transform) => transform.worldPosition);
      const isInBin = ({ x, y, z }) => Math.max(Math.abs(x), Math.abs(z)) < side && y > 0.45;
      const height = 2 * mean(centers.map(({ y }) => y));
      return {
        lost: centers.filter((center) => !isInBin(center)).length,
        packingPct: (100 * centers.length) / (width * width * height),
      };
    },
  };
}

export const scenes = { "galacean-triggers": triggers, "galacean-pile": pile };
