const RAMP = [238, 221, 187, 170, 136, 119, 85, 68, 34, 17];

/** By block type. `colors` are a file's, from colour index 1; without them, MagicaVoxel's default. */
export function makePalette(colors: Uint8Array | undefined): Uint8Array {
  const palette = new Uint8Array(4 * 256);
  palette.set(colors ?? defaultColors(), 4);
  return palette;
}

/** By slot of the editor's palette. `indexMap` is a file's, from slot 1; without one, no colour was moved. */
export function makeBlockOfSlot(indexMap: Uint8Array | undefined): Uint8Array {
  const blocks = Uint8Array.from({ length: 256 }, (_, slot) => slot);
  if (indexMap) blocks.set(indexMap, 1);
  return blocks;
}

/** A cube of six levels without its black, then ramps of red, green, blue and grey. */
function defaultColors(): number[] {
  const colors: number[] = [];
  const level = (index: number): number => 255 - 51 * (Math.floor(index) % 6);
  for (let i = 0; i < 215; i++) colors.push(level(i / 36), level(i / 6), level(i), 255);
  for (const channels of [1, 2, 4, 7]) {
    for (const value of RAMP)
      colors.push(...[1, 2, 4].map((channel) => (channels & channel ? value : 0)), 255);
  }
  return colors;
}
