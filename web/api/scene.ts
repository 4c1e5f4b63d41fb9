import { checkFlag, checkInteger, checkLayer, checkMemory, failure } from "../bridge/checks.js";
import { At, Call, InScene, InStats, Part } from "../bridge/layout.js";
import { beginRead, beginWrite, locate, type SceneRecord } from "../bridge/records.js";
import { beginEdit, commit, defineFields, locateSettings } from "../bridge/settings.js";
import { recordOf, Shell } from "../bridge/shell.js";
import type { Character, CharacterDesc } from "../types/character.js";
import type { Collider, Shape } from "../types/collider.js";
import type { ColliderDesc } from "../types/collider-desc.js";
import type { ListenerOptions } from "../types/events.js";
import type { ConvexGeometry } from "../types/geometry.js";
import type { Hit } from "../types/hit.js";
import type {
  BallJoint,
  BallJointDesc,
  GenericJoint,
  GenericJointDesc,
  GrabJoint,
  GrabJointDesc,
  HingeJoint,
  HingeJointDesc,
  Joint,
  JointDesc,
  SliderJoint,
  SliderJointDesc,
  SpringJoint,
  SpringJointDesc,
} from "../types/joint.js";
import type { Filled, Pose, Vec3 } from "../types/math.js";
import type { CastOptions, QueryOptions, RayBatchResults } from "../types/query.js";
import type * as api from "../types/scene.js";
import type { SaveOptions, Snapshot, StateOptions } from "../types/snapshot.js";
import type { Vehicle, VehicleDesc } from "../types/vehicle.js";
import { explode } from "./blast.js";
import { addCollider, checkCollider } from "./bodies.js";
import { addCharacter } from "./character.js";
import { addJoint } from "./joints/kinds.js";
import { subscribe } from "./listeners.js";
import { overlap, raycast, raycastAll, raycastBatch, shapeCast } from "./queries.js";
import { debugLines, Floats, forEachMoved, readPoses } from "./rendering.js";
import { saveScene } from "./saves.js";
import { putGravity, SCENE_FIELDS } from "./scene-records.js";
import { addState, restoreSnapshot, takeSnapshot } from "./snapshots.js";
import { advance, update } from "./stepping.js";
import { addVehicle } from "./vehicles/vehicle.js";

