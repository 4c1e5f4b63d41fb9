// Turns a box of cells into triangles, with shade in the corners.
import type { Vec3 } from "scree-physics";

export const VERTEX_BYTES = 20;
/** How much light reaches a corner, out of 255, by how many of the three cells around it are solid. */
const OPENNESS = [255, 190, 150, 110];
/** A face's corners, anticlockwise. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** The faces between a solid cell and an empty one, each as `8 * cell + 2 * axis + (1 if it faces up that axis)`. */
function findFaces(cells: Uint8Array, size: Vec3, strides: number[]): number[] {
  const faces: number[] = [];
  for (let z = 1; z < size.z - 1; z++) {
    for (let y = 1; y < size.y - 1; y++) {
      for (let x = 1; x < size.x - 1; x++) {
        const cell = x + size.x * (y + size.y * z);
        if (cells[cell] === 0) continue;
        for (let axis = 0; axis < 3; axis++) {
          if (cells[cell - strides[axis]] === 0) faces.push(8 * cell + 2 * axis);
          if (cells[cell + strides[axis]] === 0) faces.push(8 * cell + 2 * axis + 1);
        }
      }
    }
  }
  return faces;
}

/** `cells` are the `size` from `low`. The outermost are only looked at: they hide and shade the faces of the others. */
export function meshCells(
  cells: Uint8Array,
  low: Vec3,
  size: Vec3,
  palette: Uint8Array,
): { vertices: Float32Array; indices: number[] } {
  const [origin, spans] = [low, size].map(({ x, y, z }) => [x, y, z]);
  const strides = [1, size.x, size.x * size.y];
  const faces = findFaces(cells, size, strides);
  const bytes = new Uint8Array(4 * faces.length * VERTEX_BYTES);
  const vertices = new Float32Array(bytes.buffer);
  const indices: number[] = [];
  const solid = (cell: number) => (cells[cell] === 0 ? 0 : 1);
  const shade = [0, 0, 0, 0];
  for (const [index, face] of faces.entries()) {
    const [cell, axis, side] = [face >> 3, (face >> 1) & 3, face & 1];
    const [u, v] = [(axis + 2 - side) % 3, (axis + 1 + side) % 3];
    const ahead = cell + (2 * side - 1) * strides[axis];
    for (let corner = 0; corner < 4; corner++) {
      const [du, dv] = CORNERS[corner];
      const [alongU, alongV] = [(2 * du - 1) * strides[u], (2 * dv - 1) * strides[v]];
      const beside = solid(ahead + alongU) + solid(ahead + alongV);
      shade[corner] = beside === 2 ? 3 : beside + solid(ahead + alongU + alongV);

      const byte = (4 * index + corner) * VERTEX_BYTES;
      for (let part = 0; part < 3; part++) {
        const offset = part === axis ? side : part === u ? du : dv;
        vertices[byte / 4 + part] = origin[part] + (Math.floor(cell / strides[part]) % spans[part]) + offset;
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
