// Scenes' settings, and how scenes are made and removed.
import { checkMemory } from "../bridge/checks.js";
import type { Exchange } from "../bridge/exchange.js";
import { checkDesc, knownKeys } from "../bridge/keys.js";
import { At, Call, InScene, Limit, Part } from "../bridge/layout.js";
import {
  Listening,
  locate,
  PENDING,
  type SceneRecord,
  type Shells,
  type Timeline,
} from "../bridge/records.js";
import { FLAG, fields, integer, MAXIMUM, putFields } from "../bridge/settings.js";
import { Table } from "../bridge/table.js";
import type { Vec3 } from "../types/math.js";
import type { SceneOptions } from "../types/scene.js";
import { Collider } from "./collider.js";
import { Events } from "./events.js";
import { createListeners } from "./listeners.js";
import { createShapeShell } from "./shapes/classes.js";

export const SCENE_FIELDS = fields({
  substeps: [InScene.substeps, integer(1, Limit.substeps)],
  bounceThreshold: [InScene.bounceThreshold, MAXIMUM],
  sleep: [InScene.sleep, FLAG],
  triggersMeetTriggers: [InScene.triggersMeetTriggers, FLAG],
});

const KEYS = knownKeys("a scene", ["gravity", ...Object.keys(SCENE_FIELDS)], {
  iterations: "substeps",
  timestep: "the dt of update",
});

/** In m/s², on each axis. */
const MAX_GRAVITY = 1e6;

const SHELLS: Shells = {
  collider: (record, userData) => new Collider(record, userData),
  shape: createShapeShell,
};

const SCENE: SceneRecord["kind"] = {
  noun: "scene",
  at: At.scene,
  words: InScene.words,
  settings: (scene) => locate(scene, Part.SceneSettings, 0),
  configure: Call.configureScene,
  remove(scene) {
    const { core } = scene.exchange;
    for (const snapshot of scene.snapshots) snapshot.kind.remove(snapshot);
    for (const table of scene.tables) table.clear();
    scene.siblings.delete(scene);
    core[Call.destroyScene](scene.index);
    scene.index = -1;
  },
};

export function createTimeline(): Timeline {
  return {
    lastStepSerial: 0,
    unsteppedTime: 0,
    settledRevision: 0,
    inheritedBits: 0,
    departed: undefined,
    droppedEnters: undefined,
  };
}

export function putGravity(exchange: Exchange, gravity: Vec3): void {
  exchange.putVector(At.scene + InScene.gravity, "gravity", gravity, MAX_GRAVITY);
}

export function createScene(
  exchange: Exchange,
  siblings: Set<SceneRecord>,
  options: SceneOptions = {},
): SceneRecord {
  checkDesc(KEYS, "options", options);
  exchange.resetSettings();
  if (options.gravity !== undefined) putGravity(exchange, options.gravity);
  putFields(exchange, At.scene, SCENE_FIELDS, options);
  return adoptScene(exchange, siblings, checkMemory(exchange.core[Call.createScene]() || -1));
}

/** Gives a record, with empty tables, to a scene that the core has made. */
export function adoptScene(exchange: Exchange, siblings: Set<SceneRecord>, address: number): SceneRecord {
  const scene: SceneRecord = {
    kind: SCENE,
    exchange,
    scene: PENDING,
    index: address,
    shells: SHELLS,
    siblings,
    places: [],
    colliders: new Table(),
    shapes: new Table(),
    joints: new Table(),
    characters: new Table(),
    vehicles: new Table(),
    tables: PENDING,
    hasMovedJoints: false,
    snapshots: new Set(),
    gameStates: new Set(),
    gameStateList: undefined,
    listeners: createListeners(),
    timeline: createTimeline(),
    events: PENDING,
    listening: Listening.None,
    filtering: 0,
  };
  scene.scene = scene;
  scene.tables = [scene.colliders, scene.shapes, scene.joints, scene.characters, scene.vehicles];
  scene.events = new Events(scene);
  for (let part = 0; part <= Part.EventCount; part++) scene.places.push(locate(scene, part, 0));
  siblings.add(scene);
  return scene;
}
