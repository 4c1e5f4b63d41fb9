// Delivers a step's events once the step has ended, so that a listener never runs inside wasm.
import { checkChoice, checkFunction, checkMask, checkOptions } from "../bridge/checks.js";
import { checkKeys, knownKeys } from "../bridge/keys.js";
import { At, EventType, InEvent, InScene, Part } from "../bridge/layout.js";
import {
  type EventQueue,
  type JointRecord,
  locateItems,
  type SceneRecord,
  type ShapeRecord,
} from "../bridge/records.js";
import { commit, copySettings } from "../bridge/settings.js";
import type { ListenerOptions } from "../types/events.js";
import { Contact, type ContactRecord } from "./contact.js";
import { type Subscription, Subscriptions } from "./subscriptions.js";

/** By `EventType`. */
const TYPES = [
  "triggerEnter",
  "triggerStay",
  "triggerExit",
  "contactEnter",
  "contactStay",
  "contactExit",
  "jointBreak",
];

const KEYS = knownKeys("a listener", ["layerMask"]);

export class Events implements EventQueue {
  /** Whether a listener is running, or is about to. */
  delivering = false;
  private readonly scene: SceneRecord;
  private readonly contact: ContactRecord;
  private readonly contactObject: Contact;
  /** By `EventType`. */
  private readonly subscriptions = TYPES.map(() => new Subscriptions());
  /** Whether anyone ever listened to shapes, so that the core may have exits to report. */
  private heard = false;
  /** Destroyed shapes, by id, until their exits are delivered. */
  private readonly departed = new Map<number, ShapeRecord>();
  /** Pairs whose enter was dropped, as a side was gone by its turn. Their exit is dropped too. */
  private readonly unannounced = new Set<string>();
  /** The joints that broke in the step. */
  private readonly broken: JointRecord[] = [];
  /** The first exception of a listener, if `failed`. */
  private error: unknown;
  private failed = false;

  constructor(scene: SceneRecord) {
    this.scene = scene;
    this.contact = { scene, first: 0, count: -1 };
    this.contactObject = new Contact(this.contact);
  }

  subscribe(name: string, listener: unknown, options: ListenerOptions | undefined): () => void {
    const type = checkChoice("type", name, TYPES);
    const { layerMask = -1 } = checkOptions(options);
    if (options) checkKeys(KEYS, options);
    const subscription = {
      listener: checkFunction("listener", listener) as Subscription["listener"],
      mask: checkMask("layerMask", layerMask),
      ended: false,
    };
    this.subscriptions[type].add(subscription);
    this.heard ||= type !== EventType.JointBreak;
    this.tellCore();
    return () => {
      this.subscriptions[type].end(subscription);
      this.tellCore();
    };
  }

  keepForExits(shape: ShapeRecord): void {
    if (this.heard) this.departed.set(shape.id, shape);
  }

  /** Throws a listener's first exception, once all are done. */
  deliver(): void {
    const { scene, departed, broken } = this;
    const count = scene.exchange.heap.i32[scene.places[Part.EventCount]];
    const departures = departed.size;
    if (count + departures === 0) return;
    this.delivering = true;
    try {
      if (scene.joints.count > 0) this.markBrokenJoints(count);
      for (let index = 0; index < count && scene.index >= 0; index++) {
        this.deliverPair(locateItems(scene, Part.Events) + index * InEvent.words);
      }
      for (let index = 0; index < broken.length; index++) {
        if (broken[index].index >= 0) this.notify(EventType.JointBreak, -1, broken[index].object, undefined);
      }
    } finally {
      this.delivering = false;
      this.contact.count = -1;
      broken.length = 0;
      if (departures > 0) this.forgetDeparted(departures);
    }
    if (!this.failed) return;
    const { error } = this;
    this.failed = false;
    this.error = undefined;
    throw error;
  }

  /** Those that a listener destroyed come later in the map, and stay for the next step. */
  private forgetDeparted(count: number): void {
    for (const id of [...this.departed.keys()].slice(0, count)) this.departed.delete(id);
  }

  /** Before any listener runs, and can give a joint's index to another. */
  private markBrokenJoints(count: number): void {
    const { i32 } = this.scene.exchange.heap;
    for (
      let at = locateItems(this.scene, Part.Events), end = at + count * InEvent.words;
      at < end;
      at += InEvent.words
    ) {
      const joint =
        i32[at + InEvent.type] === EventType.JointBreak && this.scene.joints.items[i32[at + InEvent.shapes]];
      if (!joint) continue;
      joint.broken = true;
      this.broken.push(joint);
    }
  }

  private deliverPair(at: number): void {
    const { i32 } = this.scene.exchange.heap;
    const type: EventType = i32[at + InEvent.type];
    if (type === EventType.JointBreak) return;
    const first = this.side(at, 0);
    const second = this.side(at, 1);
    if (!first || !second) return;
    if (type === EventType.TriggerExit || type === EventType.ContactExit) {
      if (this.unannounced.size > 0 && this.unannounced.delete(`${type},${first.id},${second.id}`)) return;
    } else if (first.index < 0 || second.index < 0) {
      if (type === EventType.TriggerEnter)
        this.unannounced.add(`${EventType.TriggerExit},${first.id},${second.id}`);
      if (type === EventType.ContactEnter)
        this.unannounced.add(`${EventType.ContactExit},${first.id},${second.id}`);
      return;
    }
    this.contact.first = i32[at + InEvent.firstPoint];
    this.contact.count = type < EventType.ContactEnter ? -1 : i32[at + InEvent.pointCount];
    this.notify(type, i32[at + InEvent.layers], first.object, second.object);
  }

  private side(at: number, side: number): ShapeRecord | undefined {
    const { u32 } = this.scene.exchange.heap;
    const id = u32[at + InEvent.ids + side];
    const shape = this.scene.shapes.items[u32[at + InEvent.shapes + side]];
    return shape?.id === id ? shape : this.departed.get(id);
  }

  /** An event that one listener gets, all get, so that each hears as many enters as exits. */
  private notify(type: EventType, layers: number, first: unknown, second: unknown): void {
    const { list } = this.subscriptions[type];
    for (let index = 0, count = list.length; index < count && this.scene.index >= 0; index++) {
      const { listener, mask, ended } = list[index];
      if (ended || (mask & layers) === 0) continue;
      try {
        if (type === EventType.JointBreak) listener(first);
        else if (type < EventType.ContactEnter) listener(first, second);
        else listener(first, second, this.contactObject);
      } catch (error) {
        if (!this.failed) this.error = error;
        this.failed = true;
      }
    }
  }

  /** Tells the core which events anyone hears. */
  private tellCore(): void {
    const { scene, subscriptions } = this;
    if (scene.index < 0) return;
    const exchange = copySettings(scene);
    const putLayers = (offset: number, from: EventType, to: EventType): void => {
      let layers = 0;
      for (let type = from; type <= to; type++) layers |= subscriptions[type].layers;
      exchange.putInteger(At.scene + offset, layers);
    };
    putLayers(InScene.triggerLayers, EventType.TriggerEnter, EventType.TriggerExit);
    putLayers(InScene.triggerStayLayers, EventType.TriggerStay, EventType.TriggerStay);
    putLayers(InScene.contactLayers, EventType.ContactEnter, EventType.ContactExit);
    putLayers(InScene.contactStayLayers, EventType.ContactStay, EventType.ContactStay);
    commit(scene);
  }
}
