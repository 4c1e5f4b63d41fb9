import type {
  BoxGeometry,
  CapsuleGeometry,
  Collider,
  Quat,
  Shape,
  ShapeDesc,
  SphereGeometry,
  Vec3,
  VoxelShape,
} from "../index.js";
import type { Backend, ShapeOwner } from "./backend.js";
import { choice, finite, finiteVector, notNegative } from "./checks.js";
import type { IColliderShape } from "./interfaces.js";
import type { NativeMaterial } from "./material.js";
import { CAPSULE_AXES, Capsule, DEGREE, ONE, Rotation, Sphere, Vector } from "./math.js";

export type Primitive = BoxGeometry | SphereGeometry | CapsuleGeometry;

/** A grid cannot shrink to nothing with its entity, as other shapes can. In metres. */
const SMALLEST_VOXEL = 1e-3;

/** A grid's `userData` is the game's, so the way back from one is kept here. */
const gridOwners = new WeakMap<Shape, NativeShape>();

const box = { type: "box" as const, size: new Vector() };
const sphere = new Sphere();
const capsule = new Capsule();
const offset = new Vector();
const turn = new Rotation();
const nearest = new Vector();
const nearestWithDistance = new Rotation();

/** The engine's shape that a Scree shape stands for, unless it has left it or the game made it. */
export function nativeShapeOf(shape: Shape): NativeShape | undefined {
  const { userData } = shape;
  const native = userData instanceof NativeShape ? userData : gridOwners.get(shape);
  return native?.live === shape ? native : undefined;
}

/** An engine shape's settings. It has a Scree shape, and so wasm memory, only while it is in a scene. */
export class NativeShape implements IColliderShape {
  owner: ShapeOwner<NativeShape> | null = null;
  live: Shape | null = null;
  /** `live`, if the game attached a grid in place of the geometry. */
  grid: VoxelShape | null = null;
  /** The scene's step count when the grid was last disabled. */
  disabledAtStep = -2;
  isTrigger = false;
  contactOffset = 0.02;
  upAxis = 1;
  readonly rotation = new Rotation();
  private radius = 0;
  private height = 0;
  private voxelSize = 1;
  private readonly size = new Vector();
  private readonly position = new Vector();
  protected readonly scale = new Vector().copy(ONE);
  /** Spares most shapes a look at `scale` in each step that moves them. */
  private isUnscaled = true;

  constructor(
    protected readonly backend: Backend,
    readonly id: number,
    readonly kind: Primitive["type"] | "plane" | "mesh",
    private material: NativeMaterial,
  ) {}

  setPosition(position: Vec3): void {
    this.position.copy(finiteVector("a shape's position", position));
    this.changed();
  }

  setRotation(angles: Vec3): void {
    const { x, y, z } = finiteVector("a shape's rotation", angles);
    if (this.backend.isLegacy) this.rotation.setYawPitchRoll(x, y, z);
    else this.rotation.setYawPitchRoll(y * DEGREE, x * DEGREE, z * DEGREE);
    this.changed();
  }

  setWorldScale(scale: Vec3): void {
    if ((this.isUnscaled ? ONE : this.scale).isNear(scale)) return;
    this.scale.copy(finiteVector("an entity's scale", scale));
    this.isUnscaled = this.scale.equals(ONE);
    this.owner?.scale.copy(scale);
    this.changed();
  }

  setContactOffset(contactOffset: number): void {
    this.contactOffset = notNegative("contactOffset", contactOffset);
    this.changed();
  }

  setMaterial(material: NativeMaterial): void {
    if (this.live) {
      this.material.removeUser(this.live);
      material.addUser(this.live);
    }
    this.material = material;
  }

  setIsTrigger(isTrigger: boolean): void {
    this.isTrigger = Boolean(isTrigger);
    this.changed();
  }

  setSize(size: Vec3): void {
    this.size.copy(finiteVector("size", size));
    this.changed();
  }

  setRadius(radius: number): void {
    this.radius = finite("radius", radius);
    this.changed();
  }

  setHeight(height: number): void {
    this.height = finite("height", height);
    this.changed();
  }

  setUpAxis(axis: number): void {
    this.upAxis = choice("upAxis", axis, CAPSULE_AXES.length);
    this.changed();
  }

