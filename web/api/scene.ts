import { CharacterHandle } from "./character.js";
import {
  begin,
  checkFlag,
  checkInteger,
  checkLayer,
  checkMemory,
  checkNumber,
  checkOptions,
  failure,
} from "./checks.js";
import { addCollider, type ColliderHandle } from "./collider.js";
import { Events, type Listener } from "./events.js";
import type { Exchange } from "./exchange.js";
import { defineFields, type Fields, FLAG, Handle, integer, putFields } from "./handle.js";
import { addJoint, type JointHandle } from "./joint.js";
import { At, InScene, InStats, Limit, Part } from "./layout.js";
import { overlap, raycast, raycastAll, raycastBatch, shapeCast } from "./queries.js";
import { debugLines, forEachMoved, MATRIX_FLOATS, POSE_FLOATS, readPoses } from "./rendering.js";
import type { ShapeHandle } from "./shape.js";
import type { Character, CharacterDesc } from "./types/character.js";
import type { Collider, ColliderDesc } from "./types/collider.js";
import type { ListenerOptions } from "./types/events.js";
import type {
  HingeJoint,
  HingeJointDesc,
  Joint,
  JointDesc,
  SpringJoint,
  SpringJointDesc,
} from "./types/joint.js";
import type { Pose, Vec3 } from "./types/math.js";
import type { CastOptions, Hit, QueryOptions, RayBatchResults } from "./types/query.js";
import type { AdvanceOptions, DebugLines, Scene, SceneOptions, SceneStats } from "./types/scene.js";
import type { ConvexGeometry, Shape } from "./types/shape.js";

const FIELDS: Fields = [
  ["substeps", InScene.substeps, integer(1, Limit.substeps)],
  ["sleep", InScene.sleep, FLAG],
  ["triggersMeetTriggers", InScene.triggersMeetTriggers, FLAG],
];

/** In m/s², on each axis. */
const MAX_GRAVITY = 1e6;
const DEFAULT_STEP = 1 / 60;
const DEFAULT_MAX_STEPS = 4;
/** A frame that falls short of a step by less than this share of it, as rounding makes it, still runs the step. */
const STEP_TOLERANCE = 1e-6;

