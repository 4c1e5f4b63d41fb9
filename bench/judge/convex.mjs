// How deep any two convex bodies overlap, from their farthest points alone. For judging; never timed.
import * as G from "../lib/geometry.mjs";

const TOLERANCE = 1e-4; // m
const MAX_POINTS = 100;
const ORIGIN = [0, 0, 0];
const negate = (v) => G.sub(ORIGIN, v);

/** A shape's farthest point along the unit vector `d`, in its own frame. */
function farthest({ type, size, radius, height = 0, points }, d) {
  const sign = (c) => (c < 0 ? -1 : 1);
  if (type === "hull") return points.reduce((best, p) => (G.dot(p, d) > G.dot(best, d) ? p : best));
  if (type === "box") return size.map((s, i) => (sign(d[i]) * s) / 2);
  const end = [0, (sign(d[1]) * height) / 2, 0];
  if (type === "cylinder") return G.along(end, [d[0], 0, d[2]], radius / (Math.hypot(d[0], d[2]) || 1));
  return G.along(end, d, radius);
}

const farthestOf = (body, d) => G.toWorld(body, farthest(body.shape, G.unrotate(body.rotation, d)));

function face(a, b, c) {
  const normal = G.unit(G.cross(G.sub(b, a), G.sub(c, a)));
  return { corners: [a, b, c], normal, offset: G.dot(normal, a) };
}

/** The faces of a tetrahedron inside the solid that `reach` describes, with normals pointing out. */
function tetrahedron(reach) {
  const fartherOfBoth = (from, d) => {
    const [p, q] = [reach(d), reach(negate(d))];
    return G.dot(G.sub(p, from), d) > G.dot(G.sub(from, q), d) ? p : q;
  };
  const skew = G.unit([0.31, 0.83, 0.47]); // along no face of an upright box
  const [a, b] = [reach(skew), reach(negate(skew))];
  const c = fartherOfBoth(a, G.unit(G.cross(G.sub(b, a), [0.73, -0.19, 0.59])));
  const base = face(a, b, c);
  const d = fartherOfBoth(a, base.normal);
  const [p, q] = G.dot(base.normal, d) > base.offset ? [b, a] : [a, b];
  return [face(p, q, c), face(q, p, d), face(c, q, d), face(p, c, d)];
}

/** Adds a point to a convex polyhedron: the faces it sees give way to a fan from their rim. */
function grow(faces, point) {
  const sees = ({ normal, offset }) => G.dot(normal, point) - offset > 1e-9;
  const edges = faces.filter(sees).flatMap(({ corners: [a, b, c] }) => [
    [a, b],
    [b, c],
    [c, a],
  ]);
  const rim = edges.filter(([a, b]) => !edges.some(([c, d]) => c === b && d === a));
  return [...faces.filter((f) => !sees(f)), ...rim.map(([a, b]) => face(a, b, point))];
}

/**
 * The shortest move that parts `a`, swollen by `margin`, from `b`; zero or less when they are apart.
 * That is the distance from the origin to the boundary of a - b, which a polyhedron grows toward.
 */
export function convexOverlap(a, b, margin = 0) {
  const reach = (d) => G.along(G.sub(farthestOf(a, d), farthestOf(b, negate(d))), d, margin);
  let [faces, depth] = [tetrahedron(reach), Infinity];
  for (let i = 0; i < MAX_POINTS; i++) {
    const nearest = faces.reduce((best, f) =>
      f.offset < best.offset || Number.isNaN(best.offset) ? f : best,
    );
    const point = reach(nearest.normal);
    depth = Math.min(depth, G.dot(point, nearest.normal));
    if (!(depth > 0 && depth - nearest.offset > TOLERANCE)) break;
    faces = grow(faces, point);
  }
  return depth;
}
