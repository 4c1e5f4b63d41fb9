import type { Entity } from "@galacean/engine";
import type { CharacterGeometry, Collider, ColliderDesc, Scene, ShapeOptions } from "scree-physics";
import { Instances, type Look } from "./instances.js";

/** A collider of one shape, with its look. */
export interface BodyDesc extends Omit<ColliderDesc, "shapes" | "type">, Look {
  /** Default: dynamic. */
  type?: ColliderDesc["type"];
  shape: CharacterGeometry & ShapeOptions;
}

interface Batch {
  colliders: Collider[];
  instances: Instances;
}

/** Colliders that are drawn: one `readPoses` and one draw call for each kind of shape. */
export class Bodies {
  private readonly kinds: Record<CharacterGeometry["type"], Batch>;
  private readonly batches: Batch[];
  private readonly places = new Map<Collider, { batch: Batch; index: number }>();

  /** `segments` says how smooth round shapes are. */
  constructor(
    parent: Entity,
    private readonly scene: Scene,
    segments = 4,
  ) {
    this.kinds = {
      sphere: { colliders: [], instances: new Instances(parent, segments, false) },
      capsule: { colliders: [], instances: new Instances(parent, segments, true) },
      box: { colliders: [], instances: new Instances(parent, 1, true) },
    };
    this.batches = Object.values(this.kinds);
  }

  add({ type = "dynamic", shape, color, glow, metal, stripe, ...desc }: BodyDesc): Collider {
    const collider = this.scene.addCollider({ ...desc, type, shapes: [shape] });
    const batch = this.kinds[shape.type];
    batch.colliders.push(collider);
    this.places.set(collider, { batch, index: batch.instances.add(shape, { color, glow, metal, stripe }) });
    return collider;
  }

  /** Destroys it. A second call does nothing. */
  remove(collider: Collider): void {
    const place = this.places.get(collider);
    if (!place) return;
    const { colliders, instances } = place.batch;
    const last = colliders[colliders.length - 1];
    colliders[place.index] = last;
    colliders.pop();
    instances.remove(place.index);
    this.places.set(last, place);
    this.places.delete(collider);
    collider.destroy();
  }

  setGlow(collider: Collider, glow: number): void {
    const place = this.places.get(collider);
    place?.batch.instances.setGlow(place.index, glow);
  }

  draw(alpha: number): void {
    for (const { colliders, instances } of this.batches) {
      this.scene.readPoses(colliders, instances.poses, alpha);
      instances.draw();
    }
  }
}
