// Keeps a collider in line with its component's props.
import { Group, type Mesh, type Object3D } from "three";
import type { Collider, ContactEventType, Shape, Vec3 } from "../index.js";
import { refreshObject } from "../three/index.js";
import type { ColliderProps, Vector } from "./types.js";
import { Changes, toVec3 } from "./values.js";

const COLLIDER_DEFAULTS = {
  linearDamping: 0,
  angularDamping: 0,
  gravityScale: 1,
  continuous: false,
  enabled: true,
  layer: 0,
};
const SHAPE_DEFAULTS = {
  density: 1000,
  friction: 0.6,
  restitution: 0,
  rollingResistance: 0,
  isTrigger: false,
};
const EVENTS = {
  onContactEnter: "contactEnter",
  onContactStay: "contactStay",
  onContactExit: "contactExit",
  onTriggerEnter: "triggerEnter",
  onTriggerStay: "triggerStay",
  onTriggerExit: "triggerExit",
} as const;
const OTHERS = [
  "type",
  "shape",
  "shapes",
  "linearVelocity",
  "angularVelocity",
  "mass",
  "centerOfMass",
  "lockRotation",
  "lockPosition",
  "userData",
] as const;

const keysOf = Object.keys as <Holder>(holder: Holder) => (keyof Holder & string)[];

/** The names of `ColliderProps`. */
export const COLLIDER_PROPS: readonly string[] = [
  ...OTHERS,
  ...keysOf(COLLIDER_DEFAULTS),
  ...keysOf(SHAPE_DEFAULTS),
  ...keysOf(EVENTS),
];

/** The groups of `<Body>` and `<Instances>`. The meshes in one belong to no body around it. */
const bodyGroups = new WeakSet<Object3D>();

export function createGroup(): Group {
  const group = new Group();
  bodyGroups.add(group);
  return group;
}

/** The meshes under a body's group that are its own. */
export function ownMeshes(group: Object3D): Mesh[] {
  return group.children.flatMap((child) => {
    if (bodyGroups.has(child)) return [];
    return (child as Mesh).isMesh ? [child as Mesh, ...ownMeshes(child)] : ownMeshes(child);
  });
}

const orZero = (vector: Vector | undefined): Vec3 => toVec3(vector ?? [0, 0, 0]);

export class MountedCollider {
  private readonly changes = new Changes();
  private readonly unsubscribers = new Map<string, () => void>();
  private props: ColliderProps = {};
  /** Those of the `shapes` prop. */
  private listed: Shape[] = [];

  /** The collider comes from `/three`, with no shapes yet. */
  constructor(
    readonly collider: Collider,
    private readonly object: Object3D,
  ) {}

  /** `form` differs whenever the meshes, which are its own, would give other shapes. */
  apply(props: ColliderProps, meshes: readonly Mesh[], form: unknown): void {
    const { collider, changes } = this;
    if (collider.destroyed) return;
    const { type = "dynamic", linearVelocity, angularVelocity, mass, centerOfMass } = props;
    const last = this.props;
    this.props = props;

    // A dynamic collider can have no mesh, so it gets its type last and loses it first.
    const hasNewType = changes.has("type", type);
    if (hasNewType && type !== "dynamic") collider.type = type;
    this.applyShapes(meshes, form);
    if (hasNewType && type === "dynamic") collider.type = type;

    for (const name of keysOf(COLLIDER_DEFAULTS)) {
      if (props[name] !== last[name])
        Object.assign(collider, { [name]: props[name] ?? COLLIDER_DEFAULTS[name] });
    }
    if (props.userData !== last.userData) collider.userData = props.userData ?? this.object;
    if (mass !== last.mass) {
      if (mass === undefined) collider.resetMass();
      else collider.mass = mass;
    }
    if (changes.has("centerOfMass", centerOfMass))
      collider.setCenterOfMass(centerOfMass ? toVec3(centerOfMass) : null);
    if (changes.has("lockRotation", props.lockRotation))
      collider.setLockRotation(props.lockRotation ?? false);
    if (changes.has("lockPosition", props.lockPosition))
      collider.setLockPosition(props.lockPosition ?? false);
    if (changes.has("linearVelocity", linearVelocity)) collider.setLinearVelocity(orZero(linearVelocity));
    if (changes.has("angularVelocity", angularVelocity)) collider.setAngularVelocity(orZero(angularVelocity));
    this.subscribe();
  }

  destroy(): void {
    for (const unsubscribe of this.unsubscribers.values()) unsubscribe();
    this.collider.destroy();
  }

  private applyShapes(meshes: readonly Mesh[], form: unknown): void {
    const { collider, changes, props } = this;
    const { type = "dynamic", shapes } = props;
    const { shape = shapes ? "none" : type === "dynamic" ? "hull" : "mesh" } = props;
    const material = Object.fromEntries(
      keysOf(SHAPE_DEFAULTS).map((name) => [name, props[name] ?? SHAPE_DEFAULTS[name]]),
    );
    if (changes.has("form", [shape, form])) {
      const own = new Set(meshes);
      refreshObject(collider, { shape, material, filter: (mesh) => own.has(mesh) });
    }
    if (changes.has("shapes", shapes)) {
      for (const old of this.listed.splice(0)) old.destroy();
      for (const desc of shapes ?? []) this.listed.push(collider.addShape({ ...material, ...desc }));
    }
    for (const name of keysOf(SHAPE_DEFAULTS)) {
      if (!changes.has(name, props[name])) continue;
      for (const live of collider.shapes) {
        // A listed shape's own setting outranks the body's.
        Object.assign(live, { [name]: shapes?.[this.listed.indexOf(live)]?.[name] ?? material[name] });
      }
    }
  }

  /** Only to the events that have a handler, since one that nobody hears costs nothing. */
  private subscribe(): void {
    for (const name of keysOf(EVENTS)) {
      const unsubscribe = this.unsubscribers.get(name);
      if (this.props[name] && !unsubscribe) {
        const type = EVENTS[name] as ContactEventType;
        const stop = this.collider.on(type, (own, other, contact) => this.props[name]?.(own, other, contact));
        this.unsubscribers.set(name, stop);
      } else if (!this.props[name] && unsubscribe) {
        unsubscribe();
        this.unsubscribers.delete(name);
      }
    }
  }
}
