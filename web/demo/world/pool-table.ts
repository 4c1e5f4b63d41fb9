import type { Entity } from "@galacean/engine";
import type { Scene } from "scree-physics";
import { Instances } from "../render/instances.js";
import { cylinder } from "../render/meshes.js";
import { addBody, type BodyDesc, box } from "./bodies.js";

/** Of the cloth between the cushions, in metres. Its top is y = 0, and it lies along z. */
export const [HALF_WIDTH, HALF_LENGTH] = [0.56, 1.12];
/** How far a pocket's opening reaches along each cushion, and into the cloth. */
const [MOUTH, BITE] = [0.075, 0.04];
const [CUSHION, RAIL] = [0.05, 0.09];
const [CLOTH, CUSHIONS, WOOD, PIT] = [0x1f8a63, 0x18704f, 0x6e4127, 0x08080c];

export function buildPoolTable(scene: Scene): void {
  const add = (x: number, y: number, z: number, shape: BodyDesc["shape"], color: number) =>
    addBody(scene, {
      type: "static",
      position: { x, y, z },
      shape,
      color,
      finish: color === WOOD ? undefined : "cloth",
    });
  // The cloth's own coefficients hold, whatever the ball's.
  const cloth = {
    friction: 0.2,
    frictionCombine: "max",
    restitutionCombine: "min",
    rollingResistance: 0.012,
  } as const;
  const rubber = { friction: 0.1, restitution: 0.75, restitutionCombine: "min" } as const;
  const [outerX, outerZ] = [HALF_WIDTH + CUSHION, HALF_LENGTH + CUSHION];

  // The bed is a slab, with flush strips under the cushions. The gaps between the strips are the pockets.
  const [bedX, bedZ] = [HALF_WIDTH - BITE, HALF_LENGTH - BITE];
  add(0, -0.001, 0, { ...box(2 * bedX, 0.002, 2 * bedZ), ...cloth }, CLOTH);
  add(0, -0.07, 0, box(2 * outerX, 0.002, 2 * outerZ), PIT).shapes[0].isTrigger = true;
  for (const side of [-1, 1]) {
    const strip = BITE + CUSHION;
    add(0, -0.001, side * (bedZ + strip / 2), { ...box(2 * bedX, 0.002, strip), ...cloth }, CLOTH);
    add(
      0,
      0.02,
      side * (outerZ - CUSHION / 2),
      { ...box(2 * (HALF_WIDTH - MOUTH), 0.04, CUSHION), ...rubber },
      CUSHIONS,
    );
    for (const end of [-1, 1]) {
      const [from, to] = [0.06, HALF_LENGTH - MOUTH];
      add(
        side * (bedX + strip / 2),
        -0.001,
        (end * (strip / 2 + bedZ)) / 2,
        { ...box(strip, 0.002, bedZ - strip / 2), ...cloth },
        CLOTH,
      );
      add(
        side * (outerX - CUSHION / 2),
        0.02,
        (end * (from + to)) / 2,
        { ...box(CUSHION, 0.04, to - from), ...rubber },
        CUSHIONS,
      );
      add(
        side * (HALF_WIDTH - 0.05),
        -0.47,
        end * (HALF_LENGTH - 0.1),
        { type: "cylinder", radius: 0.07, height: 0.7 },
        WOOD,
      );
    }
    // A ball that hits the back of a pocket drops dead.
    const dead = { restitutionCombine: "min" } as const;
    add(side * (outerX + RAIL / 2), -0.05, 0, { ...box(RAIL, 0.2, 2 * (outerZ + RAIL)), ...dead }, WOOD);
    add(0, -0.05, side * (outerZ + RAIL / 2), { ...box(2 * outerX, 0.2, RAIL), ...dead }, WOOD);
  }
  scene.addCollider({
    type: "static",
    position: { x: 0, y: -0.8, z: 0 },
    shapes: [{ type: "plane", isTrigger: true }],
  });
}

/** A dark disc over each square gap in the bed, which a ball sinks through. */
export function drawPockets(root: Entity): void {
  const discs = new Instances(root, cylinder(32));
  const inset = (BITE - CUSHION) / 2;
  const disc = { type: "cylinder", radius: (BITE + CUSHION) / Math.SQRT2, height: 0.002 } as const;
  for (const side of [-1, 1]) {
    for (const end of [-1, 0, 1]) {
      const position = { x: side * (HALF_WIDTH - inset), y: 0, z: end * (HALF_LENGTH - inset) };
      discs.add(disc, { color: PIT, finish: "cloth" }, position);
    }
  }
  discs.draw();
}
