// Runs a step between its listeners. Events are delivered once it has ended, so a listener never runs inside wasm.
import { begin, checkMemory } from "../bridge/checks.js";
import { At, Call, EventType, InEvent, Part } from "../bridge/layout.js";
import {
  type JointRecord,
  Listening,
  locateItems,
  type SceneRecord,
  type ShapeRecord,
  type Stepper,
  waitingEventCount,
} from "../bridge/records.js";
import type { Subscription, Subscriptions } from "../bridge/subscriptions.js";
import { lastSerial } from "../bridge/table.js";
import { Contact, type ContactRecord, sumImpulses } from "./contact.js";
import { isNew, StepEvent, settleListeners } from "./listeners.js";

/** Names the exit of a pair. */
function exitKey(type: EventType, first: ShapeRecord, second: ShapeRecord): string {
  return `${type < EventType.ContactEnter ? "trigger" : "contact"} ${first.id} ${second.id}`;
}

export class Events implements Stepper {
  dt = 0;
  private readonly scene: SceneRecord;
  private readonly contact: ContactRecord;
  private readonly contactObject: Contact;
  /** `dt`, boxed. It is kept, since a number that is handed to a listener would else be boxed anew each step. */
  private boxedDt: unknown;
  /** The first exception of a listener, if `failed`. */
  private error: unknown;
  private failed = false;

  // What the timeline held before this step.
  private settledRevision = 0;
  private inheritedBits = 0;
  /** By id. */
  private departed: Map<number, ShapeRecord> | undefined;
  private droppedEnters: Map<string, number> | undefined;

  // The pair event that is being delivered.
  private type = EventType.TriggerEnter;
  private layers = 0;
  /** It is an enter for new listeners alone. */
  private isRepeat = false;
  /** It must not reach a listener whose companion for enters is new: a stay, or an exit from before the step. */
  private precedesEnter = false;
  /** Listeners of a later revision do not get it. */
  private lastRevision = 0;

  constructor(scene: SceneRecord) {
    this.scene = scene;
    this.contact = { scene, first: 0, count: -1, isFlipped: false, impulse: 0 };
    this.contactObject = new Contact(this.contact);
  }

  step(call: string): void {
    const { scene } = this;
    let result = 0;
    try {
      this.notifyOfStep(StepEvent.Before);
      if (scene.index >= 0) result = this.stepAndDeliver(call);
      this.notifyOfStep(StepEvent.After);
      if (this.failed) throw this.error;
    } finally {
      scene.listening = Listening.None;
      this.failed = false;
      this.error = undefined;
    }
    begin(call);
    checkMemory(result);
  }

  private notifyOfStep(type: number): void {
    const subscriptions = this.scene.listeners.byType[type];
    if (subscriptions.list.length === 0) return;
    if (this.boxedDt !== this.dt) this.boxedDt = this.dt;
    this.scene.listening = Listening.ToStep;
    this.notifyAll(subscriptions, this.boxedDt);
  }

  private stepAndDeliver(call: string): number {
    const { scene } = this;
    const { exchange, timeline } = scene;
    const waiting = waitingEventCount(scene);
    this.settledRevision = timeline.settledRevision;
    this.inheritedBits = timeline.inheritedBits;
    begin(call);
    if (timeline.settledRevision !== scene.listeners.revision) settleListeners(scene);
    timeline.lastStepSerial = lastSerial();
    exchange.heap.f32[exchange.base + At.number] = this.dt;
    const result = exchange.core[Call.step](scene.index);

    scene.listening = Listening.ToEvents;
    if (timeline.departed || timeline.droppedEnters) this.takeOverDepartures();
    const count = exchange.heap.i32[scene.places[Part.EventCount]];
    const broken = scene.joints.count > 0 ? this.findBrokenJoints(count) : undefined;
    for (let index = 0; index < count && scene.index >= 0; index++) {
      this.deliverPair(locateItems(scene, Part.Events) + index * InEvent.words, index < waiting);
    }
    this.contact.count = -1;
    this.departed = undefined;
    this.droppedEnters = undefined;
    if (broken) {
      const subscriptions = scene.listeners.byType[EventType.JointBreak];
      for (const joint of broken) if (joint.index >= 0) this.notifyAll(subscriptions, joint.object);
    }
    return result;
  }

  /** What the timeline has gathered since the last step is for this one's events, and for no later. */
  private takeOverDepartures(): void {
    const { timeline } = this.scene;
    this.departed = new Map();
    this.droppedEnters = new Map();
    for (let link = timeline.departed; link; link = link.next) this.departed.set(link.shape.id, link.shape);
    for (let link = timeline.droppedEnters; link; link = link.next)
      this.droppedEnters.set(link.key, link.revision);
    timeline.departed = undefined;
    timeline.droppedEnters = undefined;
  }

  /** Before any listener runs, and can give a joint's index to another. */
  private findBrokenJoints(count: number): JointRecord[] | undefined {
    const { scene } = this;
    const { i32 } = scene.exchange.heap;
    let broken: JointRecord[] | undefined;
    for (let index = 0, at = locateItems(scene, Part.Events); index < count; index++, at += InEvent.words) {
      const joint =
        i32[at + InEvent.type] === EventType.JointBreak && scene.joints.items[i32[at + InEvent.shapes]];
      if (!joint) continue;
      joint.broken = true;
      broken ??= [];
      broken.push(joint);
    }
    return broken;
  }

