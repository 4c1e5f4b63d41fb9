import type { Entity } from "@galacean/engine";
import type { Quat, Scene, Vec3 } from "scree-physics";
import { Instances } from "../render/instances.js";
import { roundedBox } from "../render/meshes.js";
import type { SceneView } from "../render/scene-view.js";
import { addBody, type BodyDesc, box, named } from "./bodies.js";

/** A place on the table: x to the right, and z toward the player. The table is level, and gravity is tilted. */
type Spot = readonly [x: number, z: number];

export const BALL_RADIUS = 0.3;
/** Where a ball waits for the plunger. */
export const SERVE: Vec3 = { x: 5.5, y: BALL_RADIUS, z: 9.3 };

/** What a part of the table does when the ball meets it. */
export interface Feature {
  kind: "bumper" | "slingshot" | "rollover" | "drain";
  points: number;
  /** How fast it throws the ball away, on average, in m/s. */
  kick: number;
  /** Its light, which fades back to `restGlow`. */
  glow: number;
  restGlow: number;
  setGlow(glow: number): void;
}

const [PINK, CYAN, AMBER, VIOLET] = [0xff4f9a, 0x3fe0e0, 0xffc247, 0x8f7bff];

const at = ([x, z]: Spot, y = BALL_RADIUS): Vec3 => ({ x, y, z });

/** A capsule that lies from one spot to another, level with the ball's centre. */
export function rod(from: Spot, to: Spot, radius: number) {
  const [dx, dz] = [to[0] - from[0], to[1] - from[1]];
  const height = Math.hypot(dx, dz);
  // A quarter turn that takes the capsule's y axis onto the line.
  const rotation: Quat = { x: dz / height, y: 0, z: -dx / height, w: 1 };
  const shape = { type: "capsule", radius, height, friction: 0.05, restitution: 0.4 } as const;
  return { position: at([from[0] + dx / 2, from[1] + dz / 2]), rotation, shape };
}

const BUMPERS = [
  [[-1.7, -4.6], PINK],
  [[2.1, -4.6], AMBER],
  [[0.2, -2.2], CYAN],
] as const;

const ROLLOVERS: Spot[] = [
  [-1.3, -7.7],
  [0.2, -7.7],
  [1.7, -7.7],
  [-4.35, 3.6],
  [4.35, 3.6],
  [5.5, -2],
  ...[-2, -1, 0, 1, 2].map((place): Spot => [1.15 * place, 1.2 + 0.16 * place * place]),
];

