import { type Attributes, damaged, type Reader } from "./reader.js";

export type Triple = [number, number, number];
type Axis = 0 | 1 | 2;

/** A quarter turn or a mirror, then a shift: coordinate i becomes `sign * point[axis] + shift` of row i. */
export type Placement = [PlacementRow, PlacementRow, PlacementRow];

export interface PlacementRow {
  axis: Axis;
  sign: number;
  shift: number;
}

/** Takes a file's x, y, z to x, z, -y. */
export const Y_UP: Placement = [
  { axis: 0, sign: 1, shift: 0 },
  { axis: 2, sign: 1, shift: 0 },
  { axis: 1, sign: -1, shift: 0 },
];

/** `inner`, then `outer`. */
export function compose(outer: Placement, inner: Placement): Placement {
  return outer.map(({ axis, sign, shift }) => ({
    axis: inner[axis].axis,
    sign: sign * inner[axis].sign,
    shift: sign * inner[axis].shift + shift,
  })) as Placement;
}

/**
 * From a transform's frame. Bits 0-1 and 2-3 of `_r` are the axes of the first two rows,
 * and bits 4 to 6 make each row negative.
 */
export function readPlacement({ _t = "0 0 0", _r = "4" }: Attributes, chunk: Reader): Placement {
  const shifts = _t.trim().split(/\s+/).map(Number);
  if (shifts.length !== 3 || !shifts.every((shift) => shift === (shift | 0))) {
    throw damaged(
      `${chunk.name} has the translation ${JSON.stringify(_t)}, which is not three whole numbers`,
    );
  }
  const bits = Number(_r);
  const [first, second] = [bits & 3, (bits >> 2) & 3];
  if (bits !== (bits & 255) || first === 3 || second === 3 || first === second) {
    throw damaged(`${chunk.name} has the rotation ${JSON.stringify(_r)}, which is no turn or mirror`);
  }
  return [first, second, 3 - first - second].map((axis, row) => ({
    axis,
    sign: bits & (16 << row) ? -1 : 1,
    shift: shifts[row],
  })) as Placement;
}
