import type { Object3D } from "three";
import type { Scene } from "../index.js";

/** A value, as an error names it. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Object(value) !== value) return String(value);
  const { type, name, isObject3D, scene } = value as Object3D & { scene?: Object3D };
  if (isObject3D) return name ? `the ${type} "${name}"` : `a ${type}`;
  return scene?.isObject3D ? "a loaded glTF; pass its .scene" : "another object";
}

export function checkScene(call: string, scene: Scene): void {
  if (typeof scene?.addCollider !== "function") {
    throw new TypeError(`${call}: scene must be a Scene of Scree's, not ${describe(scene)}`);
  }
}

export function checkObject(call: string, object: Object3D): void {
  if (!object?.isObject3D) {
    throw new TypeError(`${call}: object must be an Object3D, not ${describe(object)}`);
  }
}
