// What TypeScript knows of each object in the core. A public object is a shell around one of these records.
//
// A record holds identity and lookups only. Whatever a step, a snapshot or a save depends on is in the core.
import type { Character } from "../types/character.js";
import type { Collider, Shape } from "../types/collider.js";
import type { ShapeType } from "../types/geometry.js";
import type { Joint, JointType } from "../types/joint.js";
import type { Vehicle } from "../types/vehicle.js";
import type { Chained } from "./chain.js";
import { begin, failure } from "./checks.js";
import type { Exchange } from "./exchange.js";
import { Call, type ObjectKind, Part } from "./layout.js";
import type { Subscriptions } from "./subscriptions.js";
import type { Entry, Links, Table, TableEntry } from "./table.js";

/** What differs between scenes, colliders, shapes and the rest. */
export interface RecordKind<Item> {
  /** For error messages. */
  readonly noun: string;
  /** Takes it out of the core and out of its table. */
  remove(record: Item): void;
}

/** Of an object whose settings the core holds. */
export interface SettingsKind<Item> {
  readonly noun: string;
  /** Where the exchange has room for its settings, and their length. */
  readonly at: number;
  readonly words: number;
  /** Where its settings are in the heap, until the next call that changes the scene. */
  settings(record: Item): number;
  /** Has the core take on the settings in the exchange. */
  readonly configure: Call;
}

/** Of an object in one of a scene's tables that has settings. */
export type TableKind<Item> = RecordKind<Item> & SettingsKind<Item> & Links<Item>;

/** Any object that the core holds. */
export interface CoreRecord {
  readonly kind: { readonly noun: string };
  readonly exchange: Exchange;
  /** What the core knows it by, or -1 while it is destroyed. */
  readonly index: number;
  /** A scene's is itself. The engine has none, nor has geometry that scenes share. */
  readonly scene?: SceneRecord;
}

/** One that has a `destroy` of its own. */
export interface BaseRecord extends CoreRecord {
  readonly kind: RecordKind<this>;
}

export interface InSceneRecord extends CoreRecord {
  readonly scene: SceneRecord;
}

export interface SettingsRecord extends InSceneRecord {
  readonly kind: SettingsKind<this>;
}

export interface TableRecord extends Entry {
  readonly kind: RecordKind<this> & Links<this>;
  readonly exchange: Exchange;
  readonly scene: SceneRecord;
}

/** Makes public objects, for modules that their classes themselves import. */
export interface Shells {
  collider(record: ColliderRecord, userData: unknown): Collider;
  shape(record: ShapeRecord, userData: unknown): Shape;
}

/** Steps a scene and delivers its events. */
export interface Stepper {
  /** The length of the next step, in s. An argument would be boxed. */
  dt: number;
  /** One step, with its listeners. Throws a listener's first exception once all are done. */
  step(call: string): void;
  /** Keeps a shape that the core has just removed for as long as an exit may name it. */
  keepForExits(shape: ShapeRecord): void;
}

/** Which of a scene's listeners are running. */
export enum Listening {
  None,
  ToStep,
  ToEvents,
}

export interface Listeners {
  /** The scene's own. */
  readonly byType: readonly Subscriptions[];
  /** How many of each type its colliders have. */
  readonly colliderCounts: number[];
  /** Counts each listener to pairs that is added or removed. A restore does not rewind it. */
  revision: number;
  /** The colliders whose listeners changed since the last step; undefined if any may have. */
  changed: Set<ColliderRecord> | undefined;
}

/** All of a scene's state that the core does not hold. Its lists never change, so snapshots share them. */
export interface Timeline {
  /** Records with a greater serial were made after the last step. */
  lastStepSerial: number;
  /** The time that `advance` has been given and has not stepped, in s. */
  unsteppedTime: number;
  /** `Listeners.revision` at the start of the last step. */
  settledRevision: number;
  /** Until a loaded scene's first step: the `ListenerBit`s of the saved scene's listeners, whose place new ones take. */
  inheritedBits: number;
  /** Destroyed shapes that the next step's exits may name. */
  departed: Departure | undefined;
  droppedEnters: DroppedEnter | undefined;
}

export interface Departure {
  readonly shape: ShapeRecord;
  readonly next: Departure | undefined;
}

/** A pair whose enter was not delivered to the listeners after `revision`, which must miss its exit too. */
export interface DroppedEnter {
  readonly key: string;
  readonly revision: number;
  readonly next: DroppedEnter | undefined;
}

/** Numbers of the game's own that snapshots hold. */
export interface GameState {
  readonly values: Float64Array;
  readonly length: number;
  /** The scene forgets it once this is destroyed, until a snapshot that holds both is restored. */
  readonly owner: ColliderRecord | undefined;
  stopped: boolean;
}

type AnyTable = Pick<Table<TableEntry>, "clear" | "copyTo" | "restore">;

