// Snapshots. The core copies its own state; this adds which objects lived, the timeline, and the game's numbers.

import { checkMemory, checkTypedArray, failure } from "../bridge/checks.js";
import { checkDesc, knownKeys } from "../bridge/keys.js";
import { Call } from "../bridge/layout.js";
import {
  type BaseRecord,
  beginRead,
  callOn,
  type GameState,
  Listening,
  type RecordKind,
  type SceneRecord,
  type Timeline,
} from "../bridge/records.js";
import { checkRecord, recordOf, Shell } from "../bridge/shell.js";
import type { TableCopy, TableEntry } from "../bridge/table.js";
import type * as api from "../types/snapshot.js";
import { checkCollider } from "./bodies.js";
import { followBodies } from "./joints/sides.js";
import { createTimeline } from "./scene-records.js";

/** Its `index` is the address of the core's snapshot. */
interface SnapshotRecord extends BaseRecord {
  readonly scene: SceneRecord;
  index: number;
  coreBytes: number;
  /** One for each of `SceneRecord.tables`. */
  readonly tables: TableCopy<TableEntry>[];
  readonly timeline: Timeline;
  /** Those of `addState` at the time, and their numbers, end to end. */
  gameStates: readonly GameState[];
  numbers: Float64Array;
}

const SNAPSHOT: RecordKind<SnapshotRecord> = {
  noun: "snapshot",
  remove(snapshot) {
    snapshot.exchange.core[Call.destroySnapshot](snapshot.index);
    snapshot.index = -1;
    snapshot.tables.length = 0;
    snapshot.scene.snapshots.delete(snapshot);
  },
};

const STATE_KEYS = knownKeys("a game's state", ["owner"], { collider: "owner" });
const NO_NUMBERS = new Float64Array(0);

class Snapshot extends Shell<SnapshotRecord> implements api.Snapshot {
  readonly #record: SnapshotRecord = recordOf(this);

  get byteLength(): number {
    const snapshot = this.#record;
    beginRead(snapshot, "byteLength");
    return snapshot.coreBytes + snapshot.numbers.byteLength;
  }
}

/** Member by member, since `Object.assign` would box the time. */
function copyTimeline(from: Timeline, to: Timeline): void {
  to.lastStepSerial = from.lastStepSerial;
  to.unsteppedTime = from.unsteppedTime;
  to.settledRevision = from.settledRevision;
  to.inheritedBits = from.inheritedBits;
  to.departed = from.departed;
  to.droppedEnters = from.droppedEnters;
}

export function takeSnapshot(scene: SceneRecord, into: api.Snapshot | undefined): api.Snapshot {
  if (scene.listening === Listening.ToEvents) {
    throw failure(
      "of a scene's listeners, only those for beforeStep and afterStep may take a snapshot of it",
    );
  }
  if (into === undefined || into === null) return createSnapshot(scene);
  fill(checkRecord("into", into, SNAPSHOT, scene));
  return into;
}

function createSnapshot(scene: SceneRecord): Snapshot {
  const snapshot: SnapshotRecord = {
    kind: SNAPSHOT,
    exchange: scene.exchange,
    scene,
    index: checkMemory(scene.exchange.core[Call.createSnapshot]() || -1),
    coreBytes: 0,
    tables: scene.tables.map(() => ({ items: [], version: -1 })),
    timeline: createTimeline(),
    gameStates: [],
    numbers: NO_NUMBERS,
  };
  scene.snapshots.add(snapshot);
  try {
    fill(snapshot);
  } catch (error) {
    SNAPSHOT.remove(snapshot);
    throw error;
  }
  return new Snapshot(snapshot);
}

function fill(snapshot: SnapshotRecord): void {
  const { scene } = snapshot;
  const { tables } = scene;
  snapshot.coreBytes = checkMemory(callOn(snapshot, Call.takeSnapshot));
  for (let index = 0; index < tables.length; index++) tables[index].copyTo(snapshot.tables[index]);
  copyTimeline(scene.timeline, snapshot.timeline);

  if (!scene.gameStateList || scene.gameStateList.some(isOrphan)) {
    forgetOrphans(scene);
    scene.gameStateList = Array.from(scene.gameStates);
  }
  const states = scene.gameStateList;
  let count = 0;
  for (let index = 0; index < states.length; index++) count += states[index].length;
  if (snapshot.numbers.length < count) snapshot.numbers = new Float64Array(count);
  snapshot.gameStates = states;
  for (let index = 0, at = 0; index < states.length; index++) {
    const { values, length } = states[index];
    for (let item = 0; item < length; item++) snapshot.numbers[at++] = values[item];
  }
}

export function restoreSnapshot(scene: SceneRecord, given: api.Snapshot): void {
  const snapshot = checkRecord("snapshot", given, SNAPSHOT, scene);
  if (scene.listening !== Listening.None) throw failure("a listener must not restore its own scene");
  checkMemory(callOn(snapshot, Call.restoreSnapshot));
  const { tables, timeline, listeners } = scene;
  const { version } = scene.colliders;
  for (let index = 0; index < tables.length; index++) tables[index].restore(snapshot.tables[index]);
  if (scene.hasMovedJoints && scene.colliders.version !== version) followBodies(scene);
  copyTimeline(snapshot.timeline, timeline);
  // Listeners that were added since are new again.
  if (timeline.settledRevision !== listeners.revision) listeners.changed = undefined;

  const { gameStates, numbers } = snapshot;
  for (let index = 0, at = 0; index < gameStates.length; index++) {
    const state = gameStates[index];
    if (!state.stopped) {
      if (!scene.gameStates.has(state)) register(scene, state);
      for (let item = 0; item < state.length; item++) state.values[item] = numbers[at + item];
    }
    at += state.length;
  }
}

function isOrphan({ owner }: GameState): boolean {
  return owner !== undefined && owner.index < 0;
}

function forgetOrphans(scene: SceneRecord): void {
  for (const state of scene.gameStates) if (isOrphan(state)) scene.gameStates.delete(state);
}

function register(scene: SceneRecord, state: GameState): void {
  scene.gameStates.add(state);
  scene.gameStateList = undefined;
}

export function addState(
  scene: SceneRecord,
  values: Float64Array,
  options: api.StateOptions = {},
): () => void {
  const { length } = checkTypedArray("values", values, "Float64Array", 0);
  const { owner } = checkDesc(STATE_KEYS, "options", options);
  const state = {
    values,
    length,
    owner: owner === undefined ? owner : checkCollider("owner", owner, scene),
    stopped: false,
  };
  // In a scene that takes no snapshots they would pile up.
  if (scene.gameStates.size > 2 * scene.colliders.count) forgetOrphans(scene);
  register(scene, state);
  return () => {
    state.stopped = true;
    scene.gameStates.delete(state);
    scene.gameStateList = undefined;
  };
}
