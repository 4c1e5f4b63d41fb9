import type { Shape } from "./collider.js";
import type { Vec3 } from "./math.js";

/** The first step of an overlap with a trigger, each later one, and the step that ends it. */
export type TriggerEventType = "triggerEnter" | "triggerStay" | "triggerExit";

/** The first step of a contact, each later one while awake, and the step that ends it. */
export type ContactEventType = "contactEnter" | "contactStay" | "contactExit";

/** Hears a trigger. On an exit, a shape may be `destroyed`; its `id` and `userData` stay readable. */
export type TriggerListener = (trigger: Shape, other: Shape) => void;

/** Hears a contact. On an exit, a shape may be `destroyed`; its `id` and `userData` stay readable. */
export type ContactListener = (a: Shape, b: Shape, contact: Contact) => void;

/** Narrows what a listener hears. What nobody hears costs nothing. */
export interface ListenerOptions {
  /** Only pairs with a side in these layers; bit i is layer i. Default: all. */
  layerMask?: number | undefined;
}

/** Where two shapes touch. Valid during the listener only. */
export interface Contact {
  /** The number of points; 0 on an exit. */
  readonly pointCount: number;
  /** One of the points. @throws RangeError unless `index` is below `pointCount`. */
  getPoint(index: number, out?: ContactPoint): ContactPoint;
}

/** One point of a contact. */
export interface ContactPoint {
  /** In world space. */
  position: Vec3;
  /** Of unit length, from the listener's `a` to its `b`. */
  normal: Vec3;
  /** Along the normal, over the whole step, in N s. */
  impulse: number;
  /** The gap, in metres; negative where the shapes overlap. */
  separation: number;
}
