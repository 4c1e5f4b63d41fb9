// The meshes of `Instances`. A vertex is a corner of the solid's core, then the direction from it to the surface.

export interface SolidMesh {
  vertices: number[];
  indices: number[];
}

/**
 * A cube's faces blown up to a sphere, and cut into eighths. `segments` cut each eighth of a turn. Without `hasCore` it
 * draws only spheres, in fewer triangles.
 */
export function roundedBox(segments: number, hasCore: boolean): SolidMesh {
  const half = Array.from({ length: segments + 1 }, (_, index) =>
    Math.tan((index / segments) * (Math.PI / 4)),
  );
  const cuts = [
    ...half.toReversed().map((slope) => ({ side: -1, slope: -slope })),
    ...half.map((slope) => ({ side: 1, slope })),
  ];
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let face = 0; face < 6; face++) {
    const [axis, sign] = [face >> 1, face & 1 ? 1 : -1];
    const toAxes = (values: number[]) => values.map((_, index) => values[(index + 3 - axis) % 3]);
    for (const [row, v] of cuts.entries()) {
      for (const [column, u] of cuts.entries()) {
        const length = Math.hypot(1, u.slope, v.slope);
        const here = vertices.length / 6;
        vertices.push(...toAxes([sign, sign * u.side, v.side]));
        vertices.push(...toAxes([sign / length, (sign * u.slope) / length, v.slope / length]));
        const joinsEighths = row === half.length || column === half.length;
        if (row === 0 || column === 0 || (joinsEighths && !hasCore)) continue;
        const below = here - cuts.length;
        indices.push(below - 1, below, here, below - 1, here, here - 1);
      }
    }
  }
  return { vertices, indices };
}

/** A cylinder along y with round rims. */
export function cylinder(sides: number): SolidMesh {
  // From the middle of the bottom to that of the top: the core's radius and height, and the direction's.
  const profile = [
    [0, -1, 0, -1],
    [1, -1, 0, -1],
    [1, -1, 1, 0],
    [1, 1, 1, 0],
    [1, 1, 0, 1],
    [0, 1, 0, 1],
  ];
  const vertices: number[] = [];
  const indices: number[] = [];
  for (const [ring, [radius, y, outward, upward]] of profile.entries()) {
    for (let side = 0; side <= sides; side++) {
      const [x, z] = [Math.sin((2 * Math.PI * side) / sides), Math.cos((2 * Math.PI * side) / sides)];
      const here = vertices.length / 6;
      const below = here - sides - 1;
      vertices.push(radius * x, y, radius * z, outward * x, upward, outward * z);
      if (ring > 0 && side > 0) indices.push(below - 1, below, here, below - 1, here, here - 1);
    }
  }
  return { vertices, indices };
}
