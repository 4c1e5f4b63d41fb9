export const vec = (x = 0, y = 0, z = 0) => ({ x, y, z });

/** Makers of values. Round numbers are common, since exact ties and touches are where geometry breaks. */
export function makeValues(random, extreme) {
  const { chance, pick, range, below } = random;
  const edge = (usual, ...edges) => (extreme && chance(0.04) ? pick(edges) : usual);
  const number = (low, high) =>
    chance(0.3) ? Math.max(low, Math.round(range(low, high) * 2) / 2) : range(low, high);
  const triple = (make) => vec(make(), make(), make());
  const signed = (reach, limit) =>
    triple(() => edge(number(-reach, reach), limit, -limit, limit / 1000, 1e-19, -0));
  const amount = (high, limit) => edge(number(0, high), 0, 1e-19, 1e-6, limit / 1000, limit);
  const size = (high) => edge(number(0.1, high), 0, 1e-19, 1e-4, 100, 1e6);
  const flag = () => chance(0.5);
  const values = {
    edge,
    number,
    triple,
    signed,
    amount,
    size,
    flag,
    maybe: (make) => (flag() ? make() : undefined),
    maximum: (high) => (chance(0.5) ? Infinity : amount(high, 1e30)),
    point: () => signed(4, 1e7),
    rotation: () =>
      chance(0.4)
        ? pick([
            { ...vec(), w: 1 },
            { ...vec(1), w: 1 },
            { ...vec(0, 0, 1), w: 0 },
          ])
        : random.rotation(),
    direction: () =>
      chance(0.4)
        ? pick([vec(1), vec(0, -1), vec(0, 1e-30, -1)])
        : { ...random.vector(1), x: range(0.01, 1) },
    axes: () => triple(() => chance(0.3)),
    mask: () => pick([-1, below(16)]),
    cell: () => triple(() => edge(below(14) - 7, -(2 ** 20), 2 ** 20 - 16)),
    scale: () => triple(() => edge(pick([1, 1, -1]) * number(0.25, 2), 1e-6, -1e-3, 1e3)),
    convex: () =>
      pick([
        values.characterShape,
        values.characterShape,
        () => ({ type: pick(["cylinder", "cone"]), radius: size(1), height: size(2) }),
        () => ({
          type: "hull",
          points: Array.from({ length: 3 * (1 + below(12)) }, () => edge(number(-1, 1), 1e-19, 1000)),
          scale: values.maybe(values.scale),
        }),
      ])(),
    characterShape: () =>
      pick([
        () => ({ type: "sphere", radius: size(1) }),
        () => ({ type: "box", size: triple(() => size(3)) }),
        () => ({ type: "capsule", radius: size(0.7), height: size(2) }),
      ])(),
    pose: () => ({ position: values.point(), rotation: values.maybe(values.rotation) }),
  };
  return values;
}
