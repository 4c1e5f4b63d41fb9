import type { ConvexGeometry, Hit, Quat, Scene, Shape, Vec3 } from "../index.js";
import { isZero, maximum } from "./checks.js";
import type { HitCallback, Ray, ShapeFilter } from "./interfaces.js";
import { CAPSULE_AXES, Capsule, IDENTITY, Rotation, Sphere, Vector } from "./math.js";
import { nativeShapeOf } from "./shape.js";

/** A ray starts on a surface if it is this near, in metres, and this share of its distance from the origin. */
const SURFACE_GAP = 1e-5;
const SURFACE_GAP_SHARE = 1e-6;

const box = { type: "box" as const, size: new Vector() };
const sphere = new Sphere();
const capsule = new Capsule();
const pose = { position: new Vector(), rotation: new Rotation() };
const reusedNormal = new Vector();
/** A cast fills in the rest. */
const reusedHit = { point: new Vector(), normal: reusedNormal } as Partial<Hit> as Hit;

// Each of these three returns a query's geometry, and leaves its pose in `pose`.

function placeBox(center: Vec3, orientation: Quat, halfExtents: Vec3): ConvexGeometry {
  pose.position.copy(center);
  pose.rotation.copy(orientation);
  box.size.copy(halfExtents).scale(2);
  return box;
}

function placeSphere(center: Vec3, radius: number): ConvexGeometry {
  pose.position.copy(center);
  pose.rotation.copy(IDENTITY);
  sphere.radius = radius;
  return sphere;
}

/** Unlike a capsule shape, a query's capsule lies along x. */
function placeCapsule(center: Vec3, radius: number, height: number, orientation: Quat): ConvexGeometry {
  pose.position.copy(center);
  pose.rotation.copy(orientation).multiply(CAPSULE_AXES[0]);
  capsule.radius = radius;
  capsule.height = height;
  return capsule;
}

/** The queries of an engine scene. They see the shapes that the engine made, triggers too, in every layer. */
export class SceneQueries {
  private filter: ShapeFilter | null = null;
  private readonly options = {
    includeTriggers: true,
    maxDistance: undefined as number | undefined,
    filter: (shape: Shape): boolean => {
      const native = nativeShapeOf(shape);
      return native !== undefined && Boolean(this.filter?.(native.id));
    },
  };
  private readonly overlapOptions = { includeTriggers: true, filter: this.options.filter };
  private readonly shapes: Shape[] = [];
  private readonly ids: number[] = [];

  constructor(readonly live: Scene) {}

  raycast({ origin, direction }: Ray, distance: number, filter: ShapeFilter, onHit?: HitCallback): boolean {
    if (!this.aim(direction, distance, filter)) return false;
    pose.position.copy(origin);
    const hit = this.live.raycast(pose.position, direction, this.options, reusedHit);
    const surface = hit === null || hit.distance > 0 ? this.surfaceAt(pose.position) : undefined;
    if (!surface) return this.report(hit, onHit);
    reusedHit.shape = surface;
    reusedHit.distance = 0;
    const { x, y, z } = reusedNormal.copy(direction);
    reusedNormal.scale(-1 / Math.sqrt(x * x + y * y + z * z));
    return this.report(reusedHit, onHit);
  }

  boxCast(
    center: Vec3,
    orientation: Quat,
    halfExtents: Vec3,
    direction: Vec3,
    distance: number,
    filter: ShapeFilter,
    onHit?: HitCallback,
  ): boolean {
    return (
      this.aim(direction, distance, filter) &&
      this.cast(placeBox(center, orientation, halfExtents), direction, onHit)
    );
  }

  sphereCast(
    center: Vec3,
    radius: number,
    direction: Vec3,
    distance: number,
    filter: ShapeFilter,
    onHit?: HitCallback,
  ): boolean {
    return this.aim(direction, distance, filter) && this.cast(placeSphere(center, radius), direction, onHit);
  }

  capsuleCast(
    center: Vec3,
    radius: number,
    height: number,
    orientation: Quat,
    direction: Vec3,
    distance: number,
    filter: ShapeFilter,
    onHit?: HitCallback,
  ): boolean {
    return (
      this.aim(direction, distance, filter) &&
      this.cast(placeCapsule(center, radius, height, orientation), direction, onHit)
    );
  }

  overlapBoxAll(center: Vec3, orientation: Quat, halfExtents: Vec3, filter: ShapeFilter): number[] {
    return this.overlap(placeBox(center, orientation, halfExtents), filter);
  }

  overlapSphereAll(center: Vec3, radius: number, filter: ShapeFilter): number[] {
    return this.overlap(placeSphere(center, radius), filter);
  }

  overlapCapsuleAll(
    center: Vec3,
    radius: number,
    height: number,
    orientation: Quat,
    filter: ShapeFilter,
  ): number[] {
    return this.overlap(placeCapsule(center, radius, height, orientation), filter);
  }

  /** Fills the options of a cast. False if it can hit nothing. */
  private aim(direction: Vec3, distance: number, filter: ShapeFilter): boolean {
    if (distance < 0 || isZero(direction)) return false;
    this.options.maxDistance = maximum("a cast's distance", distance);
    this.filter = filter;
    return true;
  }

  /** A shape that a point lies on. To Scree, a ray that starts there and does not point inward misses it. */
  private surfaceAt(point: Vector): Shape | undefined {
    sphere.radius =
      SURFACE_GAP + SURFACE_GAP_SHARE * (Math.abs(point.x) + Math.abs(point.y) + Math.abs(point.z));
    pose.rotation.copy(IDENTITY);
    const found = this.live.overlap(sphere, pose, this.overlapOptions, this.shapes);
    return found.length > 0 ? found[0] : undefined;
  }

  private cast(geometry: ConvexGeometry, direction: Vec3, onHit?: HitCallback): boolean {
    return this.report(this.live.shapeCast(geometry, pose, direction, this.options, reusedHit), onHit);
  }

  private report(hit: Hit | null, onHit?: HitCallback): boolean {
    const native = hit && nativeShapeOf(hit.shape);
    if (!native) return false;
    onHit?.(native.id, hit.distance, hit.distance > 0 ? hit.point : pose.position, hit.normal);
    return true;
  }

  /** The array is reused: the engine copies it at once. */
  private overlap(geometry: ConvexGeometry, filter: ShapeFilter): number[] {
    const { shapes, ids } = this;
    this.filter = filter;
    this.live.overlap(geometry, pose, this.overlapOptions, shapes);
    let count = 0;
    for (const shape of shapes) {
      const native = nativeShapeOf(shape);
      if (native) ids[count++] = native.id;
    }
    ids.length = count;
    return ids;
  }
}