export class SceneHandle extends Handle implements Scene {
  /** The address of the core's scene. */
  override index: number;
  override readonly scene: SceneHandle = this;
  override readonly io: Exchange;
  /** How many of its filters are running. */
  filtering = 0;
  stepCount = 0;
  colliderCount = 0;
  jointCount = 0;
  /** By the core's index. Body 0 is the world. */
  readonly colliders: (ColliderHandle | undefined)[] = [undefined];
  readonly shapes: (ShapeHandle | undefined)[] = [];
  readonly joints: (JointHandle | undefined)[] = [];
  readonly shapesById = new Map<number, ShapeHandle>();
  /** Where in the heap each `Part` is that never moves. */
  readonly places: number[] = [];
  private readonly events = new Events(this);
  private readonly siblings: Set<SceneHandle>;
  /** The time that `advance` has been given and has not stepped, in s. */
  private owed = 0;
  private readonly lastStats = {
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

  declare substeps: number;
  declare sleep: boolean;
  declare triggersMeetTriggers: boolean;

  static {
    defineFields(SceneHandle.prototype, At.scene, FIELDS);
  }

  /** It is among `siblings` for as long as it lives. */
  constructor(io: Exchange, siblings: Set<SceneHandle>, given: SceneOptions | undefined) {
    super();
    const options = checkOptions(given);
    io.core.resetSettings();
    if (options.gravity !== undefined)
      io.putVector(At.scene + InScene.gravity, "gravity", options.gravity, MAX_GRAVITY);
    putFields(io, At.scene, FIELDS, options);
    this.index = checkMemory(io.core.createScene() || -1);
    this.io = io;
    this.siblings = siblings.add(this);
    for (let part = 0; part <= Part.EventCount; part++) this.places.push(this.locate(part, 0));
  }

  get stats(): SceneStats {
    const { heap } = this.look("stats");
    const at = this.locate(Part.Stats, 0);
    const stats = this.lastStats;
    stats.colliders = heap.i32[at + InStats.colliders];
    stats.awake = heap.i32[at + InStats.awake];
    stats.contacts = heap.i32[at + InStats.contacts];
    stats.joints = this.jointCount;
    stats.stepMs = heap.f32[at + InStats.total];
    stats.broadPhaseMs = heap.f32[at + InStats.broadPhase];
    stats.narrowPhaseMs = heap.f32[at + InStats.narrowPhase];
    stats.solverMs = heap.f32[at + InStats.solver];
    stats.finishMs = heap.f32[at + InStats.finish];
    return stats;
  }

  getGravity(out?: Vec3): Vec3 {
    return this.look("getGravity").setting(this.settings() + InScene.gravity, out);
  }

  setGravity(gravity: Vec3): void {
    this.edit("setGravity").putVector(At.scene + InScene.gravity, "gravity", gravity, MAX_GRAVITY);
    this.commit();
  }

  getLayerCollision(layerA: number, layerB: number): boolean {
    const mask = this.look("getLayerCollision").core.getLayerMask(this.index, checkLayer("layerA", layerA));
    return (mask & (1 << checkLayer("layerB", layerB))) !== 0;
  }

  setLayerCollision(layerA: number, layerB: number, collide: boolean): void {
    const { core } = this.change("setLayerCollision");
    core.setLayerCollision(
      this.index,
      checkLayer("layerA", layerA),
      checkLayer("layerB", layerB),
      checkFlag("collide", collide),
    );
  }

  addCollider(desc: ColliderDesc): Collider {
    this.change("addCollider");
    return addCollider(this, desc);
  }

  addJoint(desc: HingeJointDesc): HingeJoint;
  addJoint(desc: SpringJointDesc): SpringJoint;
  addJoint(desc: JointDesc): Joint;
  addJoint(desc: JointDesc): Joint {
    this.change("addJoint");
    return addJoint(this, desc);
  }

  addCharacter(desc: CharacterDesc): Character {
    this.change("addCharacter");
    return new CharacterHandle(this, desc);
  }

  update(dt: number): void {
    const io = this.openStep("update");
    if (checkNumber("dt", dt, 0, Limit.step) === 0) return;
    io.heap.f32[io.base + At.number] = dt;
    this.step("update");
  }

  advance(elapsed: number, options?: AdvanceOptions): number {
    const io = this.openStep("advance");
    const { step = DEFAULT_STEP, maxSteps = DEFAULT_MAX_STEPS } = checkOptions(options);
    checkNumber("elapsed", elapsed, 0, Limit.magnitude);
    checkNumber("step", step, Limit.minStep, Limit.step);
    checkInteger("maxSteps", maxSteps, 1, 1e6);
    const due = (this.owed + elapsed) / step;
    const whole = Math.floor(due + STEP_TOLERANCE);
    const alpha = Math.max(0, due - whole);
    this.owed = alpha * step;
    for (let left = Math.min(whole, maxSteps); left > 0 && this.index >= 0; left--) {
      // If this step throws, those after it stay owed.
      this.owed = (alpha + (left - 1)) * step;
      io.heap.f32[io.base + At.number] = step;
      this.step("advance");
    }
    return alpha;
  }

  shiftOrigin(offset: Vec3): void {
    const io = this.change("shiftOrigin");
    io.putPoint(At.point, "offset", offset);
    io.core.shiftOrigin(this.index);
    for (const collider of this.colliders)
      if (collider?.character) io.core.shiftCharacter(collider.character.index);
  }

  on(type: string, listener: Listener, options?: ListenerOptions): () => void {
    this.look("on");
    return this.events.subscribe(type, listener, options);
  }

  raycast(origin: Vec3, direction: Vec3, options?: CastOptions, out?: Hit): Hit | null {
    return raycast(this, origin, direction, options, out);
  }

  raycastAll(origin: Vec3, direction: Vec3, options?: CastOptions): Hit[] {
    return raycastAll(this, origin, direction, options);
  }

  shapeCast(
    shape: ConvexGeometry,
    pose: Pose,
    direction: Vec3,
    options?: CastOptions,
    out?: Hit,
  ): Hit | null {
    return shapeCast(this, shape, pose, direction, options, out);
  }

  overlap(shape: ConvexGeometry, pose: Pose, options?: QueryOptions, out?: Shape[]): Shape[] {
    return overlap(this, shape, pose, options, out);
  }

  raycastBatch(rays: Float32Array, out: RayBatchResults, options?: Omit<QueryOptions, "filter">): void {
    raycastBatch(this, rays, out, options);
  }

  getShape(id: number): Shape | undefined {
    this.look("getShape");
    checkInteger("id", id, 0, 2 ** 32 - 1);
    const shape = this.shapesById.get(id);
    return shape?.destroyed ? undefined : shape;
  }

  readPoses(colliders: readonly Collider[], out: Float32Array, alpha = 1): void {
    this.look("readPoses");
    readPoses(this, colliders, out, alpha, POSE_FLOATS);
  }

  readMatrices(colliders: readonly Collider[], out: Float32Array, alpha = 1): void {
    this.look("readMatrices");
    readPoses(this, colliders, out, alpha, MATRIX_FLOATS);
  }

  forEachMoved(visit: (collider: Collider) => void): void {
    this.look("forEachMoved");
    forEachMoved(this, visit);
  }

  stateHash(): string {
    const io = this.look("stateHash");
    io.core.hashState(this.index);
    const half = (word: number): string =>
      io.heap.u32[io.base + At.hash + word].toString(16).padStart(8, "0");
    return half(0) + half(1);
  }

  debugLines(): DebugLines {
    this.look("debugLines");
    return debugLines(this);
  }

  get noun(): string {
    return "scene";
  }

  settings(): number {
    return this.locate(Part.SceneSettings, 0);
  }

  edit(call: string): Exchange {
    return this.copySettings(this.change(call), At.scene, InScene.words);
  }

  commit(): void {
    this.io.core.configureScene(this.index);
  }

  remove(): void {
    for (const collider of this.colliders) collider?.character?.release();
    for (const handles of [this.colliders, this.shapes, this.joints]) {
      for (const handle of handles) if (handle) handle.index = -1;
      handles.length = 0;
    }
    this.shapesById.clear();
    this.siblings.delete(this);
    this.io.core.destroyScene(this.index);
    this.index = -1;
  }

  /** Where a part is in the heap. */
  locate(part: Part, index: number): number {
    return this.io.core.locate(this.index, part, index) >> 2;
  }

  /** Where the items of one of the core's arrays are in the heap now. */
  items(part: Part): number {
    return this.io.heap.i32[this.places[part]] >> 2;
  }

  /** The core has removed it. */
  forgetShape(shape: ShapeHandle): void {
    this.shapes[shape.index] = undefined;
    shape.index = -1;
    if (!this.events.awaitsExits(shape.id)) this.shapesById.delete(shape.id);
  }

  private openStep(call: string): Exchange {
    const io = this.change(call);
    if (this.events.delivering) throw failure("a listener must not step its own scene");
    return io;
  }

  /** One step, of the length in the exchange, and then its events. */
  private step(call: string): void {
    this.stepCount++;
    const result = this.io.core.step(this.index);
    this.events.deliver();
    begin(call);
    checkMemory(result);
  }
}
