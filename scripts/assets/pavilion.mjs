// A wooden roof on four stone pillars, as a MagicaVoxel file. Its colour indices are the demo's block types.
const [STONE, WOOD, PLANK] = [3, 5, 9];
/** In cells. */
const [SIDE, PILLAR_HEIGHT, ROOF_HEIGHT] = [11, 12, 6];

/** @param {number[]} values */
const integers = (...values) => Buffer.from(Int32Array.from(values).buffer);

/**
 * @param {string} id
 * @param {Buffer} content
 * @param {Buffer} children
 */
const chunk = (id, content, children = Buffer.alloc(0)) =>
  Buffer.concat([Buffer.from(id), integers(content.length, children.length), content, children]);

export function buildPavilion() {
  const middle = (SIDE - 1) / 2;
  const voxels = [];
  for (let x = 0; x < SIDE; x++) {
    for (let y = 0; y < SIDE; y++) {
      const [acrossX, acrossY] = [Math.abs(x - middle), Math.abs(y - middle)];
      const isPillar = acrossX === middle - 1 && acrossY === middle - 1;
      for (let z = 0; z < PILLAR_HEIGHT && isPillar; z++) voxels.push(x, y, z, STONE);
      const ring = Math.max(acrossX, acrossY);
      for (let z = 0; z <= middle - ring; z++) voxels.push(x, y, PILLAR_HEIGHT + z, z % 2 ? PLANK : WOOD);
    }
  }
  const model = Buffer.concat([
    chunk("SIZE", integers(SIDE, SIDE, PILLAR_HEIGHT + ROOF_HEIGHT)),
    chunk("XYZI", Buffer.concat([integers(voxels.length / 4), Buffer.from(voxels)])),
  ]);
  return Buffer.concat([Buffer.from("VOX "), integers(150), chunk("MAIN", Buffer.alloc(0), model)]);
}
