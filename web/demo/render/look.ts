// A shape's look is a number in its `userData`. So a scene that is rewound, or opened from a file, is drawn as it was.
import type { Shape } from "scree-physics";

/** How a solid looks. */
export interface Look {
  /** As 0xRRGGBB. */
  color: number;
  /** The light of its own, as a multiple of its colour. */
  glow?: number | undefined;
  /** How it shines. Default: as paint. */
  finish?: "metal" | "cloth" | undefined;
  /** A white band, which shows that it rolls. */
  stripe?: boolean | undefined;
}

const COLORS = 2 ** 24;
const GLOW_LEVELS = 20;
const FINISHES = [undefined, "metal", "cloth"] as const;

export function packLook({ color, glow = 0, finish, stripe = false }: Look): number {
  return (
    color + COLORS * (FINISHES.indexOf(finish) + 4 * Number(stripe) + 8 * Math.round(glow * GLOW_LEVELS))
  );
}

/** A shape with none is not seen. */
export function lookOf({ userData }: Shape): Look | undefined {
  if (typeof userData !== "number") return undefined;
  const bits = Math.floor(userData / COLORS);
  return {
    color: userData % COLORS,
    finish: FINISHES[bits & 3],
    stripe: (bits & 4) !== 0,
    glow: (bits >> 3) / GLOW_LEVELS,
  };
}