  pointDistance(point: Vec3): Quat {
    const { live, owner } = this;
    if (!owner) throw new Error("ScreePhysics: a shape on no collider has no closest point");
    const found = live ? live.getClosestPoint(point, nearest) : this.closestOutsideScene(owner, point);
    const result = nearestWithDistance;
    if (!found) return result.set(point.x, point.y, point.z, Infinity);
    result.x = found.x;
    result.y = found.y;
    result.z = found.z;
    // Scree works in floats, and gives back a point that is inside as it rounded it.
    const isInside =
      Math.fround(found.x) === Math.fround(point.x) &&
      Math.fround(found.y) === Math.fround(point.y) &&
      Math.fround(found.z) === Math.fround(point.z);
    const { x, y, z } = nearest.add(point, -1);
    result.w = isInside ? 0 : x * x + y * y + z * z;
    return result;
  }

  /** Engines before 1.4 destroy a shape and only then remove it. */
  destroy(): void {
    this.owner?.removeShape(this);
  }

  /** Whether `geometry` describes it. */
  isPrimitive(): boolean {
    return this.kind !== "plane" && this.kind !== "mesh" && !this.grid;
  }

  canBeDynamic(): boolean {
    return this.kind !== "plane";
  }

  /** Whether it gives a body mass. */
  isWeighty(): boolean {
    if (this.isTrigger || this.kind === "plane") return false;
    const geometry = this.geometry();
    return (
      (geometry.type === "box" ? geometry.size.x * geometry.size.y * geometry.size.z : geometry.radius) > 0
    );
  }

  /** Scaled, and valid until the next call. `axis` is the entity's axis that a capsule lies along. */
  geometry(axis = this.upAxis): Primitive {
    const x = Math.abs(this.scale.x);
    const y = Math.abs(this.scale.y);
    const z = Math.abs(this.scale.z);
    if (this.kind === "box") {
      box.size.x = Math.abs(this.size.x) * x;
      box.size.y = Math.abs(this.size.y) * y;
      box.size.z = Math.abs(this.size.z) * z;
      return box;
    }
    if (this.kind === "sphere") {
      sphere.radius = Math.abs(this.radius) * Math.max(x, y, z);
      return sphere;
    }
    capsule.height = Math.abs(this.height) * (axis === 0 ? x : axis === 1 ? y : z);
    capsule.radius = Math.abs(this.radius) * Math.max(axis === 0 ? y : x, axis === 2 ? y : z);
    return capsule;
  }

  /** Its centre in the collider's frame, valid until the next call. */
  offset(): Vector {
    offset.x = this.position.x * this.scale.x;
    offset.y = this.position.y * this.scale.y;
    offset.z = this.position.z * this.scale.z;
    return offset;
  }

  /** Makes a Scree shape like this one, without its material. */
  addTo(collider: Collider, isTrigger: boolean): Shape {
    return collider.addShape({
      ...this.describe(),
      position: this.offset(),
      rotation: this.turn(),
      isTrigger,
    });
  }

  /** Takes `live` as its Scree shape, in place of any other. */
  adopt(live: Shape): void {
    this.release()?.destroy();
    this.live = live;
    this.material.addUser(live);
    if (live.type === "voxels") gridOwners.set(live, this);
    else live.userData = this;
  }

  /** Lets go of its Scree shape, which silences that shape's events, and returns it. */
  release(): Shape | null {
    const { live } = this;
    if (live) this.material.removeUser(live);
    this.live = this.grid = null;
    return live;
  }

  attachGrid(collider: Collider, voxelSize: number, isTrigger: boolean): VoxelShape {
    const grid = collider.addShape({ type: "voxels", voxelSize });
    this.adopt(grid);
    this.grid = grid;
    this.voxelSize = voxelSize;
    this.publish(isTrigger);
    return grid;
  }

  /** Brings its Scree shape in line with its settings. */
  publish(isTrigger: boolean): void {
    const { live, grid, scale } = this;
    if (!live || live.destroyed) return;
    if (grid) {
      const largest = Math.max(Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z));
      grid.voxelSize = Math.max(this.voxelSize * largest, SMALLEST_VOXEL);
    } else {
      this.resize(live);
    }
    live.setPosition(this.offset());
    live.setRotation(this.turn());
    live.isTrigger = isTrigger;
  }

  protected describe(): ShapeDesc {
    return this.kind === "plane" ? { type: this.kind } : this.geometry();
  }

  protected resize(live: Shape): void {
    if (this.kind !== "plane") live.setGeometry(this.geometry());
  }

  private turn(): Quat {
    return turn.copy(this.rotation).multiply(CAPSULE_AXES[this.grid ? 1 : this.upAxis]);
  }

  protected changed(): void {
    this.owner?.shapeChanged(this);
  }

  private closestOutsideScene(owner: ShapeOwner<NativeShape>, point: Vec3): Vec3 | null {
    return owner.withStandIn("static", (standIn) =>
      this.addTo(standIn, false).getClosestPoint(point, nearest),
    );
  }
}
