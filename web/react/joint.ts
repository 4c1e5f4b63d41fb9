import { type RefObject, useEffect, useRef } from "react";
import type { Collider, Joint, JointDesc, Scene, Vec3 } from "../index.js";
import { useOwned, useWorld } from "./context.js";
import type { Vector } from "./types.js";
import { Changes, toVec3 } from "./values.js";

/** The `ref` of a `<Body>`, or anything else whose `current` is a collider. */
export interface ColliderRef {
  /** Null while there is none. */
  readonly current: Collider | null | undefined;
}

type WithTuples<Desc> = Desc extends unknown
  ? {
      [Key in keyof Desc as Exclude<Key, "a" | "b">]: Key extends VectorKey
        ? Exclude<Desc[Key], Vec3> | Vector
        : Desc[Key];
    }
  : never;
type VectorKey = "anchor" | "anchorB" | "axis" | "normal";

/** A `JointDesc` without its sides. Its vectors, which are in world space as the bodies stand, may be tuples. */
export type JointProps = WithTuples<JointDesc>;

const VECTOR_KEYS: readonly string[] = ["anchor", "anchorB", "axis", "normal"] satisfies VectorKey[];

type Settings = Record<string, unknown>;

function toSettings(props: JointProps): Settings {
  const convert = (key: string, value: unknown) =>
    value && VECTOR_KEYS.includes(key) ? toVec3(value as Vector) : value;
  return Object.fromEntries(Object.entries(props).map(([key, value]) => [key, convert(key, value)]));
}

/** Changes a setting by its `setName` or its property. @returns false if only a new joint can have that value. */
function changeInPlace(joint: Joint, key: string, value: unknown): boolean {
  const members = joint as unknown as Settings;
  const setter = members[`set${key[0].toUpperCase()}${key.slice(1)}`];
  if (typeof setter === "function" && (value !== undefined || !VECTOR_KEYS.includes(key))) {
    setter.call(joint, value ?? null);
    return true;
  }
  return (value !== undefined || key === "userData") && key in joint && Reflect.set(joint, key, value);
}

/** Keeps a joint in line with its sides and its settings. */
class MountedJoint {
  joint: Joint | null = null;
  private readonly changes = new Changes();
  private keys: string[] = [];

  constructor(private readonly scene: Scene) {}

  destroy(): void {
    this.joint?.destroy();
  }

  /** `b` is undefined for the world, and null for a body that is not there. */
  apply(a: Collider | null, b: Collider | null | undefined, props: JointProps): void {
    const settings = toSettings(props);
    const { joint, changes } = this;
    this.keys = [...new Set([...this.keys, ...Object.keys(settings)])];
    const changed = this.keys.filter((key) => changes.has(key, { [key]: settings[key] }));
    if (joint && joint.a === a && joint.b === b) {
      // One that the game has destroyed stays so.
      if (joint.destroyed || changed.every((key) => changeInPlace(joint, key, settings[key]))) return;
    }
    joint?.destroy();
    const hasSides = a && b !== null && !a.destroyed && !b?.destroyed;
    this.joint = hasSides ? this.scene.addJoint({ ...settings, a, b } as JointDesc) : null;
  }
}

/**
 * Joins two bodies, or one and the world if `b` is null, for as long as the component and both bodies are there.
 * Changed settings apply in place where the joint has a setter for them, and else make it anew.
 * @returns a ref to the joint.
 */
export function useJoint<Made extends Joint = Joint>(
  a: ColliderRef,
  b: ColliderRef | null,
  desc: JointProps,
): RefObject<Made | null> {
  const world = useWorld("useJoint");
  const result = useRef<Made | null>(null);
  const mounted = useOwned(world, () => new MountedJoint(world.scene));

  useEffect(() => {
    const make = (): void => {
      mounted.current?.apply(a.current ?? null, b ? (b.current ?? null) : undefined, desc);
      result.current = (mounted.current?.joint ?? null) as Made | null;
    };
    make();
    world.jointMakers.add(make);
    return () => {
      world.jointMakers.delete(make);
    };
  });
  return result;
}
