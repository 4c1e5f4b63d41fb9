import type { Entity } from "@galacean/engine";
import type { Collider, Quat, Scene, Vec3 } from "scree-physics";
import type { Bodies, BodyDesc } from "../render/bodies.js";
import { Instances } from "../render/instances.js";

/** A place on the table: x to the right, and z toward the player. The table is level, and gravity is tilted. */
type Spot = readonly [x: number, z: number];

export const BALL_RADIUS = 0.3;
/** Where a ball waits for the plunger. */
export const SERVE: Vec3 = { x: 5.5, y: BALL_RADIUS, z: 9.3 };

/** What a part of the table does when the ball meets it. It is that collider's `userData`. */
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

/** Builds all of the table that stands still. */
export function buildTable(
  root: Entity,
  scene: Scene,
  bodies: Bodies,
): { features: Feature[]; draw(): void } {
  const features: Feature[] = [];
  const ornaments = new Instances(root, 4, true);
  const fixed = (desc: BodyDesc) => bodies.add({ ...desc, type: "static" });
  const disc = (spot: Spot, y: number, radius: number, thickness: number, color: number, glow: number) =>
    ornaments.add(
      { type: "ellipsoid", radii: { x: radius, y: thickness, z: radius } },
      { color, glow },
      at(spot, y),
    );
  const rail = (spots: Spot[], color: number, glow: number) =>
    spots.slice(1).map((spot, index) => fixed({ ...rod(spots[index], spot, 0.13), color, glow }));
  const feature = (collider: Collider, rest: Omit<Feature, "glow">) => {
    features.push({ ...rest, glow: rest.restGlow });
    collider.userData = features.at(-1);
  };
  const trigger = (spot: Spot, width: number, depth: number) =>
    scene.addCollider({
      type: "static",
      position: at(spot),
      shapes: [{ type: "box", size: { x: width, y: 1, z: depth }, isTrigger: true }],
    });

  // The board, its cabinet, and the unseen glass that keeps the ball down.
  const board = { type: "box", size: { x: 12, y: 1, z: 22 }, friction: 0.1 } as const;
  fixed({ position: at([0.5, -0.2], -0.5), shape: board, color: 0x27235a });
  scene.addCollider({ type: "static", position: at([0.5, -0.2], 0.55 + 2 * BALL_RADIUS), shapes: [board] });
  for (const [x, z, width, depth] of [
    [-5.6, -0.2, 0.6, 22.6],
    [6.6, -0.2, 0.6, 22.6],
    [0.5, -11.3, 12.8, 0.6],
    [0.5, 10.9, 12.8, 0.6],
  ]) {
    const size = { x: width, y: 2, z: depth };
    fixed({ position: at([x, z], -0.25), shape: { type: "box", size }, color: 0x4a4390 });
  }

  const arch = Array.from({ length: 25 }, (_, index): Spot => {
    const angle = (index / 24) * Math.PI;
    return [0.5 + 5.5 * Math.cos(angle), -5 - 5.5 * Math.sin(angle)];
  });
  rail([[5, -3.5], [5, 9.8], [6, 9.8], ...arch, [-5, 5]], CYAN, 0.9);
  rail(
    [
      [-5, -3],
      [-3.9, -0.9],
      [-5, 0.4],
    ],
    CYAN,
    0.9,
  );

  for (const side of [-1, 1]) {
    rail(
      [
        [5 * side, 5],
        [2.15 * side, 7.72],
      ],
      CYAN,
      0.9,
    );
    const [top, corner, bottom]: Spot[] = [
      [3.7 * side, 2.6],
      [3.7 * side, 4.7],
      [2.4 * side, 5.95],
    ];
    rail([top, corner, bottom], VIOLET, 0.5);
    const [band] = rail([top, bottom], PINK, 0);
    const setGlow = (glow: number) => bodies.setGlow(band, glow);
    feature(band, { kind: "slingshot", points: 10, kick: 5, restGlow: 1, setGlow });
  }

  for (const [spot, color] of [
    [[-1.7, -4.6], PINK],
    [[2.1, -4.6], AMBER],
    [[0.2, -2.2], CYAN],
  ] as const) {
    const shape = { type: "sphere", radius: 0.72, friction: 0.05 } as const;
    const bumper = fixed({ position: at(spot), shape, color: 0xe8e6ff });
    const lights = [disc(spot, 0.85, 0.85, 0.26, color, 0), disc(spot, 0, 1.05, 0.03, color, 0)];
    disc(spot, 1.05, 0.34, 0.12, 0xffffff, 0.6);
    const setGlow = (glow: number) => {
      for (const light of lights) ornaments.setGlow(light, glow);
    };
    feature(bumper, { kind: "bumper", points: 100, kick: 9, restGlow: 0.35, setGlow });
  }

  for (const x of [-2.05, -0.55, 0.95, 2.45])
    rail(
      [
        [x, -8.2],
        [x, -7.2],
      ],
      VIOLET,
      0.5,
    );
  const rollovers: Spot[] = [
    [-1.3, -7.7],
    [0.2, -7.7],
    [1.7, -7.7],
    [-4.35, 3.6],
    [4.35, 3.6],
    [5.5, -2],
  ];
  for (let index = -2; index <= 2; index++) rollovers.push([1.15 * index, 1.2 + 0.16 * index * index]);
  for (const spot of rollovers) {
    const lamp = disc(spot, 0, 0.3, 0.04, AMBER, 0);
    const setGlow = (glow: number) => ornaments.setGlow(lamp, glow);
    feature(trigger(spot, 0.4, 0.4), { kind: "rollover", points: 50, kick: 0, restGlow: 0.05, setGlow });
  }
  for (let index = 0; index < 4; index++)
    disc([0, 3.4 + 0.8 * index], 0, 0.26 - 0.05 * index, 0.02, VIOLET, 0.5);

  const lamp = ornaments.add(
    { type: "box", size: { x: 9.6, y: 0.04, z: 0.25 } },
    { color: PINK },
    at([-0.1, 10.2], 0),
  );
  const setGlow = (glow: number) => ornaments.setGlow(lamp, glow);
  feature(trigger([-0.2, 10.4], 9.8, 0.4), { kind: "drain", points: 0, kick: 0, restGlow: 0.1, setGlow });

  return { features, draw: () => ornaments.draw() };
}
