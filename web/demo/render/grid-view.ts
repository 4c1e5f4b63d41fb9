import { type Entity, type Material, VertexElementFormat } from "@galacean/engine";
import type { Collider, Scene, Vec3, VoxelShape } from "scree-physics";
import { Drawing } from "./mesh.js";
import { meshCells, VERTEX_BYTES } from "./voxel-mesh.js";

const CHUNK = 32;
const AXES = ["x", "y", "z"] as const;

/** A chunk is read with a border of one cell, which hides and shades its outer faces. */
const cells = new Uint8Array((CHUNK + 2) ** 3);
const pose = new Float32Array(7);

interface Chunk {
  /** Its lowest cell. */
  origin: Vec3;
  /** Of what it was last built from. */
  digest?: number;
  drawing?: Drawing | undefined;
}

/** Draws a voxel grid. The cells live in the physics alone, and are read from it. */
export class GridView {
  private readonly entity: Entity;
  private readonly colliders: Collider[];
  private readonly chunks = new Map<string, Chunk>();
  private readonly stale = new Set<Chunk>();

  constructor(
    parent: Entity,
    private readonly grid: VoxelShape,
    private readonly material: Material,
    private readonly palette: Uint8Array,
  ) {
    this.entity = parent.createChild();
    this.entity.transform.setScale(grid.voxelSize, grid.voxelSize, grid.voxelSize);
    this.colliders = [grid.collider];
    this.touchAll();
  }

  /** Notes that the cells from `min` up to `max` changed. */
  touch(min: Vec3, max: Vec3): void {
    const first = (low: number) => Math.floor((low - 1) / CHUNK) * CHUNK;
    for (let z = first(min.z); z <= max.z; z += CHUNK) {
      for (let y = first(min.y); y <= max.y; y += CHUNK) {
        for (let x = first(min.x); x <= max.x; x += CHUNK) {
          const key = `${x},${y},${z}`;
          const chunk = this.chunks.get(key) ?? { origin: { x, y, z } };
          this.chunks.set(key, chunk);
          this.stale.add(chunk);
        }
      }
    }
  }

  touchAll(): void {
    for (const chunk of this.chunks.values()) this.stale.add(chunk);
    const bounds = this.grid.getBounds();
    if (bounds) this.touch(bounds.min, bounds.max);
  }

  draw(scene: Scene, alpha: number): void {
    scene.readPoses(this.colliders, pose, alpha);
    this.entity.transform.position.copyFromArray(pose);
    this.entity.transform.rotationQuaternion.copyFromArray(pose, 3);
    if (this.stale.size === 0) return;
    const bounds = this.grid.getBounds();
    for (const chunk of this.stale) this.rebuild(chunk, bounds ?? { min: chunk.origin, max: chunk.origin });
    this.stale.clear();
  }

  destroy(): void {
    for (const { drawing } of this.chunks.values()) drawing?.destroy();
    this.entity.destroy();
  }

  /** Reads only the part within the grid's bounds: a piece of rubble is far smaller than a chunk. */
  private rebuild(chunk: Chunk, bounds: { min: Vec3; max: Vec3 }): void {
    const [low, size] = [{ ...chunk.origin }, { ...chunk.origin }];
    for (const axis of AXES) {
      low[axis] = Math.max(chunk.origin[axis], bounds.min[axis]) - 1;
      size[axis] = Math.max(Math.min(chunk.origin[axis] + CHUNK, bounds.max[axis]) + 1 - low[axis], 2);
    }
    const read = this.grid.getRegion(low, size, cells.subarray(0, size.x * size.y * size.z));
    let digest = low.x + 1031 * (low.y + 1031 * (low.z + 1031 * (size.x + 37 * size.y)));
    for (let index = 0; index < read.length; index++) digest = Math.imul(digest ^ read[index], 0x01000193);
    if (digest === chunk.digest) return;
    chunk.digest = digest;
    chunk.drawing?.destroy();
    chunk.drawing = undefined;

    const { vertices, indices } = meshCells(read, low, size, this.palette);
    if (indices.length === 0) return;
    const drawing = new Drawing(this.entity, this.material, [
      ["POSITION", 0, VertexElementFormat.Vector3, 0],
      ["FACING", 12, VertexElementFormat.NormalizedByte4, 0],
      ["COLOR_OPENNESS", 16, VertexElementFormat.NormalizedUByte4, 0],
    ]);
    drawing.upload(0, VERTEX_BYTES, vertices);
    drawing.setTriangles(indices);
    drawing.mesh.bounds.min.copyFrom(low);
    drawing.mesh.bounds.max.set(low.x + size.x, low.y + size.y, low.z + size.z);
    chunk.drawing = drawing;
  }
}
