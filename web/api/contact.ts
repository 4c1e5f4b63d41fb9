import { checkInteger, checkOut, failure, refuse } from "../bridge/checks.js";
import { InEventCell, InEventPoint, Part } from "../bridge/layout.js";
import { beginRead, locateItems, type SceneRecord } from "../bridge/records.js";
import { recordOf, View } from "../bridge/shell.js";
import type * as api from "../types/events.js";
import { readCell } from "./hit.js";

/** The points of the event that is being delivered. */
export interface ContactRecord {
  readonly scene: SceneRecord;
  first: number;
  /** Negative between events. */
  count: number;
  /** The listener has the event's second shape first. */
  isFlipped: boolean;
  /** What `sumImpulses` found, in N s. A function that returned it would box it. */
  impulse: number;
}

function locatePoint({ scene, first }: ContactRecord, index: number): number {
  return locateItems(scene, Part.EventPoints) + (first + index) * InEventPoint.words;
}

export function sumImpulses(contact: ContactRecord): void {
  const { f32 } = contact.scene.exchange.heap;
  contact.impulse = 0;
  for (let index = 0; index < contact.count; index++) {
    contact.impulse += f32[locatePoint(contact, index) + InEventPoint.impulse];
  }
}

/** Opens a public call, and returns the count of points. */
function beginContact({ scene, count }: ContactRecord, call: string): number {
  beginRead(scene, call);
  if (count < 0) throw failure("a contact is valid during its listener only");
  return count;
}

export class Contact extends View<ContactRecord> implements api.Contact {
  readonly #record: ContactRecord = recordOf(this);

  get pointCount(): number {
    return beginContact(this.#record, "pointCount");
  }

  get impulse(): number {
    beginContact(this.#record, "impulse");
    sumImpulses(this.#record);
    return this.#record.impulse;
  }

  getPoint(index: number, out?: api.ContactPoint): Required<api.ContactPoint> {
    const contact = this.#record;
    const count = beginContact(contact, "getPoint");
    if (count === 0) refuse("index", "below pointCount, which is 0", index, true);
    const { exchange } = contact.scene;
    const { f32, i32 } = exchange.heap;
    const at = locatePoint(contact, checkInteger("index", index, 0, count - 1));
    const point: Partial<api.ContactPoint> = checkOut(out) ?? {};
    point.position = exchange.vector(at + InEventPoint.position, point.position);
    const normal = exchange.vector(at + InEventPoint.normal, point.normal);
    if (contact.isFlipped) {
      normal.x = 0 - normal.x;
      normal.y = 0 - normal.y;
      normal.z = 0 - normal.z;
    }
    point.normal = normal;
    point.impulse = f32[at + InEventPoint.impulse];
    point.separation = f32[at + InEventPoint.separation];

    // Of two grids, that of the listener's second shape.
    const cells = at + InEventPoint.cells;
    let cell = contact.isFlipped ? cells : cells + InEventCell.words;
    if (i32[cell + InEventCell.block] === 0) cell = contact.isFlipped ? cells + InEventCell.words : cells;
    const block = i32[cell + InEventCell.block];
    point.voxel = readCell(i32, cell + InEventCell.voxel, block, out ?? undefined);
    point.block = block;
    return point as Required<api.ContactPoint>;
  }
}
