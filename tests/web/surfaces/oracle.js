// Rays and distances by brute force, in doubles.
import { add, cross, dot, length, rotate, scale, vec } from "../api/support.js";

export const minus = (a, b) => vec(a.x - b.x, a.y - b.y, a.z - b.z);
export const unit = (a) => scale(a, 1 / length(a));
export const normalOf = ([a, b, c]) => unit(cross(minus(b, a), minus(c, a)));

export function randomPose(random, reach) {
  const { x, y, z, w } = random.rotation();
  const size = Math.hypot(x, y, z, w);
  return { position: random.vector(reach), rotation: { x: x / size, y: y / size, z: z / size, w: w / size } };
}

/** From 0.5 to 2 on each axis, of either sign. */
export const randomScale = (random) =>
  vec(...[0, 1, 2].map(() => random.range(0.5, 2) * random.pick([1, -1])));

/** Where triangles are in the world. */
export const placed = (triangles, { position, rotation }, by = vec(1, 1, 1)) =>
  triangles.map((corners) =>
    corners.map(({ x, y, z }) => add(position, rotate(rotation, vec(x * by.x, y * by.y, z * by.z)))),
  );

/** The first triangle along a ray. With a positive `slack`, in metres, triangles are that much larger. */
export function firstAlongRay(triangles, origin, direction, slack, accepts = () => true) {
  let first = { distance: Infinity };
  for (const [index, corners] of triangles.entries()) {
    const normal = normalOf(corners);
    const distance = dot(minus(corners[0], origin), normal) / dot(direction, normal);
    if (!(distance >= 0 && distance < first.distance) || !accepts(dot(direction, normal) < 0)) continue;
    const point = add(origin, scale(direction, distance));
    const isWithin = (corner, k) =>
      dot(cross(unit(minus(corners[(k + 1) % 3], corner)), minus(point, corner)), normal) >= -slack;
    if (corners.every(isWithin)) first = { distance, index };
  }
  return first;
}

function toSegment(x, y, x0, y0, x1, y1) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const t = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)));
  return Math.sqrt((x - x0 - t * dx) ** 2 + (y - y0 - t * dy) ** 2);
}

const fromBox = (x, y, z) =>
  Math.sqrt(Math.max(x, 0) ** 2 + Math.max(y, 0) ** 2 + Math.max(z, 0) ** 2) + Math.min(0, Math.max(x, y, z));

/** The signed distance of a point from a shape of `convexKinds`, in the shape's frame. */
function distanceFunction({ type, radius, height, size, points }) {
  const { abs, max, min, sqrt } = Math;
  if (type === "sphere") return (x, y, z) => sqrt(x * x + y * y + z * z) - radius;
  if (type === "capsule") return (x, y, z) => sqrt(x * x + max(0, abs(y) - height / 2) ** 2 + z * z) - radius;
  if (type === "cylinder")
    return (x, y, z) => fromBox(sqrt(x * x + z * z) - radius, abs(y) - height / 2, -1e9);
  if (type === "cone") {
    return (x, y, z) => {
      const [out, up] = [sqrt(x * x + z * z), y + height / 2];
      const distance = min(toSegment(out, up, 0, 0, radius, 0), toSegment(out, up, radius, 0, 0, height));
      return up > 0 && out / radius + up / height < 1 ? -distance : distance;
    };
  }
  const half = size ? scale(size, 0.5) : vec(...points.slice(0, 3).map(abs));
  return (x, y, z) => fromBox(abs(x) - half.x, abs(y) - half.y, abs(z) - half.z);
}

/** The least value of a convex function from 0 to 1, by golden sections. */
function least(valueAt) {
  const share = (Math.sqrt(5) - 1) / 2;
  let [low, high, left, right] = [0, 1, valueAt(1 - share), valueAt(share)];
  for (let round = 0; round < 26; round++) {
    if (left < right) {
      high = low + share * (high - low);
      right = left;
      left = valueAt(high - share * (high - low));
    } else {
      low = high - share * (high - low);
      left = right;
      right = valueAt(low + share * (high - low));
    }
  }
  return Math.min(left, right);
}

/** The distance from a shape to the nearest triangle. Negative, it is how far the deepest point of one is inside. */
export function gapTo(triangles, shape, { position, rotation }) {
  const distanceOf = distanceFunction(shape);
  const back = { ...scale(rotation, -1), w: rotation.w };
  let gap = Infinity;
  for (const corners of triangles) {
    const [a, b, c] = corners.map((corner) => rotate(back, minus(corner, position)));
    const [u, v] = [minus(b, a), minus(c, b)];
    if (distanceOf(b.x, b.y, b.z) - Math.max(length(u), length(v)) > gap) continue;
    const at = (s, t) =>
      distanceOf(a.x + s * u.x + t * v.x, a.y + s * u.y + t * v.y, a.z + s * u.z + t * v.z);
    gap = Math.min(
      gap,
      least((s) => least((t) => at(s, s * t))),
    );
  }
  return gap;
}

/** Triangles at random, with sides of up to `size`. */
export const scattered = (random, count, reach, size) =>
  Array.from({ length: count }, () => {
    const center = random.vector(reach);
    return [0, 1, 2].map(() => add(center, random.vector(size / 2)));
  });
