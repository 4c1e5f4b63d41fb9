// What Galacean calls, on every version from 1.1 on. The engine's own declarations of these come from a
// package that it does not install.
import type { Quat, Vec3 } from "../index.js";

/** An engine vector to fill. Either method notifies its entity once, and `copyFrom` has no numbers to box. */
export interface OutVector extends Vec3 {
  set(x: number, y: number, z: number): unknown;
  copyFrom?(source: Vec3): unknown;
}

export interface OutRotation extends Quat {
  set(x: number, y: number, z: number, w: number): unknown;
  copyFrom?(source: Quat): unknown;
}

export interface IPhysicsMaterial {
  setStaticFriction(value: number): void;
  setDynamicFriction(value: number): void;
  setBounciness(value: number): void;
  setFrictionCombine(mode: number): void;
  setBounceCombine(mode: number): void;
  destroy(): void;
}

export interface IColliderShape {
  setPosition(position: Vec3): void;
  setRotation(angles: Vec3): void;
  setWorldScale(scale: Vec3): void;
  setContactOffset(offset: number): void;
  setMaterial(material: IPhysicsMaterial): void;
  setIsTrigger(isTrigger: boolean): void;
  /** The closest point in world space, with the squared distance in `w`. */
  pointDistance(point: Vec3): Quat;
  setSize(size: Vec3): void;
  setRadius(radius: number): void;
  setHeight(height: number): void;
  setUpAxis(axis: number): void;
  destroy(): void;
}

type Indices = Uint8Array | Uint16Array | Uint32Array | null;

/** A mesh as the early alphas of engine 2 send it, or as the later do. What follows is the material or of no use. */
export type MeshArguments =
  | [vertices: Float32Array, vertexCount: number, indices: Indices, isConvex: boolean, ...rest: unknown[]]
  | [positions: readonly Vec3[], indices: Indices, isConvex: boolean, ...rest: unknown[]];

export interface IMeshColliderShape extends IColliderShape {
  setMeshData(...data: MeshArguments): boolean;
  setDoubleSided(isDoubleSided: boolean): void;
  setTightBounds(isTight: boolean): void;
}

export interface ICollider {
  addShape(shape: IColliderShape | null): void;
  removeShape(shape: IColliderShape | null): void;
  setCollisionLayer(layer: number): void;
  destroy(): void;
}

export interface IStaticCollider extends ICollider {
  setWorldTransform(position: Vec3, rotation: Quat): void;
  getWorldTransform(position: OutVector, rotation: OutRotation): void;
}

export interface IDynamicCollider extends IStaticCollider {
  getLinearVelocity<Out extends OutVector>(out: Out): Out;
  setLinearVelocity(velocity: Vec3): void;
  getAngularVelocity<Out extends OutVector>(out: Out): Out;
  setAngularVelocity(velocity: Vec3): void;
  getCenterOfMass<Out extends OutVector>(out: Out): Out;
  setCenterOfMass(center: Vec3): void;
  getInertiaTensor<Out extends OutVector>(out: Out): Out;
  setInertiaTensor(inertia: Vec3): void;
  setLinearDamping(damping: number): void;
  setAngularDamping(damping: number): void;
  setMass(mass: number): void;
  setMassAndUpdateInertia(mass: number): void;
  setMaxAngularVelocity(speed: number): void;
  setMaxDepenetrationVelocity(speed: number): void;
  setSleepThreshold(energy: number): void;
  setSolverIterations(count: number): void;
  setCollisionDetectionMode(mode: number): void;
  setUseGravity(useGravity: boolean): void;
  setIsKinematic(isKinematic: boolean): void;
  setConstraints(flags: number): void;
  addForce(force: Vec3): void;
  addForceAtPosition(force: Vec3, worldPosition: Vec3): void;
  addTorque(torque: Vec3): void;
  move(positionOrRotation: Vec3 | Quat, rotation?: Quat): void;
  sleep(): void;
  isSleeping(): boolean;
  wakeUp(): void;
}

export interface ICharacterController extends ICollider {
  move(displacement: Vec3, minDistance: number, elapsed: number): number;
  setWorldPosition(position: Vec3): void;
  getWorldPosition(position: OutVector): void;
  setStepOffset(offset: number): void;
  setNonWalkableMode(mode: number): void;
  setUpDirection(up: Vec3): void;
  setSlopeLimit(limit: number): void;
}

