// Turns voxels into what an engine without a voxel shape can hold: for each cubic chunk,
// a greedy mesh of the exposed faces, or merged boxes. Results are reused by the next call.
export class Chunks {
  constructor(terrain, size) {
    this.terrain = terrain;
    this.size = size;
    this.counts = terrain.size.map((cells) => Math.ceil(cells / size));
    this.count = this.counts[0] * this.counts[1] * this.counts[2];
    this.strides = [1, size + 2, (size + 2) ** 2];
    this.cells = new Uint8Array((size + 2) ** 3); // one chunk, with a border of its neighbours
    this.faces = new Int8Array(size * size);
    this.vertices = new Float32Array(36 * size ** 3);
    this.indices = new Uint32Array(18 * size ** 3);
  }

  origin(id) {
    const [nx, ny] = this.counts;
    return [id % nx, Math.floor(id / nx) % ny, Math.floor(id / (nx * ny))].map((k) => k * this.size);
  }

  /** The chunks that hold these cells; with `border` 1, also those whose faces they hid. */
  touchedBy(cells, border) {
    const {
      size,
      counts: [nx, ny],
      terrain,
    } = this;
    const ids = new Set();
    const add = (x, y, z) =>
      ids.add(Math.floor(x / size) + nx * (Math.floor(y / size) + ny * Math.floor(z / size)));
    for (const [x, y, z] of cells) {
      add(x, y, z);
      for (let d = -1; border && d <= 1; d += 2) {
        if (terrain.get(x + d, y, z)) add(x + d, y, z);
        if (terrain.get(x, y + d, z)) add(x, y + d, z);
        if (terrain.get(x, y, z + d)) add(x, y, z + d);
      }
    }
    return ids;
  }

  /** Copies a chunk and its border into `cells`; false if all of it is empty. */
  #load(id) {
    const { size, cells, terrain } = this;
    const [ox, oy, oz] = this.origin(id);
    let [i, any] = [0, 0];
    for (let z = -1; z <= size; z++)
      for (let y = -1; y <= size; y++)
        for (let x = -1; x <= size; x++) {
          any |= cells[i++] = terrain.get(ox + x, oy + y, oz + z);
        }
    return any !== 0;
  }

  /** { vertices, indices } in the chunk's frame, counter-clockwise from outside; null if no faces. */
  mesh(id) {
    if (!this.#load(id)) return null;
    const { size, cells, faces, strides, vertices, indices } = this;
    let quads = 0;
    for (let axis = 0; axis < 3; axis++) {
      const [uAxis, vAxis] = [(axis + 1) % 3, (axis + 2) % 3];
      const [step, uStep, vStep] = [strides[axis], strides[uAxis], strides[vAxis]];
      for (let plane = 0; plane <= size; plane++) {
        for (let v = 0, f = 0; v < size; v++) {
          for (let u = 0, c = plane * step + uStep + (v + 1) * vStep; u < size; u++, c += uStep) {
            const facing = cells[c] - cells[c + step]; // a face belongs to the chunk of its solid cell
            faces[f++] = (facing > 0 ? plane > 0 : plane < size) ? facing : 0;
          }
        }
        for (let f = 0; f < faces.length; f++) {
          const facing = faces[f];
          if (!facing) continue;
          const [u, v] = [f % size, Math.floor(f / size)];
          let [width, height] = [1, 1];
          while (u + width < size && faces[f + width] === facing) width++;
          while (v + height < size && allEqual(faces, f + height * size, width, facing)) height++;
          for (let row = 0; row < height; row++) faces.fill(0, f + row * size, f + row * size + width);
          for (let corner = 0, at = 12 * quads; corner < 4; corner++, at += 3) {
            const k = facing > 0 ? corner : 3 - corner;
            vertices[at + axis] = plane;
            vertices[at + uAxis] = k === 1 || k === 2 ? u + width : u;
            vertices[at + vAxis] = k >= 2 ? v + height : v;
          }
          for (let k = 0; k < 6; k++) indices[6 * quads + k] = 4 * quads + QUAD[k];
          quads++;
        }
      }
    }
    return quads
      ? { vertices: vertices.subarray(0, 12 * quads), indices: indices.subarray(0, 6 * quads) }
      : null;
  }

  /** [{ center, size }] in the chunk's frame, covering its solid cells; null if there are none. */
  boxes(id) {
    if (!this.#load(id)) return null;
    const {
      size,
      cells,
      strides: [, yStep, zStep],
    } = this;
    const solid = (c, width, depth) => {
      for (let z = 0; z < depth; z++) if (!allEqual(cells, c + z * zStep, width, 1)) return false;
      return true;
    };
    const boxes = [];
    for (let y = 0; y < size; y++)
      for (let z = 0; z < size; z++)
        for (let x = 0; x < size; x++) {
          const c = x + 1 + (y + 1) * yStep + (z + 1) * zStep;
          if (!cells[c]) continue;
          let [width, height, depth] = [1, 1, 1];
          while (x + width < size && cells[c + width]) width++;
          while (z + depth < size && solid(c + depth * zStep, width, 1)) depth++;
          while (y + height < size && solid(c + height * yStep, width, depth)) height++;
          for (let j = 0; j < height; j++)
            for (let k = 0; k < depth; k++) {
              cells.fill(0, c + j * yStep + k * zStep, c + j * yStep + k * zStep + width);
            }
          boxes.push({
            center: [x + width / 2, y + height / 2, z + depth / 2],
            size: [width, height, depth],
          });
        }
    return boxes.length ? boxes : null;
  }
}

const QUAD = [0, 1, 2, 0, 2, 3];

function allEqual(array, start, count, value) {
  for (let i = start; i < start + count; i++) if (array[i] !== value) return false;
  return true;
}
