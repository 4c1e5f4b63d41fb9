import type { Euler } from "three";
import type { Axes, ColliderType, Contact, Quat, Shape, ShapeDesc, Vec3 } from "../index.js";
import type { ObjectShape } from "../three/index.js";

/** Three numbers, or anything with `x`, `y` and `z`. */
export type Vector = Readonly<Vec3> | readonly [x: number, y: number, z: number];

/** A place in the parent's space. A change teleports; a render with equal numbers does nothing. */
export interface PoseProps {
  /** Default: the parent's origin. */
  position?: Vector | undefined;
  /** Euler angles, in radians. */
  rotation?: Euler | readonly [x: number, y: number, z: number] | undefined;
  /** In place of `rotation`. */
  quaternion?: Readonly<Quat> | readonly [x: number, y: number, z: number, w: number] | undefined;
  /** Of the meshes, and so of their shapes. Default 1. */
  scale?: Vector | number | undefined;
}

/** The settings of a collider and of all its shapes. One that is taken away goes back to its default. */
export interface ColliderProps {
  /** Default "dynamic". */
  type?: ColliderType | undefined;
  /** What each mesh becomes. Default: "none" if there are `shapes`, else "hull" if dynamic, else "mesh". */
  shape?: ObjectShape | "none" | undefined;
  /** Shapes that come from no mesh, in the collider's frame. They are not scaled. */
  shapes?: readonly ShapeDesc[] | undefined;
  /** In m/s. It is set at first, and when it changes. */
  linearVelocity?: Vector | undefined;
  /** In rad/s. It is set at first, and when it changes. */
  angularVelocity?: Vector | undefined;
  /** In kg. Default: from the shapes and `density`. */
  mass?: number | undefined;
  /** In the collider's frame. Default: from the shapes. */
  centerOfMass?: Vector | undefined;
  /** In 1/s. Default 0. */
  linearDamping?: number | undefined;
  /** In 1/s. Default 0. */
  angularDamping?: number | undefined;
  /** Multiplies the scene's gravity. Default 1. */
  gravityScale?: number | undefined;
  /** The world axes that it cannot turn about. */
  lockRotation?: boolean | Axes | undefined;
  /** The world axes that it cannot move along. */
  lockPosition?: boolean | Axes | undefined;
  /** Whether it is also swept against moving colliders. Default false. */
  continuous?: boolean | undefined;
  /** Whether it takes part in steps and queries. Default true. */
  enabled?: boolean | undefined;
  /** From 0 to 31. Default 0. */
  layer?: number | undefined;
  /** The collider's `userData`. Default: its three.js object. */
  userData?: unknown;
  /** In kg/m³. Default 1000. */
  density?: number | undefined;
  /** Default 0.6. */
  friction?: number | undefined;
  /** Default 0. */
  restitution?: number | undefined;
  /** Default 0. */
  rollingResistance?: number | undefined;
  /** Whether it only reports overlaps. Default false. */
  isTrigger?: boolean | undefined;
  /** The first step of a contact. The normal points away from `own`. */
  onContactEnter?: ((own: Shape, other: Shape, contact: Contact) => void) | undefined;
  /** Each later step of a contact, while awake. */
  onContactStay?: ((own: Shape, other: Shape, contact: Contact) => void) | undefined;
  /** The step that ends a contact. */
  onContactExit?: ((own: Shape, other: Shape, contact: Contact) => void) | undefined;
  /** The first step of an overlap in which either side is a trigger. */
  onTriggerEnter?: ((own: Shape, other: Shape) => void) | undefined;
  /** Each later step of such an overlap. */
  onTriggerStay?: ((own: Shape, other: Shape) => void) | undefined;
  /** The step that ends such an overlap. */
  onTriggerExit?: ((own: Shape, other: Shape) => void) | undefined;
}
