import { type Entity, Material } from "@galacean/engine";
import type { Collider, Scene, Vec3, VoxelShape } from "scree-physics";
import { GridView } from "./grid-view.js";
import { Instances, type Solid } from "./instances.js";
import { lookOf } from "./look.js";
import { cylinder, roundedBox } from "./meshes.js";
import { voxelShader } from "./shaders.js";

interface Batch {
  /** One for each instance, so a collider of several shapes is here several times. */
  colliders: Collider[];
  instances: Instances;
}

export interface ViewOptions {
  /** How smooth round shapes are. */
  segments?: number;
  /** Four bytes for each block type: red, green, blue, and one unused. */
  palette?: Uint8Array;
}

/**
 * Draws whatever a scene holds now: the shapes that have a look, with one `readPoses` and one draw call for each kind,
 * and all voxel grids.
 */
export class SceneView {
  readonly palette: Uint8Array;
  private readonly kinds: Record<Solid["type"], Batch>;
  private readonly batches: Batch[];
  private readonly grids = new Map<VoxelShape, GridView>();
  private readonly gridMaterial: Material;
  private listed: readonly Collider[] = [];

  constructor(
    private readonly parent: Entity,
    private readonly scene: Scene,
    { segments = 4, palette = new Uint8Array() }: ViewOptions = {},
  ) {
    this.kinds = {
      sphere: { colliders: [], instances: new Instances(parent, roundedBox(segments, false)) },
      capsule: { colliders: [], instances: new Instances(parent, roundedBox(segments, true)) },
      box: { colliders: [], instances: new Instances(parent, roundedBox(1, true)) },
      cylinder: { colliders: [], instances: new Instances(parent, cylinder(8 * segments)) },
    };
    this.batches = Object.values(this.kinds);
    this.palette = palette;
    this.gridMaterial = new Material(parent.engine, voxelShader);
  }

  /** A block type's colour, as 0xRRGGBB. */
  colorOf(block: number): number {
    return this.palette.subarray(4 * block, 4 * block + 3).reduce((color, byte) => (color << 8) | byte);
  }

  /** Notes that a grid's cells from `min` up to `max` changed. */
  touch(grid: VoxelShape, min: Vec3, max: Vec3): void {
    this.grids.get(grid)?.touch(min, max);
  }

  /** Notes that any cell may have changed. */
  rereadGrids(): void {
    for (const [grid, view] of this.grids) if (!grid.destroyed) view.touchAll();
  }

  /** For the next frame and on. */
  setGlow(collider: Collider, glow: number): void {
    for (const { colliders, instances } of this.batches) {
      const index = colliders.indexOf(collider);
      if (index >= 0) instances.setGlow(index, glow);
    }
  }

  draw(alpha: number): void {
    const { scene } = this;
    if (scene.colliders !== this.listed) this.list();
    for (const { colliders, instances } of this.batches) {
      scene.readPoses(colliders, instances.poses, alpha);
      instances.draw();
    }
    for (const view of this.grids.values()) view.draw(scene, alpha);
  }

  private list(): void {
    this.listed = this.scene.colliders;
    for (const { colliders, instances } of this.batches) colliders.length = instances.count = 0;
    for (const [grid, view] of this.grids) if (grid.destroyed && this.grids.delete(grid)) view.destroy();

    for (const shape of this.listed.flatMap(({ shapes }) => shapes)) {
      const look = lookOf(shape);
      if (shape.type === "voxels") {
        if (!this.grids.has(shape))
          this.grids.set(shape, new GridView(this.parent, shape, this.gridMaterial, this.palette));
      } else if (look && shape.type in this.kinds) {
        const solid = shape.getGeometry() as Solid;
        const { colliders, instances } = this.kinds[solid.type];
        colliders.push(shape.collider);
        instances.setOffset(instances.add(solid, look), shape.getPosition(), shape.getRotation());
      }
    }
  }
}
