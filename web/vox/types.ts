/** One placed model, in cells with y up, ready for `setRegion(min, size, blocks)`. */
export interface VoxModel {
  /** The low corner of the model's box. */
  min: Record<"x" | "y" | "z", number>;
  /** The cells along each axis of that box. */
  size: Record<"x" | "y" | "z", number>;
  /** Each cell's colour index, at `x + size.x * (y + size.y * z)`; 0 is empty. No other model shares it. */
  blocks: Uint8Array;
}

/** What a `.vox` file shows. */
export interface VoxFile {
  /** Every visible model that is not empty, once for each place where it stands. Their boxes may overlap. */
  models: VoxModel[];
  /** Red, green, blue and alpha for each of the 256 block types. Type 0 is all zeros. */
  palette: Uint8Array;
  /**
   * The block type for each number, from 1 to 255, that the artist sees in MagicaVoxel's palette. The two differ
   * once colours were dragged to other slots. Entry 0 is 0.
   */
  blockOfSlot: Uint8Array;
}

/** How much `parseVox` may allocate. */
export interface VoxOptions {
  /** The most cells, a byte each, that the boxes of all placed models may hold together. Default 2^28. */
  maxCells?: number | undefined;
}
