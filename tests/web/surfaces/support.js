// Levels to test on, as plain mesh data.
import { add, box, capsule, scale, sphere, vec } from "../api/support.js";

const numbers = (points) => points.flatMap(({ x, y, z }) => [x, y, z]);

/** Unwelded triangles, each a list of three points. */
export const soup = (triangles) => ({ positions: numbers(triangles.flat()) });
export const meshShape = (triangles, rest = {}) => ({ type: "mesh", ...soup(triangles), ...rest });

export const quad = (a, b, c, d) => [
  [a, b, c],
  [a, c, d],
];

/** A level rectangle that faces up. */
export const floor = (x0, z0, x1, z1, y = 0) =>
  quad(vec(x0, y, z0), vec(x0, y, z1), vec(x1, y, z1), vec(x1, y, z0));

/** The twelve triangles of a box, facing out. */
export function cuboid(min, max) {
  const corner = (bits) => vec((bits & 1 ? max : min).x, (bits & 2 ? max : min).y, (bits & 4 ? max : min).z);
  const faces = ["0462", "1375", "0154", "2673", "0231", "4576"];
  return faces.flatMap((face) => quad(...[...face].map(corner)));
}

/** A flat strip along x as the worst of exporters writes it: T-junctions, both windings, doubles and slivers. */
export function flatSoup(random, length, width = 4) {
  const triangles = [];
  for (let x = -2; x < length; ) {
    const next = x + random.range(0.05, 1.2);
    for (let z = -width / 2; z < width / 2; ) {
      const far = z + random.range(0.05, 1.2);
      for (const triangle of floor(x, z, next, far)) {
        triangles.push(random.chance(0.5) ? triangle : [...triangle].reverse());
        if (random.chance(0.1)) triangles.push(triangle);
        if (random.chance(0.1))
          triangles.push([triangle[0], triangle[1], add(triangle[1], vec(1e-5, -1e-6, 0))]);
      }
      z = far;
    }
    x = next;
  }
  return triangles;
}

/** 20 × 4ⁿ triangles around the origin, facing out. */
export function icosphere(divisions, radius = 1) {
  const onSphere = (point) => scale(point, radius / Math.hypot(point.x, point.y, point.z));
  const ring = (index) => {
    const angle = (Math.PI * (index % 10)) / 5;
    return onSphere(vec(2 * Math.cos(angle), index % 2 ? -1 : 1, -2 * Math.sin(angle)));
  };
  let triangles = [0, 2, 4, 6, 8].flatMap((index) => [
    [vec(0, radius, 0), ring(index), ring(index + 2)],
    [ring(index), ring(index + 1), ring(index + 2)],
    [ring(index + 1), ring(index + 3), ring(index + 2)],
    [vec(0, -radius, 0), ring(index + 3), ring(index + 1)],
  ]);
  for (let round = 0; round < divisions; round++) {
    triangles = triangles.flatMap(([a, b, c]) => {
      const [ab, bc, ca] = [add(a, b), add(b, c), add(c, a)].map(onSphere);
      return [
        [a, ab, ca],
        [ab, b, bc],
        [ca, bc, c],
        [ab, bc, ca],
      ];
    });
  }
  return triangles;
}

/** The desc of a height field whose heights are `heightAt(column, row)`. */
export function fieldShape(columns, rows, heightAt, rest = {}) {
  const heights = Float32Array.from({ length: columns * rows }, (_, i) =>
    heightAt(i % columns, Math.floor(i / columns)),
  );
  return { type: "heightField", columns, rows, heights, ...rest };
}

/** The triangles that the manual says a height field has, before its scale. */
export function trianglesOfField({ columns, rows, heights }, isHole = () => false) {
  const at = (column, row) => vec(column, heights[column + columns * row], row);
  const triangles = [];
  for (let row = 0; row < rows - 1; row++) {
    for (let column = 0; column < columns - 1; column++) {
      if (isHole(column, row)) continue;
      const [near, far] = [at(column + 1, row), at(column, row + 1)];
      triangles.push([at(column, row), far, near], [near, far, at(column + 1, row + 1)]);
    }
  }
  return triangles;
}

/** One shape of each convex kind, which is `size` tall. The hull is a box. */
export function convexKinds(size) {
  const corners = cuboid(vec(-0.6 * size, -0.5 * size, -0.4 * size), vec(0.6 * size, 0.5 * size, 0.4 * size));
  return {
    sphere: sphere(size / 2),
    box: box(1.2 * size, size, 0.8 * size),
    capsule: capsule(0.3 * size, 0.4 * size),
    cylinder: { type: "cylinder", radius: 0.6 * size, height: size },
    cone: { type: "cone", radius: 0.6 * size, height: size },
    hull: { type: "hull", points: numbers(corners.flat()) },
  };
}

export const ICE = { friction: 0, frictionCombine: "min" };
