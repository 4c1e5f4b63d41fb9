import { type Entity, Material, VertexElementFormat } from "@galacean/engine";
import type { Vec3, VoxelShape } from "scree-physics";
import { Drawing } from "./mesh.js";
import { voxelShader } from "./shaders.js";

const CHUNK = 32;
/** A chunk is read with a border of one cell, which hides and shades its outer faces. */
const SPAN = CHUNK + 2;
const STRIDES = [1, SPAN, SPAN * SPAN];
const VERTEX_BYTES = 20;
/** How much light reaches a corner, out of 255, by how many of the three cells around it are solid. */
const OPENNESS = [255, 190, 150, 110];
/** A face's corners, anticlockwise. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** Draws a grid of unit cells that stands at the origin. The cells live in the physics alone, and are read from it. */
export class VoxelView {
  private readonly material: Material;
  private readonly chunks = new Map<string, Drawing>();
  private readonly stale = new Map<string, Vec3>();
  private readonly cells = new Uint8Array(SPAN ** 3);

  /** `palette` has four bytes for each block type: red, green, blue, and one unused. */
  constructor(
    private readonly parent: Entity,
    private readonly voxels: VoxelShape,
    public palette: Uint8Array,
  ) {
    this.material = new Material(parent.engine, voxelShader);
  }

  /** A block type's colour, as 0xRRGGBB. */
  color(block: number): number {
    return this.palette.subarray(4 * block, 4 * block + 3).reduce((color, byte) => (color << 8) | byte);
  }

  /** Notes that the cells from `min` up to `max` changed. */
  touch(min: Vec3, max: Vec3): void {
    const first = (low: number) => Math.floor((low - 1) / CHUNK) * CHUNK;
    for (let z = first(min.z); z <= max.z; z += CHUNK) {
      for (let y = first(min.y); y <= max.y; y += CHUNK) {
        for (let x = first(min.x); x <= max.x; x += CHUNK) this.stale.set(`${x},${y},${z}`, { x, y, z });
      }
    }
  }

  /** Notes that the cells within `radius` of a point changed. */
  touchAround({ x, y, z }: Vec3, radius: number): void {
    this.touch(
      { x: x - radius, y: y - radius, z: z - radius },
      { x: x + radius, y: y + radius, z: z + radius },
    );
  }

  /** Forgets all that it has drawn. */
  clear(): void {
    for (const chunk of this.chunks.values()) chunk.destroy();
    this.chunks.clear();
  }

  draw(): void {
    if (this.stale.size === 0) return;
    for (const [key, origin] of this.stale) {
      this.chunks.get(key)?.destroy();
      const chunk = this.build(origin);
      if (chunk) this.chunks.set(key, chunk);
      else this.chunks.delete(key);
    }
    this.stale.clear();
  }

  private build({ x, y, z }: Vec3): Drawing | undefined {
    this.voxels.getRegion({ x: x - 1, y: y - 1, z: z - 1 }, { x: SPAN, y: SPAN, z: SPAN }, this.cells);
    const faces = findFaces(this.cells);
    if (faces.length === 0) return undefined;
    const { vertices, indices } = meshFaces(this.cells, faces, [x - 1, y - 1, z - 1], this.palette);
    const chunk = new Drawing(this.parent, this.material, [
      ["POSITION", 0, VertexElementFormat.Vector3, 0],
      ["FACING", 12, VertexElementFormat.NormalizedByte4, 0],
      ["COLOR_OPENNESS", 16, VertexElementFormat.NormalizedUByte4, 0],
    ]);
    chunk.upload(0, VERTEX_BYTES, vertices);
    chunk.setTriangles(indices);
    chunk.mesh.bounds.min.set(x, y, z);
    chunk.mesh.bounds.max.set(x + CHUNK, y + CHUNK, z + CHUNK);
    return chunk;
  }
}

/** The faces between a solid cell and an empty one, each as `8 * cell + 2 * axis + (1 if it faces up that axis)`. */
function findFaces(cells: Uint8Array): number[] {
  const faces: number[] = [];
  for (let z = 1; z <= CHUNK; z++) {
    for (let y = 1; y <= CHUNK; y++) {
      for (let x = 1; x <= CHUNK; x++) {
        const cell = x + SPAN * (y + SPAN * z);
        if (cells[cell] === 0) continue;
        for (let axis = 0; axis < 3; axis++) {
          if (cells[cell - STRIDES[axis]] === 0) faces.push(8 * cell + 2 * axis);
          if (cells[cell + STRIDES[axis]] === 0) faces.push(8 * cell + 2 * axis + 1);
        }
      }
    }
  }
  return faces;
}

function meshFaces(
  cells: Uint8Array,
  faces: number[],
  origin: number[],
  palette: Uint8Array,
): { vertices: Float32Array; indices: number[] } {
  const bytes = new Uint8Array(4 * faces.length * VERTEX_BYTES);
  const vertices = new Float32Array(bytes.buffer);
  const indices: number[] = [];
  const solid = (cell: number) => (cells[cell] === 0 ? 0 : 1);
  const shade = [0, 0, 0, 0];
  for (const [index, face] of faces.entries()) {
    const [cell, axis, side] = [face >> 3, (face >> 1) & 3, face & 1];
    const [u, v] = [(axis + 2 - side) % 3, (axis + 1 + side) % 3];
    const ahead = cell + (2 * side - 1) * STRIDES[axis];
    for (let corner = 0; corner < 4; corner++) {
      const [du, dv] = CORNERS[corner];
      const [alongU, alongV] = [(2 * du - 1) * STRIDES[u], (2 * dv - 1) * STRIDES[v]];
      const beside = solid(ahead + alongU) + solid(ahead + alongV);
      shade[corner] = beside === 2 ? 3 : beside + solid(ahead + alongU + alongV);

      const byte = (4 * index + corner) * VERTEX_BYTES;
      for (let part = 0; part < 3; part++) {
        const offset = part === axis ? side : part === u ? du : dv;
        vertices[byte / 4 + part] = origin[part] + (Math.floor(cell / STRIDES[part]) % SPAN) + offset;
        bytes[byte + 16 + part] = palette[4 * cells[cell] + part];
      }
      bytes[byte + 12 + axis] = side ? 127 : -127;
      bytes[byte + 19] = OPENNESS[shade[corner]];
    }
    // Splitting the quad along its darker diagonal keeps a corner's shadow round.
    const start = shade[0] + shade[2] >= shade[1] + shade[3] ? 0 : 1;
    for (const corner of [0, 1, 2, 0, 2, 3]) indices.push(4 * index + ((start + corner) & 3));
  }
  return { vertices, indices };
}
