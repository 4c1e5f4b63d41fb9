/** A seeded generator (mulberry32) that uses integer arithmetic only, so that every JavaScript engine agrees. */
export function seededRandom(seed) {
  let state = seed >>> 0;
  const next = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const range = (low, high) => low + (high - low) * next();
  const below = (count) => Math.floor(next() * count);
  const vector = (reach) => ({ x: range(-reach, reach), y: range(-reach, reach), z: range(-reach, reach) });
  return {
    reseed(newSeed) {
      state = newSeed >>> 0;
    },
    range,
    below,
    vector,
    chance: (probability) => next() < probability,
    pick: (items) => items[below(items.length)],
    rotation: () => ({ ...vector(1), w: range(0.01, 1) }),
  };
}
