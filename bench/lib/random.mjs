/** Seeded random numbers (a counter through an integer hash), the same on every machine. */
export function createRandom(seed) {
  let counter = Math.imul(seed, 0x2c1b3c6d);
  const next = () => {
    counter = (counter + 0x9e3779b9) | 0;
    let x = counter;
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x ^ (x >>> 16)) >>> 0) / 2 ** 32;
  };
  const range = (min, max) => min + (max - min) * next();
  const unit = (dimensions) => {
    for (;;) {
      const v = Array.from({ length: dimensions }, () => range(-1, 1));
      const length = Math.hypot(...v);
      if (length > 0.1 && length <= 1) return v.map((c) => c / length);
    }
  };
  return {
    range,
    int: (count) => Math.floor(next() * count),
    direction: () => unit(3),
    rotation: () => unit(4),
  };
}
