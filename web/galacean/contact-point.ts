import type { Contact } from "../index.js";
import type { IContactPoint } from "./interfaces.js";
import { Vector } from "./math.js";

const screePoint = {
  position: new Vector(),
  normal: new Vector(),
  impulse: 0,
  separation: 0,
  voxel: null,
  block: 0,
};

export class ContactPoint implements IContactPoint {
  readonly position = new Vector();
  readonly normal = new Vector();
  readonly impulse = new Vector();
  separation = 0;

  /** `sign` is 1 if Scree's normal already points from the smaller id to the larger, else -1. */
  read(contact: Contact, index: number, sign: number): this {
    contact.getPoint(index, screePoint);
    this.position.copy(screePoint.position);
    const { x, y, z } = this.normal.copy(screePoint.normal).scale(sign);
    this.impulse.x = x * screePoint.impulse;
    this.impulse.y = y * screePoint.impulse;
    this.impulse.z = z * screePoint.impulse;
    this.separation = screePoint.separation;
    return this;
  }
}
