import type { Vec3 } from "./math.js";

/** The first step of an overlap with a trigger, each later one, and the step that ends it. */
export type TriggerEventType = "triggerEnter" | "triggerStay" | "triggerExit";

/** The first step of a contact, each later one while awake, and the step that ends it. */
export type ContactEventType = "contactEnter" | "contactStay" | "contactExit";

/** Just before each step, and once its events are delivered. */
export type StepEventType = "beforeStep" | "afterStep";

/** Narrows what a listener hears. What nobody hears costs nothing. */
export interface ListenerOptions {
  /** Only pairs with a side in these layers; bit i is layer i. Default: all. */
  layerMask?: number | undefined;
  /** For `contactEnter` and `contactStay`: only contacts whose `impulse` is at least this, in N s. Default 0. */
  minImpulse?: number | undefined;
}

/** Where two shapes touch. Valid during the listener only. */
export interface Contact {
  /** The number of points; 0 on an exit. */
  readonly pointCount: number;
  /** The total of its points' impulses, in N s; 0 on an exit. */
  readonly impulse: number;
  /** One of the points. @throws RangeError unless `index` is below `pointCount`. */
  getPoint(index: number, out?: ContactPoint): Required<ContactPoint>;
}

/** One point of a contact. `getPoint` fills in every member, and its `out` may lack the optional ones. */
export interface ContactPoint {
  /** In world space. */
  position: Vec3;
  /** Of unit length, from the listener's first shape to its second. */
  normal: Vec3;
  /** Along the normal, over the whole step, in N s. */
  impulse: number;
  /** The gap, in metres; negative where the shapes overlap. */
  separation: number;
  /** The cell under the point, or null if neither shape is a voxel grid. Of two grids, the second shape's. */
  voxel?: Vec3 | null;
  /** That cell's block type, or 0. */
  block?: number;
}
