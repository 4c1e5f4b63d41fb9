/** A number from 0 to 1 that depends only on two whole numbers, so that a reset gives the same world. */
export function hash(a: number, b: number): number {
  let bits = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b + 0x9e37, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Smooth hills from 0 to 1, about one unit across. */
export function noise(x: number, z: number): number {
  const [cellX, cellZ] = [Math.floor(x), Math.floor(z)];
  const blend = (from: number, to: number, share: number) => from + (to - from) * smoothstep(0, 1, share);
  const row = (at: number) => blend(hash(cellX, at), hash(cellX + 1, at), x - cellX);
  return blend(row(cellZ), row(cellZ + 1), z - cellZ);
}

/** Eases from 0 at `from` to 1 at `to`. */
export function smoothstep(from: number, to: number, value: number): number {
  const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}
