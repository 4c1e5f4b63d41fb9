// Delivers a step's events once the step has ended, so that a listener never runs inside wasm.
import {
  begin,
  checkChoice,
  checkFunction,
  checkInteger,
  checkMask,
  checkOptions,
  checkOut,
  failure,
  refuse,
} from "./checks.js";
import type { JointHandle } from "./joint.js";
import { At, EventType, InEvent, InEventPoint, InScene, Part } from "./layout.js";
import type { SceneHandle } from "./scene.js";
import type { ShapeHandle } from "./shape.js";
import type { Contact, ContactPoint, ListenerOptions } from "./types/events.js";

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

export type Listener = (...sides: never[]) => void;
type AnyListener = (first: unknown, second?: unknown, contact?: Contact) => void;

interface Subscription {
  listener: AnyListener;
  /** The layers that it hears; none once it has ended. */
  mask: number;
}

/** A view of the points of the event that is being delivered. */
class ContactView implements Contact {
  readonly scene: SceneHandle;
  first = 0;
  /** Negative between events. */
  count = -1;

  constructor(scene: SceneHandle) {
    this.scene = scene;
  }

  get pointCount(): number {
    this.scene.look("pointCount");
    if (this.count < 0) throw failure("a contact is valid during its listener only");
    return this.count;
  }

  getPoint(index: number, out?: ContactPoint): ContactPoint {
    const count = this.pointCount;
    begin("getPoint");
    if (count === 0) refuse("index", "below pointCount, which is 0", index, true);
    const { io } = this.scene;
    const at =
      this.scene.items(Part.EventPoints) +
      (this.first + checkInteger("index", index, 0, count - 1)) * InEventPoint.words;
    const point: Partial<ContactPoint> = checkOut(out) ?? {};
    point.position = io.vector(at + InEventPoint.position, point.position);
    point.normal = io.vector(at + InEventPoint.normal, point.normal);
    point.impulse = io.heap.f32[at + InEventPoint.impulse];
    point.separation = io.heap.f32[at + InEventPoint.separation];
    return point as ContactPoint;
  }
}

export class Events {
  /** Whether a listener is running, or is about to. */
  delivering = false;
  private readonly scene: SceneHandle;
  private readonly contact: ContactView;
  /** By `EventType`. A list is replaced and never changed, since it may be in use. */
  private readonly subscriptions: Subscription[][] = TYPES.map(() => []);
  /** Whether anyone ever listened to shapes, so that the core may have exits to report. */
  private heard = false;
  /** The ids of destroyed shapes, which stay in `shapesById` until their exits are delivered. */
  private readonly departed: number[] = [];
  /** Pairs whose enter was dropped, as a side was gone by its turn. Their exit is dropped too. */
  private readonly unannounced = new Set<string>();
  /** The joints that broke in the step. */
  private readonly broken: JointHandle[] = [];
  /** The first exception of a listener, if `failed`. */
  private error: unknown;
  private failed = false;

  constructor(scene: SceneHandle) {
    this.scene = scene;
    this.contact = new ContactView(scene);
  }

  subscribe(name: string, listener: Listener, options: ListenerOptions | undefined): () => void {
    const type = checkChoice("type", name, TYPES);
    const { layerMask = -1 } = checkOptions(options);
    const subscription = {
      listener: checkFunction("listener", listener) as AnyListener,
      mask: checkMask("layerMask", layerMask),
    };
    this.replace(type, [...this.subscriptions[type], subscription]);
    return () => {
      subscription.mask = 0;
      this.replace(
        type,
        this.subscriptions[type].filter((other) => other !== subscription),
      );
    };
  }

  /** Whether an exit may still name this destroyed shape. If so, it is forgotten after the next step. */
  awaitsExits(id: number): boolean {
    if (this.heard) this.departed.push(id);
    return this.heard;
  }

  /** Throws a listener's first exception, once all are done. */
  deliver(): void {
    const { scene, departed, broken } = this;
    const count = scene.io.heap.i32[scene.places[Part.EventCount]];
    const departures = departed.length;
    if (count + departures === 0) return;
    this.delivering = true;
    try {
      if (scene.jointCount > 0) this.markBrokenJoints(count);
      for (let index = 0; index < count && scene.index >= 0; index++) {
        this.deliverPair(scene.items(Part.Events) + index * InEvent.words);
      }
      for (let index = 0; index < broken.length; index++) {
        if (broken[index].index >= 0) this.notify(EventType.JointBreak, -1, broken[index], undefined);
      }
    } finally {
      this.delivering = false;
      this.contact.count = -1;
      broken.length = 0;
      for (let index = 0; index < departures; index++) scene.shapesById.delete(departed[index]);
      if (departures > 0) departed.splice(0, departures);
    }
    if (!this.failed) return;
    const { error } = this;
    this.failed = false;
    this.error = undefined;
    throw error;
  }

  /** Before any listener runs, and can give a joint's index to another. */
  private markBrokenJoints(count: number): void {
    const { i32 } = this.scene.io.heap;
    for (
      let at = this.scene.items(Part.Events), end = at + count * InEvent.words;
      at < end;
      at += InEvent.words
    ) {
      const joint =
        i32[at + InEvent.type] === EventType.JointBreak && this.scene.joints[i32[at + InEvent.shapes]];
      if (!joint) continue;
      joint.broken = true;
      this.broken.push(joint);
    }
  }

  private deliverPair(at: number): void {
    const { i32 } = this.scene.io.heap;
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
    this.notify(type, i32[at + InEvent.layers], first, second);
  }

  private side(at: number, side: number): ShapeHandle | undefined {
    const { u32 } = this.scene.io.heap;
    const id = u32[at + InEvent.ids + side];
    const shape = this.scene.shapes[u32[at + InEvent.shapes + side]];
    return shape?.id === id ? shape : this.scene.shapesById.get(id);
  }

  /** An event that one listener gets, all get, so that each hears as many enters as exits. */
  private notify(type: EventType, layers: number, first: unknown, second: unknown): void {
    const subscriptions = this.subscriptions[type];
    for (let index = 0; index < subscriptions.length && this.scene.index >= 0; index++) {
      const { listener, mask } = subscriptions[index];
      if ((mask & layers) === 0) continue;
      try {
        if (type === EventType.JointBreak) listener(first);
        else if (type < EventType.ContactEnter) listener(first, second);
        else listener(first, second, this.contact);
      } catch (error) {
        if (!this.failed) this.error = error;
        this.failed = true;
      }
    }
  }

  /** Also tells the core which events anyone hears. */
  private replace(type: EventType, subscriptions: Subscription[]): void {
    const { scene } = this;
    this.subscriptions[type] = subscriptions;
    if (scene.index < 0 || type === EventType.JointBreak) return;
    this.heard = true;
    const io = scene.copySettings(scene.io, At.scene, InScene.words);
    const putLayers = (offset: number, from: EventType, to: EventType): void => {
      const listening = this.subscriptions.slice(from, to + 1).flat();
      io.putInteger(
        At.scene + offset,
        listening.reduce((layers, { mask }) => layers | mask, 0),
      );
    };
    putLayers(InScene.triggerLayers, EventType.TriggerEnter, EventType.TriggerExit);
    putLayers(InScene.triggerStayLayers, EventType.TriggerStay, EventType.TriggerStay);
    putLayers(InScene.contactLayers, EventType.ContactEnter, EventType.ContactExit);
    putLayers(InScene.contactStayLayers, EventType.ContactStay, EventType.ContactStay);
    scene.commit();
  }
}
