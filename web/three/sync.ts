// Moves objects to where their colliders are.
import { type InstancedMesh, Matrix4, type Object3D, Quaternion, Sphere, Vector3 } from "three";
import type { Collider, Scene, Shape, Vehicle, Wheel } from "../index.js";
import { isSheared, UNIT_SCALE } from "./matrices.js";

const POSE_FLOATS = 7;
const IDENTITY = new Matrix4();
/** Of an entry of a matrix, where two count as equal. */
const ROUNDING = 1e-6;

const position = new Vector3();
const rotation = new Quaternion();
const local = new Matrix4();
const reach = new Sphere();
const hub = new Matrix4();
const hubPose = { position: new Vector3(), rotation: { x: 0, y: 0, z: 0, w: 1 } };

/** Ties a collider to an object, or to one instance of it. */
export class Binding {
  /** Those that were made of the object. */
  shapes: Shape[] = [];
  /** The object's world matrix is the collider's pose times this. */
  stretch = IDENTITY;
  /** Whether the stretch is just the object's own `scale`. */
  isPlain = false;
  /** What the object was last placed in. */
  frame: Frame | null = null;
  /** A wheel of the collider's, whose pose on it comes before the stretch. */
  wheel: Wheel | undefined;
  vehicle: Vehicle | undefined;

  constructor(
    readonly scene: Scene,
    readonly collider: Collider,
    readonly object: Object3D,
    /** -1 for the object as a whole. */
    readonly instance: number,
    readonly sync: boolean | undefined,
  ) {}

  setStretch(stretch: Matrix4): void {
    const { elements } = local.identity().scale(this.object.scale);
    this.stretch = stretch;
    this.isPlain = stretch.elements.every((entry, index) => Math.abs(entry - elements[index]) < ROUNDING);
    this.frame = null;
  }
}

/** The space of an object's children or instances. */
class Frame {
  readonly world = new Matrix4();
  readonly inverse = new Matrix4();
  isIdentity = true;
  hasMoved = false;
  private readAt = -1;

  constructor(readonly object: Object3D | null) {}

  /** Once in each call of `syncObjects`, however many objects it holds. */
  read(call: number): void {
    const { object, world } = this;
    if (!object || this.readAt === call) return;
    this.readAt = call;
    object.updateWorldMatrix(true, false);
    this.hasMoved = !world.equals(object.matrixWorld);
    if (!this.hasMoved) return;
    this.inverse.copy(world.copy(object.matrixWorld)).invert();
    this.isIdentity = world.equals(IDENTITY);
  }
}

/** A scene's bound colliders that are alive, with parents before their children. */
class SyncList {
  source: readonly Collider[] | null = null;
  bindings: Binding[] = [];
  colliders: Collider[] = [];
  poses = new Float32Array(0);
  lastPoses = new Float32Array(0);
  calls = 0;
  private readonly frames = new WeakMap<Object3D, Frame>();
  private readonly worldFrame = new Frame(null);

  /** Going by the scene's own list also finds the colliders that a restore has brought back. */
  rebuild(source: readonly Collider[]): void {
    this.source = source;
    this.bindings = source
      .flatMap((collider) => [bindings.get(collider) ?? [], ...(attached.get(collider) ?? [])].flat())
      .filter(({ sync }) => sync !== false)
      .map((binding) => ({ binding, depth: depthOf(binding) }))
      .sort((first, second) => first.depth - second.depth)
      .map(({ binding }) => binding);
    this.colliders = this.bindings.map(({ collider }) => collider);
    this.poses = new Float32Array(POSE_FLOATS * this.colliders.length);
    this.lastPoses = new Float32Array(this.poses.length).fill(Number.NaN);
  }

  frameOf(object: Object3D | null): Frame {
    if (!object) return this.worldFrame;
    const frame = this.frames.get(object) ?? new Frame(object);
    this.frames.set(object, frame);
    return frame;
  }

  /** Whether a collider's pose differs from that of the last call, which it then replaces. */
  takePose(at: number): boolean {
    const { poses, lastPoses } = this;
    let hasMoved = false;
    for (let index = at; index < at + POSE_FLOATS; index++) {
      hasMoved ||= poses[index] !== lastPoses[index];
      lastPoses[index] = poses[index];
    }
    return hasMoved;
  }
}

/** The object that each collider was made of. */
const bindings = new WeakMap<Collider, Binding>();
/** The objects that only follow it. */
const attached = new WeakMap<Collider, Set<Binding>>();
const lists = new WeakMap<Scene, SyncList>();