/** Builds all of the table that stands still. The parts that score have names. */
export function buildTable(scene: Scene): void {
  const fixed = (desc: BodyDesc) => addBody(scene, { ...desc, type: "static" });
  const rail = (color: number, glow: number, ...spots: Spot[]) =>
    spots.slice(1).map((spot, index) => fixed({ ...rod(spots[index], spot, 0.13), color, glow }));
  const trigger = (userData: string, spot: Spot, width: number, depth: number) =>
    scene.addCollider({
      type: "static",
      position: at(spot),
      shapes: [{ ...box(width, 1, depth), isTrigger: true }],
      userData,
    });

  // The board, its cabinet, and the unseen glass that keeps the ball down.
  const board = { ...box(12, 1, 22), friction: 0.1 };
  fixed({ position: at([0.5, -0.2], -0.5), shape: board, color: 0x27235a });
  scene.addCollider({ type: "static", position: at([0.5, -0.2], 0.55 + 2 * BALL_RADIUS), shapes: [board] });
  for (const [x, z, width, depth] of [
    [-5.6, -0.2, 0.6, 22.6],
    [6.6, -0.2, 0.6, 22.6],
    [0.5, -11.3, 12.8, 0.6],
    [0.5, 10.9, 12.8, 0.6],
  ]) {
    fixed({ position: at([x, z], -0.25), shape: box(width, 2, depth), color: 0x4a4390 });
  }

  const arch = Array.from({ length: 25 }, (_, index): Spot => {
    const angle = (index / 24) * Math.PI;
    return [0.5 + 5.5 * Math.cos(angle), -5 - 5.5 * Math.sin(angle)];
  });
  rail(CYAN, 0.9, [5, -3.5], [5, 9.8], [6, 9.8], ...arch, [-5, 5]);
  rail(CYAN, 0.9, [-5, -3], [-3.9, -0.9], [-5, 0.4]);
  for (const side of [-1, 1]) {
    rail(CYAN, 0.9, [5 * side, 5], [2.15 * side, 7.72]);
    rail(VIOLET, 0.5, [3.7 * side, 2.6], [3.7 * side, 4.7], [2.4 * side, 5.95]);
    rail(PINK, 1, [3.7 * side, 2.6], [2.4 * side, 5.95])[0].userData = `slingshot ${side}`;
  }
  for (const [index, [spot]] of BUMPERS.entries()) {
    const shape = { type: "sphere", radius: 0.72, friction: 0.05 } as const;
    fixed({ position: at(spot), shape, color: 0xe8e6ff, userData: `bumper ${index}` });
  }
  for (const x of [-2.05, -0.55, 0.95, 2.45]) rail(VIOLET, 0.5, [x, -8.2], [x, -7.2]);
  for (const [index, spot] of ROLLOVERS.entries()) trigger(`rollover ${index}`, spot, 0.4, 0.4);
  trigger("drain", [-0.2, 10.4], 9.8, 0.4);
}

/** Adds the table's lamps. @returns the features by their colliders' names, and the function that draws the lamps. */
export function lightTable(
  root: Entity,
  scene: Scene,
  view: SceneView,
): { features: Map<unknown, Feature>; draw(): void } {
  const features = new Map<unknown, Feature>();
  const lamps = new Instances(root, roundedBox(4, true));
  const disc = (spot: Spot, y: number, radius: number, thickness: number, color: number, glow = 0) =>
    lamps.add(
      { type: "ellipsoid", radii: { x: radius, y: thickness, z: radius } },
      { color, glow },
      at(spot, y),
    );
  const add = (name: string, feature: Omit<Feature, "glow">) =>
    features.set(name, { ...feature, glow: feature.restGlow });
  const light =
    (...indices: number[]) =>
    (glow: number) => {
      for (const index of indices) lamps.setGlow(index, glow);
    };

  for (const name of ["slingshot -1", "slingshot 1"]) {
    const band = named(scene, name);
    add(name, {
      kind: "slingshot",
      points: 10,
      kick: 5,
      restGlow: 1,
      setGlow: (glow) => view.setGlow(band, glow),
    });
  }
  for (const [index, [spot, color]] of BUMPERS.entries()) {
    const setGlow = light(disc(spot, 0.85, 0.85, 0.26, color), disc(spot, 0, 1.05, 0.03, color));
    disc(spot, 1.05, 0.34, 0.12, 0xffffff, 0.6);
    add(`bumper ${index}`, { kind: "bumper", points: 100, kick: 9, restGlow: 0.35, setGlow });
  }
  for (const [index, spot] of ROLLOVERS.entries()) {
    const setGlow = light(disc(spot, 0, 0.3, 0.04, AMBER));
    add(`rollover ${index}`, { kind: "rollover", points: 50, kick: 0, restGlow: 0.05, setGlow });
  }
  for (let index = 0; index < 4; index++)
    disc([0, 3.4 + 0.8 * index], 0, 0.26 - 0.05 * index, 0.02, VIOLET, 0.5);
  const setGlow = light(lamps.add(box(9.6, 0.04, 0.25), { color: PINK }, at([-0.1, 10.2], 0)));
  add("drain", { kind: "drain", points: 0, kick: 0, restGlow: 0.1, setGlow });

  return { features, draw: () => lamps.draw() };
}