/** Its `index` is the address of the core's scene. */
export interface SceneRecord {
  readonly kind: RecordKind<SceneRecord> & SettingsKind<SceneRecord>;
  readonly exchange: Exchange;
  index: number;
  scene: SceneRecord;
  readonly shells: Shells;
  /** The living scenes of its `Physics`, which it is among. */
  readonly siblings: Set<SceneRecord>;
  /** Where in the heap each `Part` is that never moves. */
  readonly places: number[];
  readonly colliders: Table<ColliderRecord>;
  readonly shapes: Table<ShapeRecord>;
  readonly joints: Table<JointRecord>;
  readonly characters: Table<CharacterRecord>;
  readonly vehicles: Table<VehicleRecord>;
  /** All of the above, for what treats them alike. */
  tables: readonly AnyTable[];
  /** Whether a split has ever moved a joint to another collider. */
  hasMovedJoints: boolean;
  readonly snapshots: Set<BaseRecord>;
  readonly gameStates: Set<GameState>;
  /** The same as a list, which snapshots share. Undefined after a change. */
  gameStateList: readonly GameState[] | undefined;
  readonly listeners: Listeners;
  readonly timeline: Timeline;
  events: Stepper;
  listening: Listening;
  /** How many of its filters are running. */
  filtering: number;
}

/** Ties a record that cannot outlive a collider, such as a joint, to that collider. */
export interface Attachment extends Chained<Attachment> {
  readonly record: TableRecord;
  collider: ColliderRecord;
}

export interface ColliderRecord extends TableRecord {
  readonly kind: TableKind<this>;
  object: Collider;
  readonly id: number;
  /** Its chains are in no order after a restore, so sort them `byCreation` where order matters. */
  firstShape: ShapeRecord | undefined;
  firstAttachment: Attachment | undefined;
  /** What `Collider.shapes` gave, until they change. */
  shapeList: readonly Shape[] | undefined;
  character: CharacterRecord | undefined;
  /** Of every type. */
  subscriptions: Subscriptions | undefined;
}

export interface ShapeRecord extends TableRecord, Chained<ShapeRecord> {
  readonly kind: TableKind<this>;
  object: Shape;
  readonly id: number;
  readonly collider: ColliderRecord;
  /** As last seen in the core, for when it is destroyed. */
  type: ShapeType;
}

export interface JointRecord extends TableRecord {
  readonly kind: TableKind<this>;
  object: Joint;
  readonly type: JointType;
  /** `a`, and then `b` unless that is the world. */
  sides: readonly Attachment[];
  /** As last seen in the core, for when it is destroyed. */
  broken: boolean;
}

export interface CharacterRecord extends TableRecord {
  readonly kind: TableKind<this>;
  object: Character;
  readonly collider: ColliderRecord;
}

export interface VehicleRecord extends TableRecord {
  object: Vehicle;
  chassis: Attachment;
}

/** Stands in a new record for a member that needs the record to be made, and is set straight afterwards. */
export const PENDING = undefined as never;

/** Opens a public call that only reads. */
export function beginRead(record: CoreRecord, call: string): Exchange {
  begin(call);
  if (record.index < 0) throw failure(`this ${record.kind.noun} is destroyed`);
  return record.exchange;
}

/** Opens a public call that changes the scene. */
export function beginWrite(record: CoreRecord, call: string): Exchange {
  const exchange = beginRead(record, call);
  if (record.scene?.filtering) throw failure("a filter must not change the scene");
  return exchange;
}

/** Calls a function of the core that takes a scene and one of its objects, and then these. */
export function callOn(record: InSceneRecord, call: Call, a = 0, b = 0, c = 0, d = 0): number {
  const run: (...values: [number, number, number, number, number, number]) => number =
    record.exchange.core[call];
  return run(record.scene.index, record.index, a, b, c, d);
}

/** The public object of the living shape that the core knows by `index`. */
export function shapeAt(scene: SceneRecord, index: number): Shape {
  return scene.shapes.shells[index] as Shape;
}

/** Where a part is in the heap. */
export function locate(scene: SceneRecord, part: Part, index: number): number {
  return scene.exchange.core[Call.locate](scene.index, part, index) >> 2;
}

/** Fills `AtObject` and returns 1 if the core has an object at `index`. Else 0, or -1 if it has none further on. */
export function describeObject(scene: SceneRecord, kind: ObjectKind, index: number): number {
  return scene.exchange.core[Call.describeObject](scene.index, kind, index);
}

/** Where the items of one of the core's arrays are in the heap now. */
export function locateItems(scene: SceneRecord, part: Part): number {
  return scene.exchange.heap.i32[scene.places[part]] >> 2;
}

/** How many events the core has recorded since the last step: exits, which the next one delivers first. */
export function waitingEventCount({ exchange, places }: SceneRecord): number {
  const { i32 } = exchange.heap;
  return i32[places[Part.Events] + 1] - i32[places[Part.EventCount]];
}
