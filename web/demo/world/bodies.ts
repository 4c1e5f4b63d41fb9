import type { Collider, ColliderDesc, Scene, ShapeOptions } from "scree-physics";
import type { Solid } from "../render/instances.js";
import { type Look, packLook } from "../render/look.js";

/** A collider of one shape, with its look. */
export interface BodyDesc extends Omit<ColliderDesc, "shapes" | "type">, Look {
  /** Default: dynamic. */
  type?: ColliderDesc["type"];
  shape: Solid & ShapeOptions;
}

export const box = (x: number, y: number, z: number) => ({ type: "box", size: { x, y, z } }) as const;

export function addBody(scene: Scene, desc: BodyDesc): Collider {
  const { type = "dynamic", shape, color, glow, finish, stripe, ...settings } = desc;
  const userData = packLook({ color, glow, finish, stripe });
  return scene.addCollider({ ...settings, type, shapes: [{ ...shape, userData }] });
}

/** The collider whose `userData` is that name. Names are saved with a scene, so this also finds it in an opened one. */
export function named(scene: Scene, name: string): Collider {
  const found = scene.colliders.find(({ userData }) => userData === name);
  if (!found) throw new Error(`its scene has no ${name}`);
  return found;
}

/** Those that move by themselves. */
export const bodiesOf = (scene: Scene): Collider[] =>
  scene.colliders.filter(({ type }) => type === "dynamic");
