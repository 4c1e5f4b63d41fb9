import * as G from "../lib/geometry.mjs";

const JITTER = 0.2; // of a cell; under a quarter, no triangle can fold over

/** Distance along a ray to a triangle, from either side; Infinity for a miss. */
function rayToTriangle(origin, direction, [a, b, c]) {
  const normal = G.cross(G.sub(b, a), G.sub(c, a));
  const t = G.dot(G.sub(a, origin), normal) / G.dot(direction, normal);
  const point = G.along(origin, direction, t);
  const inside = (p, q) => G.dot(G.cross(G.sub(q, p), G.sub(point, p)), normal) >= -1e-12;
  return t >= 0 && inside(a, b) && inside(b, c) && inside(c, a) ? t : Infinity;
}

/** A bumpy bowl of cells x cells squares, centred on the origin, each cut into two triangles that face up. */
export class Surface {
  /** An `irregular` one has its vertices off the grid and its cuts either way, so only a mesh can hold it. */
  constructor(random, { cells, cell, irregular = false }) {
    const samples = cells + 1;
    Object.assign(this, { cells, cell, half: (cells * cell) / 2 });
    this.positions = new Float32Array(3 * samples ** 2);
    this.indices = new Uint32Array(6 * cells ** 2);
    const p = Array.from({ length: 4 }, () => random.range(0, 2 * Math.PI));
    const place = (k) => k - cells / 2 + (irregular ? random.range(-JITTER, JITTER) : 0);
    for (let i = 0; i < samples ** 2; i++) {
      const [u, v] = [place(i % samples), place(Math.floor(i / samples))];
      const bowl = (0.15 * (u * u + v * v)) / cells;
      const bumps =
        0.25 * Math.sin(u / 4.1 + p[0]) * Math.sin(v / 4.7 + p[1]) +
        0.06 * Math.sin(u / 1.3 + p[2]) * Math.sin(v / 1.1 + p[3]);
      this.positions.set([u * cell, bowl + bumps, v * cell], 3 * i);
    }
    for (let i = 0; i < cells ** 2; i++) {
      const a = i + Math.floor(i / cells);
      const [b, c, d] = [a + 1, a + samples, a + samples + 1];
      this.indices.set(irregular && random.int(2) ? [a, c, d, a, d, b] : [a, c, b, b, c, d], 6 * i);
    }
  }

  get mesh() {
    return { positions: this.positions, indices: this.indices };
  }

  get field() {
    return {
      samples: this.cells + 1,
      cell: this.cell,
      heights: this.positions.filter((_, i) => i % 3 === 1),
    };
  }

  #corners(triangle) {
    const { positions, indices } = this;
    return [0, 1, 2]
      .map((k) => 3 * indices[3 * triangle + k])
      .map((i) => [positions[i], positions[i + 1], positions[i + 2]]);
  }

  /** At least the triangles within `radius` of a point's x and z, each as a flat hull. */
  trianglesNear([x, , z], radius) {
    const { cells, cell, half } = this;
    const reach = radius + JITTER * cell;
    const span = (c) => [
      Math.max(0, Math.floor((c + half - reach) / cell)),
      Math.min(cells - 1, (c + half + reach) / cell),
    ];
    const [[x0, x1], [z0, z1]] = [span(x), span(z)];
    const found = [];
    for (let row = z0; row <= z1; row++)
      for (let column = x0; column <= x1; column++)
        for (let k = 0; k < 2; k++) {
          const points = this.#corners(2 * (column + cells * row) + k);
          found.push({ shape: { type: "hull", points }, position: [0, 0, 0], rotation: G.IDENTITY });
        }
    return found;
  }

  /** The y of the surface at x and z; -Infinity beyond its edge. */
  heightAt(x, z) {
    const above = [x, 1000, z];
    return (
      1000 -
      Math.min(
        ...this.trianglesNear(above, 0).map(({ shape }) => rayToTriangle(above, [0, -1, 0], shape.points)),
      )
    );
  }

  /** Distance along a unit ray to the surface; Infinity for a miss. It tries every square that the ray passes near. */
  rayDistance(origin, direction, maxDistance) {
    const { positions, indices, cell } = this;
    const [[ox, oy, oz], [dx, dy, dz]] = [origin, direction];
    let best = Infinity;
    for (let square = 0; square < indices.length / 6; square++) {
      const i = 3 * indices[6 * square];
      const x = positions[i] - ox,
        y = positions[i + 1] - oy,
        z = positions[i + 2] - oz;
      if (x * x + y * y + z * z - (x * dx + y * dy + z * dz) ** 2 > 9 * cell * cell) continue;
      for (let k = 0; k < 2; k++)
        best = Math.min(best, rayToTriangle(origin, direction, this.#corners(2 * square + k)));
    }
    return best <= maxDistance ? best : Infinity;
  }
}
