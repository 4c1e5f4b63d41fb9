// Events as engine 1 takes them: a callback for each, during `update`.
import type { Contact } from "../index.js";
import { ContactPoint } from "./contact-point.js";
import type { EventSink } from "./events.js";
import type {
  CollisionCallback,
  ContactCallback,
  ICollision,
  IContactPoint,
  PairCallback,
} from "./interfaces.js";
import type { NativeShape } from "./shape.js";

/** The argument of every contact callback of a scene, and also its list of points. */
class Collision implements ICollision {
  shape0Id = 0;
  shape1Id = 0;
  contact: Contact | null = null;
  sign = 1;
  private readonly points: ContactPoint[] = [];

  get contactCount(): number {
    return this.contact?.pointCount ?? 0;
  }

  getContacts(): this {
    return this;
  }

  size(): number {
    return this.contactCount;
  }

  get(index: number): IContactPoint {
    if (!this.contact) throw new Error("ScreePhysics: contacts can be read only during their callback");
    this.points[index] ??= new ContactPoint();
    return this.points[index].read(this.contact, index, this.sign);
  }
}

export class EventCallbacks implements EventSink {
  private readonly collision = new Collision();

  /** The callbacks are listed by phase. */
  constructor(
    private readonly onContact: readonly ContactCallback[],
    private readonly onTrigger: readonly PairCallback[],
    private readonly isLegacy: boolean,
  ) {}

  trigger(phase: number, first: NativeShape, second: NativeShape): void {
    this.onTrigger[phase](first.id, second.id);
  }

  contact(
    phase: number,
    { id: first }: NativeShape,
    { id: second }: NativeShape,
    contact: Contact | null,
  ): void {
    if (this.isLegacy) {
      (this.onContact[phase] as PairCallback)(first, second);
      return;
    }
    const { collision } = this;
    collision.shape0Id = Math.min(first, second);
    collision.shape1Id = Math.max(first, second);
    collision.sign = first < second ? 1 : -1;
    collision.contact = contact;
    try {
      (this.onContact[phase] as CollisionCallback)(collision);
    } finally {
      collision.contact = null;
    }
  }
}