  keepForExits(shape: ShapeRecord): void {
    const { scene } = this;
    const { timeline } = scene;
    if (waitingEventCount(scene) > 0) timeline.departed = { shape, next: timeline.departed };
    if (scene.listening !== Listening.ToEvents) return;
    this.departed ??= new Map();
    this.departed.set(shape.id, shape);
  }

  private side(at: number, side: number): ShapeRecord | undefined {
    const { u32 } = this.scene.exchange.heap;
    const id = u32[at + InEvent.ids + side];
    const shape = this.scene.shapes.items[u32[at + InEvent.shapes + side]];
    return shape?.id === id ? shape : this.departed?.get(id);
  }

  private deliverPair(at: number, isFromBeforeStep: boolean): void {
    const { scene, contact } = this;
    const { i32 } = scene.exchange.heap;
    let type: EventType = i32[at + InEvent.type];
    if (type === EventType.JointBreak) return;
    this.isRepeat = type > EventType.JointBreak;
    if (this.isRepeat)
      type = type === EventType.TriggerPresent ? EventType.TriggerEnter : EventType.ContactEnter;
    const first = this.side(at, 0);
    const second = this.side(at, 1);
    if (!first || !second) return;

    const isStay = type === EventType.TriggerStay || type === EventType.ContactStay;
    this.lastRevision = scene.timeline.settledRevision;
    if (type === EventType.TriggerExit || type === EventType.ContactExit) {
      if (this.droppedEnters?.size) {
        this.lastRevision = this.droppedEnters.get(exitKey(type, first, second)) ?? this.lastRevision;
      }
    } else if (first.index < 0 || second.index < 0) {
      if (!isStay) this.dropEnter(exitKey(type, first, second));
      return;
    }
    this.type = type;
    this.layers = i32[at + InEvent.layers];
    this.precedesEnter = isStay || isFromBeforeStep;
    contact.first = i32[at + InEvent.firstPoint];
    contact.count = type < EventType.ContactEnter ? -1 : i32[at + InEvent.pointCount];

    // An event that one listener gets, all get, so that each hears as many enters as exits.
    const { byType } = scene.listeners;
    contact.isFlipped = false;
    this.notifyOfPair(byType[type], byType[enterOf(type)], first, second);
    const ofFirst = first.collider.subscriptions;
    if (ofFirst) this.notifyOfPair(ofFirst, ofFirst, first, second);
    contact.isFlipped = true;
    const ofSecond = second.collider.subscriptions;
    if (ofSecond) this.notifyOfPair(ofSecond, ofSecond, second, first);
  }

  /** A side was gone by the enter's turn. Those who miss it must miss its exit too, in this step or the next. */
  private dropEnter(key: string): void {
    const { timeline } = this.scene;
    const revision = this.isRepeat ? this.settledRevision : 0;
    this.droppedEnters ??= new Map();
    this.droppedEnters.set(key, revision);
    timeline.droppedEnters = { key, revision, next: timeline.droppedEnters };
  }

  private isNew(subscription: Subscription): boolean {
    return isNew(subscription, this.settledRevision, this.inheritedBits);
  }

  /** Whether one of these listeners is told of the event's pair for the first time in this step. */
  private hasNewEnter({ list }: Subscriptions): boolean {
    // The new ones are the last.
    for (let index = list.length - 1; index >= 0 && list[index].revision > this.settledRevision; index--) {
      const { type, mask, revision, ended } = list[index];
      if (!ended && type === enterOf(this.type) && mask & this.layers && revision <= this.lastRevision)
        return true;
    }
    return false;
  }

  /** `enters` has the listeners for enters that belong with those of `subscriptions`. */
  private notifyOfPair(
    subscriptions: Subscriptions,
    enters: Subscriptions,
    first: ShapeRecord,
    second: ShapeRecord,
  ): void {
    const { scene, contact, type } = this;
    const { list } = subscriptions;
    for (let index = 0; index < list.length && scene.index >= 0; index++) {
      const subscription = list[index];
      if (subscription.revision > this.lastRevision) return;
      if (subscription.ended || subscription.type !== type || (subscription.mask & this.layers) === 0)
        continue;
      if (this.isNew(subscription) ? this.precedesEnter && this.hasNewEnter(enters) : this.isRepeat) continue;
      if (subscription.minImpulse > 0) {
        sumImpulses(contact);
        if (contact.impulse < subscription.minImpulse) continue;
      }
      const { listener } = subscription;
      try {
        if (type < EventType.ContactEnter) listener(first.object, second.object);
        else listener(first.object, second.object, this.contactObject);
      } catch (error) {
        this.fail(error);
      }
    }
  }

  private notifyAll({ list }: Subscriptions, value: unknown): void {
    for (let index = 0, count = list.length; index < count && this.scene.index >= 0; index++) {
      const { listener, ended } = list[index];
      try {
        if (!ended) listener(value);
      } catch (error) {
        this.fail(error);
      }
    }
  }

  private fail(error: unknown): void {
    if (!this.failed) this.error = error;
    this.failed = true;
  }
}

function enterOf(type: EventType): EventType {
  return type < EventType.ContactEnter ? EventType.TriggerEnter : EventType.ContactEnter;
}
