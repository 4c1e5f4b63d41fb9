/**
 * Reads MagicaVoxel's `.vox` files. It needs no wasm, so it also runs in a worker or a build script.
 *
 * @module scree-physics/vox
 */
export { parseVox } from "./parse.js";
export type { VoxFile, VoxModel, VoxOptions } from "./types.js";
