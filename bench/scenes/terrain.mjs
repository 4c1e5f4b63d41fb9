/** A dense grid of 1 m cells from the origin, indexed as setRegion does. Outside is empty. */
export class Terrain {
  constructor(size) {
    this.size = size;
    this.cells = new Uint8Array(size[0] * size[1] * size[2]);
  }

  /** Hills, with caves that break the surface and leave overhangs. */
  static generate(random, width) {
    const terrain = new Terrain([width, 64, width]);
    const p = Array.from({ length: 6 }, () => random.range(0, 2 * Math.PI));
    for (let z = 0; z < width; z++)
      for (let x = 0; x < width; x++) {
        const height =
          32 + 10 * Math.sin(x / 19 + p[0]) * Math.sin(z / 23 + p[1]) + 4 * Math.sin(x / 7 + z / 9 + p[2]);
        const cave = Math.sin(x / 9 + p[3]) * Math.sin(z / 11 + p[4]);
        for (let y = 0; y < height; y++) {
          if (y < 4 || cave * Math.sin(y / 5 + p[5]) <= 0.5) terrain.cells[terrain.index(x, y, z)] = 1;
        }
      }
    return terrain;
  }

  index(x, y, z) {
    return x + this.size[0] * (y + this.size[1] * z);
  }

  get(x, y, z) {
    const { size } = this;
    if (x < 0 || y < 0 || z < 0 || x >= size[0] || y >= size[1] || z >= size[2]) return 0;
    return this.cells[this.index(x, y, z)];
  }

  /** The y of the top face of a column. */
  surface(x, z) {
    let y = this.size[1];
    while (y > 0 && !this.get(x, y - 1, z)) y--;
    return y;
  }

  /** Empties the cells whose centres lie in a sphere, and lists those that were solid. */
  dig({ center: [cx, cy, cz], radius }) {
    const removed = [];
    for (let z = cz - radius; z < cz + radius; z++)
      for (let y = cy - radius; y < cy + radius; y++) {
        for (let x = cx - radius; x < cx + radius; x++) {
          if (Math.hypot(x + 0.5 - cx, y + 0.5 - cy, z + 0.5 - cz) > radius || !this.get(x, y, z)) continue;
          this.cells[this.index(x, y, z)] = 0;
          removed.push([x, y, z]);
        }
      }
    return removed;
  }

  /** Distance along a unit ray to the first solid cell; Infinity for a miss. */
  rayDistance(origin, direction, maxDistance) {
    const cell = origin.map(Math.floor);
    const exit = (i) =>
      direction[i] ? (cell[i] + (direction[i] > 0 ? 1 : 0) - origin[i]) / direction[i] : Infinity;
    for (let t = 0; t <= maxDistance; ) {
      if (this.get(...cell)) return t;
      const exits = [0, 1, 2].map(exit);
      t = Math.min(...exits);
      const axis = exits.indexOf(t);
      cell[axis] += Math.sign(direction[axis]);
    }
    return Infinity;
  }
}
