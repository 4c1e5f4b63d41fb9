import { readFileSync } from "node:fs";
import { parseVox } from "scree-physics/vox";
import { describe, expect, test } from "vitest";
import { addGrid, expectNear, run, sharedEngine, vec } from "../api/support.js";
import { cellsOf, inWorld, worldCenter } from "./support.js";

const makeScene = sharedEngine();
const [pavilion] = parseVox(
  readFileSync(new URL("../../../web/demo/assets/pavilion.vox", import.meta.url)),
).models;

const [GROUND, WATER] = [100, 101];
const ROOF_TYPES = [5, 9];
/** Its four pillars are 12 cells high. The layers of its roof are squares of 11, 9, 7, 5, 3 and 1 cells. */
const [EAVES, ROOF_CELLS] = [12, 286];
const PILLARS = [1.5, 9.5].flatMap((x) => [1.5, 9.5].map((z) => [x, z]));

function settle(scene, grids) {
  const isAsleep = () => grids.every(({ collider }) => collider.sleeping);
  for (let steps = 0; steps < 3600 && !isAsleep(); steps += 30) run(scene, 30);
  expect(isAsleep()).toBe(true);
}

describe("a .vox building", () => {
  test.each([
    ["wood", 500],
    ["stone", 2500],
  ])(
    "loses its pillars, and its roof of %s falls whole, is dug, breaks again and meets a flood",
    (_, density) => {
      const scene = makeScene();
      const land = addGrid(scene);
      land.setBlockType(GROUND, { anchor: true });
      land.setBlockType(WATER, { fluid: {} });
      for (const block of ROOF_TYPES) land.setBlockType(block, { density });
      land.fill(vec(-30, -2, -30), vec(40, 0, 40), GROUND);
      land.setRegion(vec(), pavilion.size, pavilion.blocks, { skipEmpty: true });
      const only = [...new Set(pavilion.blocks)];

      const freed = PILLARS.map(([x, z]) =>
        [10, 6, 2].flatMap((y) => {
          land.fillSphere(vec(x, y, z), 2, 0, { only });
          const { pieces } = land.split({ minCells: 10 });
          scene.explode(vec(x, y, z), 6, 20_000);
          run(scene, 1);
          return pieces;
        }),
      );
      expect(freed.map((pieces) => pieces.length)).toEqual([0, 0, 0, 1]);
      const [roof] = freed[3];
      settle(scene, [roof]);
      expect([roof.cellCount, roof.collider.mass]).toEqual([ROOF_CELLS, ROOF_CELLS * density]);
      expect(land.getBounds().max.y).toBe(0);
      expectNear(roof.collider.getPosition().y, -EAVES, 0.01);

      const peak = inWorld(roof.collider, vec(5.5, 30, 5.5));
      const hit = scene.raycast(peak, vec(0, -1, 0));
      expect([hit.shape === roof, hit.voxel]).toEqual([true, vec(5, 17, 5)]);
      roof.set(5, 17, 5, 0);
      expect(roof.split().pieces).toEqual([]);
      expectNear(scene.raycast(peak, vec(0, -1, 0)).point.y, 5, 0.01);

      // A trench at x = 3 leaves layers of 3 by 11, 2 by 9 and 1 by 7 cells on its far side.
      roof.fill(vec(3, EAVES, 0), vec(4, 20, 11), 0);
      const parts = [roof, ...roof.split().pieces];
      expect(parts.map((part) => part.cellCount)).toEqual([ROOF_CELLS - 1 - 32 - 58, 58]);
      settle(scene, parts);

      land.fill(vec(-30, 0, -30), vec(40, 20, 40), WATER);
      run(scene, 1);
      settle(scene, parts);
      for (const part of parts) {
        if (density > 1000) {
          expectNear(part.collider.getPosition().y, -EAVES, 0.01);
          continue;
        }
        // It displaces its weight, so half of it is under. Each cell is sampled at 4³ points.
        const heights = cellsOf(part).flatMap(([x, y, z]) =>
          Array.from({ length: 64 }, (_point, i) => {
            const [u, v, w] = [i & 3, (i >> 2) & 3, i >> 4].map((k) => (k + 0.5) / 4);
            return inWorld(part.collider, vec(x + u, y + v, z + w)).y;
          }),
        );
        expectNear(heights.filter((y) => y < 20).length / heights.length, 0.5, 0.03);
        expectNear(worldCenter(part.collider).y, 20, 1);
      }
    },
  );
});
