// Events as engine 2 takes them: in lists, which it asks for once it has read the step's poses.
import type { Contact, Shape } from "../index.js";
import { ContactPoint } from "./contact-point.js";
import type { EventSink } from "./events.js";
import type { IContactEvent, IContactPoint, IPhysicsEvents, ITriggerEvent } from "./interfaces.js";
import type { NativeShape } from "./shape.js";

/** The state of an event whose shape a script has removed since. The engine has no case for it. */
const DROPPED = -1;

class PairEvent {
  private phase = DROPPED;
  private first: NativeShape | null = null;
  private second: NativeShape | null = null;
  private firstLive: Shape | null = null;
  private secondLive: Shape | null = null;

  /** The engine does not check that a shape still exists. */
  get state(): number {
    const isWhole = this.first?.live === this.firstLive && this.second?.live === this.secondLive;
    return isWhole ? this.phase : DROPPED;
  }

  setPair(phase: number, first: NativeShape, second: NativeShape): void {
    this.phase = phase;
    this.first = first;
    this.second = second;
    this.firstLive = first.live;
    this.secondLive = second.live;
  }
}

class TriggerEvent extends PairEvent implements ITriggerEvent {
  index1 = 0;
  index2 = 0;

  get dispatchState(): number {
    return this.state;
  }
}

class ContactEvent extends PairEvent implements IContactEvent {
  shape0Id = 0;
  shape1Id = 0;
  contactCount = 0;
  /** Copies, since the engine reads them after Scree's listener has returned. */
  readonly points: ContactPoint[] = [];

  getContacts(): this {
    return this;
  }

  size(): number {
    return this.contactCount;
  }

  get(index: number): IContactPoint {
    return this.points[index];
  }
}

/** Moves the events that still stand to the front of the first `count`, in order, and returns how many they are. */
function compact(events: PairEvent[], count: number): number {
  let kept = 0;
  for (let index = 0; index < count; index++) {
    const event = events[index];
    if (event.state === DROPPED) continue;
    events[index] = events[kept];
    events[kept++] = event;
  }
  return kept;
}

export class EventQueue implements EventSink {
  /** Pools, whose first `contactCount` and `triggerCount` wait for the engine. */
  private readonly contacts: ContactEvent[] = [];
  private readonly triggers: TriggerEvent[] = [];
  private contactCount = 0;
  private triggerCount = 0;
  private readonly result: IPhysicsEvents = {
    contactEvents: this.contacts,
    contactEventCount: 0,
    triggerEvents: [],
  };

  trigger(phase: number, first: NativeShape, second: NativeShape): void {
    this.triggers[this.triggerCount] ??= new TriggerEvent();
    const event = this.triggers[this.triggerCount++];
    event.setPair(phase, first, second);
    event.index1 = first.id;
    event.index2 = second.id;
  }

  /** The engine takes the normal to point toward shape 0, which is therefore the larger id. */
  contact(phase: number, first: NativeShape, second: NativeShape, contact: Contact | null): void {
    this.contacts[this.contactCount] ??= new ContactEvent();
    const event = this.contacts[this.contactCount++];
    event.setPair(phase, first, second);
    event.shape0Id = Math.max(first.id, second.id);
    event.shape1Id = Math.min(first.id, second.id);
    event.contactCount = contact?.pointCount ?? 0;
    for (let index = 0; contact && index < event.contactCount; index++) {
      event.points[index] ??= new ContactPoint();
      event.points[index].read(contact, index, first.id < second.id ? 1 : -1);
    }
  }

  /** The events since the last call, valid until the next step. */
  take(): IPhysicsEvents {
    const { result, triggers } = this;
    result.contactEventCount = compact(this.contacts, this.contactCount);
    const count = compact(triggers, this.triggerCount);
    for (let index = 0; index < count; index++) result.triggerEvents[index] = triggers[index];
    result.triggerEvents.length = count;
    this.contactCount = this.triggerCount = 0;
    return result;
  }
}
