// Exact geometry in doubles, for judging engines. Never timed, so written for clarity.
// A body is { shape, position: [x, y, z], rotation: [x, y, z, w] }; scenes/common.mjs lists the shapes.
// Distances and overlaps here are for spheres, boxes and capsules; judge/convex.mjs has the rest.

export const IDENTITY = [0, 0, 0, 1];
export const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const along = (p, d, t) => [p[0] + d[0] * t, p[1] + d[1] * t, p[2] + d[2] * t];
export const length = (a) => Math.sqrt(dot(a, a));
export const distance = (a, b) => length(sub(a, b));
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const unit = (a) => along([0, 0, 0], a, 1 / length(a));
export const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export function rotate(q, v) {
  const t = cross(q, v);
  return along(along(v, t, 2 * q[3]), cross(q, t), 2);
}
export const inverse = (q) => [-q[0], -q[1], -q[2], q[3]];
export const unrotate = (q, v) => rotate(inverse(q), v);
/** The rotation `b`, then `a`. */
export const compose = (a, b) => [...along(along(cross(a, b), a, b[3]), b, a[3]), a[3] * b[3] - dot(a, b)];
export const toLocal = (body, point) => unrotate(body.rotation, sub(point, body.position));
export const toWorld = (body, point) => along(body.position, rotate(body.rotation, point), 1);

export const boundingRadius = (shape) =>
  shape.reach ?? (shape.type === "box" ? length(shape.size) / 2 : shape.radius + (shape.height ?? 0) / 2);

/** Distance from a point to a body's surface; negative inside. */
export function signedDistance(body, point) {
  const { shape } = body;
  const p = toLocal(body, point);
  if (shape.type !== "box") {
    return length([p[0], Math.max(0, Math.abs(p[1]) - (shape.height ?? 0) / 2), p[2]]) - shape.radius;
  }
  const outside = p.map((c, i) => Math.abs(c) - shape.size[i] / 2);
  return length(outside.map((c) => Math.max(c, 0))) + Math.min(0, Math.max(...outside));
}

function convexMinimum(f, low, high) {
  while (high - low > 1e-4) {
    const third = (high - low) / 3;
    if (f(low + third) < f(high - third)) high -= third;
    else low += third;
  }
  return f((low + high) / 2);
}

function boxOverlap(a, b) {
  const [axesA, axesB] = [a, b].map((box) => AXES.map((axis) => rotate(box.rotation, axis)));
  const reach = (box, axes, n) =>
    axes.reduce((sum, axis, i) => sum + (Math.abs(dot(axis, n)) * box.shape.size[i]) / 2, 0);
  const offset = sub(b.position, a.position);
  let depth = Infinity;
  for (const n of [...axesA, ...axesB, ...axesA.flatMap((u) => axesB.map((v) => cross(u, v)))]) {
    if (length(n) < 1e-4) continue;
    depth = Math.min(depth, (reach(a, axesA, n) + reach(b, axesB, n) - Math.abs(dot(offset, n))) / length(n));
    if (depth < 0) break;
  }
  return depth;
}

/** How deep two bodies overlap; zero or less when they do not. */
export function penetration(a, b) {
  if (a.shape.type === "box") return b.shape.type === "box" ? boxOverlap(a, b) : penetration(b, a);
  const half = (a.shape.height ?? 0) / 2;
  return a.shape.radius - convexMinimum((y) => signedDistance(b, toWorld(a, [0, y, 0])), -half, half);
}

/** Distance along a unit ray to a body, by sphere tracing; Infinity for a miss. */
export function rayDistance(body, origin, direction, maxDistance) {
  let previous = Infinity;
  for (let t = 0; t <= maxDistance; ) {
    const gap = signedDistance(body, along(origin, direction, t));
    if (gap < 1e-5) return t;
    if (gap >= previous) break; // the body is convex, so the ray is leaving for good
    previous = gap;
    t += gap;
  }
  return Infinity;
}

/** Buckets items by position; near(p) lists at least those within `cell` of p. */
export function createGrid(items, cell) {
  const buckets = new Map();
  const key = (p, x, y, z) =>
    Math.floor(p[0] / cell) + x + 4096 * (Math.floor(p[1] / cell) + y + 4096 * (Math.floor(p[2] / cell) + z));
  items.forEach((item, index) => {
    const k = key(item.position, 0, 0, 0);
    if (!buckets.has(k)) buckets.set(k, []);
    buckets.get(k).push(index);
  });
  return function near(p) {
    const found = [];
    for (let x = -1; x <= 1; x++)
      for (let y = -1; y <= 1; y++)
        for (let z = -1; z <= 1; z++) {
          const bucket = buckets.get(key(p, x, y, z));
          if (bucket) found.push(...bucket);
        }
    return found;
  };
}