export class Scene extends Shell<SceneRecord> implements api.Scene {
  readonly #record: SceneRecord = recordOf(this);
  declare substeps: number;
  declare bounceThreshold: number;
  declare sleep: boolean;
  declare triggersMeetTriggers: boolean;
  readonly #stats = {
    colliders: 0,
    awake: 0,
    contacts: 0,
    joints: 0,
    stepMs: 0,
    broadPhaseMs: 0,
    narrowPhaseMs: 0,
    solverMs: 0,
    finishMs: 0,
  };

  get stats(): api.SceneStats {
    const scene = this.#record;
    const { heap } = beginRead(scene, "stats");
    const at = locate(scene, Part.Stats, 0);
    const stats = this.#stats;
    stats.colliders = heap.i32[at + InStats.colliders];
    stats.awake = heap.i32[at + InStats.awake];
    stats.contacts = heap.i32[at + InStats.contacts];
    stats.joints = scene.joints.count;
    stats.stepMs = heap.f32[at + InStats.total];
    stats.broadPhaseMs = heap.f32[at + InStats.broadPhase];
    stats.narrowPhaseMs = heap.f32[at + InStats.narrowPhase];
    stats.solverMs = heap.f32[at + InStats.solver];
    stats.finishMs = heap.f32[at + InStats.finish];
    return stats;
  }

  get colliders(): readonly Collider[] {
    beginRead(this.#record, "colliders");
    return this.#record.colliders.objects();
  }

  get joints(): readonly Joint[] {
    beginRead(this.#record, "joints");
    return this.#record.joints.objects();
  }

  get characters(): readonly Character[] {
    beginRead(this.#record, "characters");
    return this.#record.characters.objects();
  }

  get vehicles(): readonly Vehicle[] {
    beginRead(this.#record, "vehicles");
    return this.#record.vehicles.objects();
  }

  getGravity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    return beginRead(this.#record, "getGravity").setting(locateSettings(this.#record) + InScene.gravity, out);
  }

  setGravity(gravity: Vec3): void {
    putGravity(beginEdit(this.#record, "setGravity"), gravity);
    commit(this.#record);
  }

  getLayerCollision(layerA: number, layerB: number): boolean {
    const { core } = beginRead(this.#record, "getLayerCollision");
    const mask = core[Call.getLayerMask](this.#record.index, checkLayer("layerA", layerA));
    return (mask & (1 << checkLayer("layerB", layerB))) !== 0;
  }

  setLayerCollision(layerA: number, layerB: number, collide: boolean): void {
    const { core } = beginWrite(this.#record, "setLayerCollision");
    core[Call.setLayerCollision](
      this.#record.index,
      checkLayer("layerA", layerA),
      checkLayer("layerB", layerB),
      checkFlag("collide", collide),
    );
  }

  getPairCollision(a: Collider, b: Collider): boolean {
    const scene = this.#record;
    const { core } = beginRead(scene, "getPairCollision");
    const bodyA = checkCollider("a", a, scene).index;
    return core[Call.getPairCollision](scene.index, bodyA, checkCollider("b", b, scene).index) !== 0;
  }

  setPairCollision(a: Collider, b: Collider, collide: boolean): void {
    const scene = this.#record;
    const { core } = beginWrite(scene, "setPairCollision");
    const bodyA = checkCollider("a", a, scene).index;
    const bodyB = checkCollider("b", b, scene).index;
    if (a === b) throw failure("b is the same collider as a: it never collides with itself", RangeError);
    checkMemory(core[Call.setPairCollision](scene.index, bodyA, bodyB, checkFlag("collide", collide)));
  }

  addCollider(desc: ColliderDesc): Collider {
    beginWrite(this.#record, "addCollider");
    return addCollider(this.#record, desc).object;
  }

  addJoint(desc: HingeJointDesc): HingeJoint;
  addJoint(desc: SpringJointDesc): SpringJoint;
  addJoint(desc: BallJointDesc): BallJoint;
  addJoint(desc: SliderJointDesc): SliderJoint;
  addJoint(desc: GenericJointDesc): GenericJoint;
  addJoint(desc: GrabJointDesc): GrabJoint;
  addJoint(desc: JointDesc): Joint;
  addJoint(desc: JointDesc): Joint {
    beginWrite(this.#record, "addJoint");
    return addJoint(this.#record, desc).object;
  }

  addCharacter(desc: CharacterDesc): Character {
    beginWrite(this.#record, "addCharacter");
    return addCharacter(this.#record, desc).object;
  }

  addVehicle(desc: VehicleDesc): Vehicle {
    beginWrite(this.#record, "addVehicle");
    return addVehicle(this.#record, desc).object;
  }

  update(dt: number): void {
    update(this.#record, dt);
  }

  advance(elapsed: number, options?: api.AdvanceOptions): number {
    return advance(this.#record, elapsed, options);
  }

  shiftOrigin(offset: Vec3): void {
    const scene = this.#record;
    const exchange = beginWrite(scene, "shiftOrigin");
    exchange.putPoint(At.point, "offset", offset);
    exchange.core[Call.shiftOrigin](scene.index);
  }

  on(type: string, listener: (...values: never[]) => void, options?: ListenerOptions): () => void {
    beginRead(this.#record, "on");
    return subscribe(this.#record, undefined, type, listener, options);
  }

  raycast(origin: Vec3, direction: Vec3, options?: CastOptions, out?: Hit): Hit | null {
    return raycast(this.#record, origin, direction, options, out);
  }

  raycastAll(origin: Vec3, direction: Vec3, options?: CastOptions): Hit[] {
    return raycastAll(this.#record, origin, direction, options);
  }

  shapeCast(
    shape: ConvexGeometry,
    pose: Pose,
    direction: Vec3,
    options?: CastOptions,
    out?: Hit,
  ): Hit | null {
    return shapeCast(this.#record, shape, pose, direction, options, out);
  }

  overlap(shape: ConvexGeometry, pose: Pose, options?: QueryOptions, out?: Shape[]): Shape[] {
    return overlap(this.#record, shape, pose, options, out);
  }

  raycastBatch(rays: Float32Array, out: RayBatchResults, options?: Omit<QueryOptions, "filter">): void {
    raycastBatch(this.#record, rays, out, options);
  }

  explode(center: Vec3, radius: number, impulse: number, options?: api.ExplodeOptions): void {
    explode(this.#record, center, radius, impulse, options);
  }

  getShape(id: number): Shape | undefined {
    beginRead(this.#record, "getShape");
    checkInteger("id", id, 0, 2 ** 32 - 1);
    return this.#record.shapes.find(id)?.object;
  }

  getCollider(id: number): Collider | undefined {
    beginRead(this.#record, "getCollider");
    checkInteger("id", id, 0, 2 ** 32 - 1);
    return this.#record.colliders.find(id)?.object;
  }

  snapshot(into?: Snapshot): Snapshot {
    beginRead(this.#record, "snapshot");
    return takeSnapshot(this.#record, into);
  }

  restore(snapshot: Snapshot): void {
    beginWrite(this.#record, "restore");
    restoreSnapshot(this.#record, snapshot);
  }

  addState(values: Float64Array, options?: StateOptions): () => void {
    beginRead(this.#record, "addState");
    return addState(this.#record, values, options);
  }

  save(options?: SaveOptions): Uint8Array {
    beginRead(this.#record, "save");
    return saveScene(this.#record, options);
  }

  readPoses(colliders: readonly Collider[], out: Float32Array, alpha = 1): void {
    beginRead(this.#record, "readPoses");
    readPoses(this.#record, colliders, out, alpha, Floats.Pose);
  }

  readMatrices(colliders: readonly Collider[], out: Float32Array, alpha = 1): void {
    beginRead(this.#record, "readMatrices");
    readPoses(this.#record, colliders, out, alpha, Floats.Matrix);
  }

  forEachMoved(visit: (collider: Collider) => void): void {
    beginRead(this.#record, "forEachMoved");
    forEachMoved(this.#record, visit);
  }

  stateHash(): string {
    const exchange = beginRead(this.#record, "stateHash");
    exchange.core[Call.hashState](this.#record.index);
    const half = (word: number): string =>
      exchange.heap.u32[exchange.base + At.hash + word].toString(16).padStart(8, "0");
    return half(0) + half(1);
  }

  debugLines(): api.DebugLines {
    beginRead(this.#record, "debugLines");
    return debugLines(this.#record);
  }
}

defineFields(Scene, SCENE_FIELDS);