/** Makes the next `syncObjects` list a scene's bindings anew. */
function relist(scene: Scene): void {
  const list = lists.get(scene);
  if (list) list.source = null;
  else lists.set(scene, new SyncList());
}

export function bind(binding: Binding): void {
  bindings.set(binding.collider, binding);
  relist(binding.scene);
}

/** @returns the function that undoes it, and tells whether that was still to do. */
export function attach(binding: Binding): () => boolean {
  const followers = attached.get(binding.collider) ?? new Set();
  attached.set(binding.collider, followers.add(binding));
  relist(binding.scene);
  return () => {
    relist(binding.scene);
    return followers.delete(binding);
  };
}

export const bindingOf = (collider: Collider): Binding | undefined => bindings.get(collider);

function depthOf({ object, instance }: Binding): number {
  let depth = instance < 0 ? 0 : 1;
  for (let { parent } = object; parent; parent = parent.parent) depth++;
  return depth;
}

function place(
  { object, instance, stretch, isPlain, wheel }: Binding,
  frame: Frame,
  poses: Float32Array,
  at: number,
): void {
  if (instance < 0 && !wheel && isPlain && frame.isIdentity && object.matrixAutoUpdate) {
    object.position.fromArray(poses, at);
    object.quaternion.fromArray(poses, at + 3);
    return;
  }
  local.compose(position.fromArray(poses, at), rotation.fromArray(poses, at + 3), UNIT_SCALE);
  if (wheel) local.multiply(hubOf(wheel));
  local.multiply(stretch);
  if (!frame.isIdentity) local.premultiply(frame.inverse);
  if (instance >= 0) {
    placeInstance(object as InstancedMesh, instance);
    return;
  }
  object.matrix.copy(local).decompose(object.position, object.quaternion, object.scale);
  if (isSheared(local)) object.matrixAutoUpdate = false;
  object.matrixWorldNeedsUpdate = true;
}

/** A wheel's pose on its chassis. */
function hubOf(wheel: Wheel): Matrix4 {
  wheel.getLocalPose(hubPose);
  return hub.compose(hubPose.position, rotation.copy(hubPose.rotation), UNIT_SCALE);
}

function placeInstance(mesh: InstancedMesh, instance: number): void {
  mesh.setMatrixAt(instance, local);
  mesh.instanceMatrix.needsUpdate = true;
  // three.js works out the bounds of all instances once, and culls and picks by them.
  const { boundingSphere } = mesh.geometry;
  if (boundingSphere) mesh.boundingSphere?.union(reach.copy(boundingSphere).applyMatrix4(local));
}

/** V8 boxes a fraction that is passed to a function which it does not inline, so `syncObjects` is one short call. */
const blend = new Float64Array(1);

function readPoses(scene: Scene): SyncList | undefined {
  const source = scene?.colliders;
  if (!source) throw new TypeError("syncObjects: scene must be a Scene of Scree's, and not three.js's");
  const list = lists.get(scene);
  if (!list) return undefined;
  if (list.source !== source) list.rebuild(source);
  scene.readPoses(list.colliders, list.poses, blend[0]);
  return list;
}

function placeMoved(scene: Scene): void {
  const list = readPoses(scene);
  if (!list) return;
  list.calls++;
  for (let index = 0; index < list.bindings.length; index++) {
    const binding = list.bindings[index];
    const container = binding.instance < 0 ? binding.object.parent : binding.object;
    const frame = binding.frame?.object === container ? binding.frame : list.frameOf(container);
    frame.read(list.calls);
    const hasMoved = list.takePose(POSE_FLOATS * index) || frame.hasMoved || frame !== binding.frame;
    // A wheel can turn on a chassis that stands still.
    if (binding.vehicle ? binding.vehicle.destroyed : !hasMoved) continue;
    if (frame.hasMoved || frame !== binding.frame) binding.isPlain &&= frame.isIdentity;
    binding.frame = frame;
    if (binding.sync ?? binding.collider.type === "dynamic")
      place(binding, frame, list.poses, POSE_FLOATS * index);
  }
}

/**
 * Moves the objects of a scene's dynamic colliders, and those that were attached, whatever their parents. `alpha` is
 * that of `Scene.advance`. But for a wheel's, an object is touched only if its collider or its parent has moved. Under
 * a stretched parent it may set an object's `matrix` and clear `matrixAutoUpdate`.
 */
export function syncObjects(scene: Scene, alpha = 1): void {
  blend[0] = alpha;
  placeMoved(scene);
}
