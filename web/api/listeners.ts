// Who listens to a scene and to its colliders, and what the core must record for them.
//
// The core hears of a new listener at once, so that no exit is lost. All else waits for the start of the next step,
// where `settleListeners` deals with any number of changes in one go.
import { checkChoice, checkFunction, checkMask, checkMemory, checkNumber } from "../bridge/checks.js";
import { checkDesc, knownKeys } from "../bridge/keys.js";
import { At, Call, EventType, InScene, ListenerBit } from "../bridge/layout.js";
import { type ColliderRecord, callOn, type Listeners, type SceneRecord } from "../bridge/records.js";
import { commit, copySettings, locateSettings } from "../bridge/settings.js";
import { type Subscription, Subscriptions } from "../bridge/subscriptions.js";
import type { ListenerOptions } from "../types/events.js";

/** By `EventType`. */
const PAIR_TYPES = [
  "triggerEnter",
  "triggerStay",
  "triggerExit",
  "contactEnter",
  "contactStay",
  "contactExit",
];
const SCENE_TYPES = [...PAIR_TYPES, "jointBreak", "beforeStep", "afterStep"];

/** The places of the last two. */
export enum StepEvent {
  Before = 7,
  After,
}

/** By `EventType`: what the core must record for a listener. It records enters and exits together. */
const BITS = [
  ListenerBit.triggers,
  ListenerBit.triggers | ListenerBit.triggerStays,
  ListenerBit.triggers,
  ListenerBit.contacts,
  ListenerBit.contacts | ListenerBit.contactStays,
  ListenerBit.contacts,
];

/** Each `ListenerBit`, and the setting that has the layers for which the scene's own listeners want it. */
const LAYER_SETTINGS = [
  [ListenerBit.triggers, InScene.triggerLayers],
  [ListenerBit.triggerStays, InScene.triggerStayLayers],
  [ListenerBit.contacts, InScene.contactLayers],
  [ListenerBit.contactStays, InScene.contactStayLayers],
];

const KEYS = knownKeys("a listener", ["layerMask", "minImpulse"]);

export function createListeners(): Listeners {
  return {
    byType: SCENE_TYPES.map(() => new Subscriptions()),
    colliderCounts: PAIR_TYPES.map(() => 0),
    revision: 0,
    changed: new Set(),
  };
}

/** Adds a listener to a scene, or to one `collider` of it. Returns the function that removes it. */
export function subscribe(
  scene: SceneRecord,
  collider: ColliderRecord | undefined,
  name: string,
  listener: unknown,
  options: ListenerOptions = {},
): () => void {
  const { listeners } = scene;
  const type = checkChoice("type", name, collider ? PAIR_TYPES : SCENE_TYPES);
  checkFunction("listener", listener);
  const { layerMask = -1, minImpulse = 0 } = checkDesc(KEYS, "options", options);
  const mask = checkMask("layerMask", layerMask);
  checkNumber("minImpulse", minImpulse, 0, Infinity);
  const hearsPairs = type < PAIR_TYPES.length;
  const subscription: Subscription = {
    type,
    listener: listener as Subscription["listener"],
    mask,
    minImpulse: type === EventType.ContactEnter || type === EventType.ContactStay ? minImpulse : 0,
    revision: hearsPairs ? ++listeners.revision : 0,
    ended: false,
  };

  if (collider) collider.subscriptions ??= new Subscriptions();
  const subscriptions = collider?.subscriptions ?? listeners.byType[type];
  subscriptions.add(subscription);
  if (collider) {
    listeners.colliderCounts[type]++;
    listeners.changed?.add(collider);
    callOn(collider, Call.setBodyListeners, BITS[type], 1);
  }
  if (hearsPairs) widenCore(scene, BITS[type], collider ? undefined : mask);

  return () => {
    if (subscription.ended) return;
    subscriptions.end(subscription);
    if (hearsPairs) listeners.revision++;
    if (!collider) return;
    listeners.colliderCounts[type]--;
    listeners.changed?.add(collider);
  };
}

/** Has the core record more: `bits` for the layers in `mask`, or with none for bodies that ask for them. */
function widenCore(scene: SceneRecord, bits: number, mask: number | undefined): void {
  const exchange = copySettings(scene);
  const { i32 } = exchange.heap;
  const at = exchange.base + At.scene;
  if (mask === undefined) i32[at + InScene.bodyListeners] |= bits;
  else for (const [bit, offset] of LAYER_SETTINGS) if (bits & bit) i32[at + offset] |= mask;
  commit(scene);
}

/** The `ListenerBit`s that the core records anything for. */
export function recordedBits(scene: SceneRecord): number {
  const { i32 } = scene.exchange.heap;
  const at = locateSettings(scene);
  return LAYER_SETTINGS.reduce(
    (bits, [bit, offset]) => (i32[at + offset] ? bits | bit : bits),
    i32[at + InScene.bodyListeners],
  );
}

/** Whether a listener has yet to be told of the pairs that touch already. */
export function isNew(subscription: Subscription, settledRevision: number, inheritedBits: number): boolean {
  return subscription.revision > settledRevision && (BITS[subscription.type] & inheritedBits) === 0;
}

/**
 * Just before a step, has the core record what is heard and no more, and announce the pairs that touch to the
 * listeners that are new since the last. Throws if memory runs out, and may then be called again.
 */
export function settleListeners(scene: SceneRecord): void {
  const { exchange, listeners, timeline } = scene;
  let hasNew = false;
  let hasNewEnter = false;
  /** Notes the new ones among the listeners, and returns their bits, or for one `bit` their layers. */
  const survey = ({ list }: Subscriptions, bit?: number): number => {
    let union = 0;
    for (const subscription of list) {
      const { type, mask, revision, ended } = subscription;
      if (ended) continue;
      union |= bit === undefined ? BITS[type] : BITS[type] & bit && mask;
      hasNew ||= revision > timeline.settledRevision;
      const isEnter = type === EventType.TriggerEnter || type === EventType.ContactEnter;
      hasNewEnter ||= isEnter && isNew(subscription, timeline.settledRevision, timeline.inheritedBits);
    }
    return union;
  };

  const bodies: number[] = [];
  for (const collider of listeners.changed ?? scene.colliders.items) {
    if (!collider?.subscriptions || collider.index < 0) continue;
    hasNew = false;
    callOn(collider, Call.setBodyListeners, survey(collider.subscriptions), 0);
    if (hasNew) bodies.push(collider.index);
  }

  hasNew = false;
  copySettings(scene);
  const pairListeners = listeners.byType.slice(0, PAIR_TYPES.length);
  for (const [bit, offset] of LAYER_SETTINGS) {
    exchange.putInteger(
      At.scene + offset,
      pairListeners.reduce((layers, each) => layers | survey(each, bit), 0),
    );
  }
  const bodyBits = BITS.reduce(
    (union, bits, type) => (listeners.colliderCounts[type] ? union | bits : union),
    0,
  );
  exchange.putInteger(At.scene + InScene.bodyListeners, bodyBits);
  commit(scene);

  if (hasNew || bodies.length > 0) {
    // By index, since the order in which they changed is not the same after a restore.
    const buffer = exchange.openTransfer(4 * bodies.length);
    exchange.heap.i32.set(
      bodies.sort((first, second) => first - second),
      buffer,
    );
    const result = exchange.core[Call.announceTouches](
      scene.index,
      hasNew ? -1 : bodies.length,
      +hasNewEnter,
    );
    exchange.closeTransfer();
    checkMemory(result);
  }
  listeners.changed = new Set();
  timeline.settledRevision = listeners.revision;
  timeline.inheritedBits = 0;
}
