import type { Collider } from "scree-physics";
import type { Bodies } from "../render/bodies.js";
import { Block, type Land } from "./land.js";
import { hash, noise, smoothstep } from "./random.js";

/** The height of the level ground in the middle of each island, in cells. */
export const GROUND = 5;

const hills = (x: number, z: number) => noise(x / 17, z / 17) + 0.4 * noise(x / 7 + 9, z / 7);
const shore = (x: number, z: number) => smoothstep(51, 34, Math.hypot(x, z) + 7 * noise(x / 11 + 3, z / 11));

/** A ring of hills around a bowl. */
export function raiseCrater(land: Land): void {
  land.raise((x, z) => {
    const radius = Math.hypot(x, z);
    const rim = smoothstep(14, 26, radius) * smoothstep(44, 25, radius) * (5 + 6 * hills(x, z));
    const isBare = radius < 20 + 4 * noise(x / 4, z / 4);
    return {
      height: (GROUND + rim) * shore(x, z),
      top: isBare ? Block.stone : undefined,
      wooded: radius > 31,
    };
  });
}

/** A meadow with a tower, among wooded hills. */
export function raiseMeadow(land: Land): void {
  land.raise((x, z) => {
    const radius = Math.hypot(x, z);
    const rise = smoothstep(14, 28, radius) * (13 * hills(x, z) - 3) * smoothstep(25, -25, z + 0.9 * x);
    return { height: (GROUND + rise) * shore(x, z), wooded: radius > 15 };
  });

  const top = GROUND + 9;
  const box = (
    x: number,
    y: number,
    z: number,
    width: number,
    height: number,
    depth: number,
    block: number,
  ) => land.fill({ x, y, z }, { x: x + width, y: y + height, z: z + depth }, block);
  box(6, GROUND, -14, 5, 8, 5, Block.brick);
  box(5, top - 1, -15, 7, 2, 7, Block.stone);
  box(6, top, -14, 5, 1, 5, 0);
  box(7, GROUND, -13, 3, 7, 3, 0);
  box(8, GROUND, -10, 1, 3, 1, 0);
  box(6, GROUND + 5, -12, 5, 2, 1, 0);
  box(8, GROUND + 5, -14, 1, 2, 5, 0);
  for (let along = 0; along < 7; along += 2) {
    for (let across = 0; across < 7; across += 2) {
      if (along % 6 === 0 || across % 6 === 0) box(5 + along, top + 1, -15 + across, 1, 1, 1, Block.stone);
    }
  }
}

/** Things to knock over on the meadow: a pyramid of crates and some beach balls. */
export function addToys(bodies: Bodies): Collider[] {
  const toys: Collider[] = [];
  for (let row = 0; row < 6; row++) {
    for (let place = 0; place < 6 - row; place++) {
      toys.push(
        bodies.add({
          position: { x: -5 + 1.05 * (place + row / 2), y: GROUND + 0.5 + row, z: -3 },
          shape: { type: "box", size: { x: 1, y: 1, z: 1 }, density: 60 },
          color: [0xe0a458, 0xd08c45, 0xeebb70][Math.floor(3 * hash(row, place))],
        }),
      );
    }
  }
  for (const [index, color] of [0xff6b5e, 0x4aa8ff, 0xffc857].entries()) {
    const radius = 0.9 - 0.2 * index;
    toys.push(
      bodies.add({
        position: { x: 3.2 + 1.3 * index, y: GROUND + radius, z: 2 * index - 1 },
        rotation: { x: 0.3, y: 0, z: index - 0.6, w: 1 },
        shape: { type: "sphere", radius, density: 8, restitution: 0.8 },
        angularDamping: 0.8,
        color,
        stripe: true,
      }),
    );
  }
  return toys;
}
