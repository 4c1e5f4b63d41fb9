import type { ConvexGeometry, Hit, Quat, Scene, Shape, Vec3 } from "../index.js";
import { isZero, maximum } from "./checks.js";
import type { HitCallback, Ray, ShapeFilter } from "./interfaces.js";
import { CAPSULE_AXES, IDENTITY, Rotation, Vector } from "./math.js";
import { nativeShapeOf } from "./shape.js";

const box = { type: "box" as const, size: new Vector() };
const sphere = { type: "sphere" as const, radius: 0 };
const capsule = { type: "capsule" as const, radius: 0, height: 0 };
const pose = { position: new Vector(), rotation: new Rotation() };
/** A cast fills in the rest. */
const reusedHit = { point: new Vector(), normal: new Vector() } as Partial<Hit> as Hit;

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
  private readonly shapes: Shape[] = [];
  private readonly ids: number[] = [];

  constructor(readonly live: Scene) {}

  raycast({ origin, direction }: Ray, distance: number, filter: ShapeFilter, onHit?: HitCallback): boolean {
    if (!this.aim(direction, distance, filter)) return false;
    pose.position.copy(origin);
    return this.report(this.live.raycast(pose.position, direction, this.options, reusedHit), onHit);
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
    this.live.overlap(geometry, pose, this.options, shapes);
    let count = 0;
    for (const shape of shapes) {
      const native = nativeShapeOf(shape);
      if (native) ids[count++] = native.id;
    }
    ids.length = count;
    return ids;
  }
}
