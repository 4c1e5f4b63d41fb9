import { type Attributes, damaged, type Reader } from "./reader.js";

export type Triple = [number, number, number];
type Axis = 0 | 1 | 2;

/** A rotation by right angles or a mirror, then a translation: coordinate i becomes `sign * point[axis] + translation` of row i. */
export type Transform = [TransformRow, TransformRow, TransformRow];

export interface TransformRow {
  axis: Axis;
  sign: number;
  translation: number;
}

/** Takes a file's x, y, z to x, z, -y. */
export const Y_UP: Transform = [
  { axis: 0, sign: 1, translation: 0 },
  { axis: 2, sign: 1, translation: 0 },
  { axis: 1, sign: -1, translation: 0 },
];

/** `inner`, then `outer`. */
export function compose(outer: Transform, inner: Transform): Transform {
  return outer.map(({ axis, sign, translation }) => ({
    axis: inner[axis].axis,
    sign: sign * inner[axis].sign,
    translation: sign * inner[axis].translation + translation,
  })) as Transform;
}

/**
 * From a transform's frame. Bits 0-1 and 2-3 of `_r` are the axes of the first two rows,
 * and bits 4 to 6 make each row negative.
 */
export function readTransform({ _t = "0 0 0", _r = "4" }: Attributes, chunk: Reader): Transform {
  const translations = _t.trim().split(/\s+/).map(Number);
  if (translations.length !== 3 || !translations.every((translation) => translation === (translation | 0))) {
    throw damaged(
      `${chunk.name} has the translation ${JSON.stringify(_t)}, which is not three whole numbers`,
    );
  }
  const bits = Number(_r);
  const [first, second] = [bits & 3, (bits >> 2) & 3];
  if (bits !== (bits & 255) || first === 3 || second === 3 || first === second) {
    throw damaged(`${chunk.name} has the rotation ${JSON.stringify(_r)}, which is no rotation or mirror`);
  }
  return [first, second, 3 - first - second].map((axis, row) => ({
    axis,
    sign: bits & (16 << row) ? -1 : 1,
    translation: translations[row],
  })) as Transform;
}