export interface IJoint {
  setConnectedCollider(collider: ICollider | null | undefined): void;
  setAnchor(anchor: Vec3): void;
  /** `setAnchor`, as engines before 1.4 name it. */
  setSwingOffset(anchor: Vec3): void;
  setConnectedAnchor(anchor: Vec3): void;
  setRotation(rotation: Quat): void;
  setMassScale(scale: number): void;
  setConnectedMassScale(scale: number): void;
  setInertiaScale(scale: number): void;
  setConnectedInertiaScale(scale: number): void;
  setBreakForce(force: number): void;
  setBreakTorque(torque: number): void;
  destroy(): void;
}

export interface IHingeJoint extends IJoint {
  setAxis(axis: Vec3): void;
  setHardLimit(min: number, max: number, contactDistance?: number): void;
  setSoftLimit(min: number, max: number, stiffness: number, damping: number): void;
  setDriveVelocity(speed: number): void;
  setDriveForceLimit(impulse: number): void;
  setDriveGearRatio(ratio: number): void;
  setHingeJointFlag(flag: number, isSet: boolean): void;
  getAngle(): number;
  getVelocity(): number;
}

export interface ISpringJoint extends IJoint {
  setMinDistance(distance: number): void;
  setMaxDistance(distance: number): void;
  setTolerance(tolerance: number): void;
  setStiffness(stiffness: number): void;
  setDamping(damping: number): void;
}

export interface IContactPoint {
  position: Vec3;
  normal: Vec3;
  impulse: Vec3;
  separation: number;
}

export interface ICollision {
  shape0Id: number;
  shape1Id: number;
  contactCount: number;
  getContacts(): { size(): number; get(index: number): IContactPoint };
}

/** Engine 2's. The states of this and of `ITriggerEvent` are 0 enter, 1 stay and 2 exit. */
export interface IContactEvent extends ICollision {
  readonly state: number;
}

export interface ITriggerEvent {
  index1: number;
  index2: number;
  readonly dispatchState: number;
}

export interface IPhysicsEvents {
  /** Only the first `contactEventCount` count. */
  contactEvents: IContactEvent[];
  contactEventCount: number;
  triggerEvents: ITriggerEvent[];
}

export type PairCallback = (firstId: number, secondId: number) => void;
export type CollisionCallback = (collision: ICollision) => void;
/** Engines before 1.4 take the two ids. */
export type ContactCallback = CollisionCallback | PairCallback;
/** Any truthy result lets the query see the shape. */
export type ShapeFilter = (id: number) => unknown;
export type HitCallback = (id: number, distance: number, point: Vec3, normal: Vec3) => void;

export interface Ray {
  origin: Vec3;
  direction: Vec3;
}

export interface IPhysicsScene {
  setGravity(gravity: Vec3): void;
  addCollider(collider: ICollider): void;
  removeCollider(collider: ICollider): void;
  addCharacterController(controller: ICharacterController): void;
  removeCharacterController(controller: ICharacterController): void;
  addColliderShape(shape: IColliderShape): void;
  removeColliderShape(shape: IColliderShape): void;
  update(elapsed: number): void;
  updateEvents(): IPhysicsEvents;
  setContactEventEnabled(isEnabled: boolean): void;
  gc(): void;
  raycast(ray: Ray, distance: number, filter: ShapeFilter, onHit?: HitCallback): boolean;
  boxCast(
    center: Vec3,
    orientation: Quat,
    halfExtents: Vec3,
    direction: Vec3,
    distance: number,
    filter: ShapeFilter,
    onHit?: HitCallback,
  ): boolean;
  sphereCast(
    center: Vec3,
    radius: number,
    direction: Vec3,
    distance: number,
    filter: ShapeFilter,
    onHit?: HitCallback,
  ): boolean;
  capsuleCast(
    center: Vec3,
    radius: number,
    height: number,
    orientation: Quat,
    direction: Vec3,
    distance: number,
    filter: ShapeFilter,
    onHit?: HitCallback,
  ): boolean;
  overlapBoxAll(center: Vec3, orientation: Quat, halfExtents: Vec3, filter: ShapeFilter): number[];
  overlapSphereAll(center: Vec3, radius: number, filter: ShapeFilter): number[];
  overlapCapsuleAll(
    center: Vec3,
    radius: number,
    height: number,
    orientation: Quat,
    filter: ShapeFilter,
  ): number[];
  destroy(): void;
}
