import { begin, checkInteger, checkOut, failure, refuse } from "../bridge/checks.js";
import { InEventPoint, Part } from "../bridge/layout.js";
import { beginRead, locateItems, type SceneRecord } from "../bridge/records.js";
import type * as api from "../types/events.js";

/** The points of the event that is being delivered. */
export interface ContactRecord {
  readonly scene: SceneRecord;
  first: number;
  /** Negative between events. */
  count: number;
}

export class Contact implements api.Contact {
  readonly #record: ContactRecord;

  constructor(record: ContactRecord) {
    this.#record = record;
  }

  get [Symbol.toStringTag](): string {
    return "Contact";
  }

  get pointCount(): number {
    const { scene, count } = this.#record;
    beginRead(scene, "pointCount");
    if (count < 0) throw failure("a contact is valid during its listener only");
    return count;
  }

  getPoint(index: number, out?: api.ContactPoint): api.ContactPoint {
    const count = this.pointCount;
    begin("getPoint");
    if (count === 0) refuse("index", "below pointCount, which is 0", index, true);
    const { scene, first } = this.#record;
    const { exchange } = scene;
    const at =
      locateItems(scene, Part.EventPoints) +
      (first + checkInteger("index", index, 0, count - 1)) * InEventPoint.words;
    const point: Partial<api.ContactPoint> = checkOut(out) ?? {};
    point.position = exchange.vector(at + InEventPoint.position, point.position);
    point.normal = exchange.vector(at + InEventPoint.normal, point.normal);
    point.impulse = exchange.heap.f32[at + InEventPoint.impulse];
    point.separation = exchange.heap.f32[at + InEventPoint.separation];
    return point as api.ContactPoint;
  }
}
