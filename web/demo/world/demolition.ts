// Taking cells out of voxel grids, so that what they held up falls.
import type { Scene, Vec3, VoxelShape } from "scree-physics";
import type { SceneView } from "../render/scene-view.js";
import { blast } from "./blast.js";
import { addBody, box } from "./bodies.js";
import { along, cellAt, plus } from "./vectors.js";

/** Of chips and rubble, which are for show: a tool's ray and the player pass through them. */
export const RUBBLE_LAYER = 3;
const MAX_RUBBLE = 300;

export class Demolition {
  constructor(
    private readonly scene: Scene,
    private readonly view: SceneView,
  ) {}

  /** Empties one cell, of the land or of a piece that came loose, and leaves a chip at `point`. */
  dig(grid: VoxelShape, cell: Vec3, point: Vec3): void {
    this.addRubble(point, 0.3 * grid.voxelSize, grid.get(cell.x, cell.y, cell.z));
    grid.set(cell.x, cell.y, cell.z, 0);
    this.view.touch(grid, cell, plus(cell, 1));
    this.settle(grid);
  }

  /** Blows a ball out of every grid in reach, and throws what is loose. @returns how many cells it emptied. */
  bomb(center: Vec3, radius: number): number {
    let emptied = 0;
    for (const grid of this.scene.overlap({ type: "sphere", radius }, { position: center })) {
      if (grid.type !== "voxels") continue;
      // Some of the cells live on as rubble.
      for (let index = 0; index < 64; index++) {
        const offset = { x: (index & 3) - 1.5, y: ((index >> 2) & 3) - 1.5, z: (index >> 4) - 1.5 };
        const point = along(center, offset, 0.3 * radius);
        const { x, y, z } = cellAt(grid.toCells(point));
        this.addRubble(point, 0.16 * radius, grid.get(x, y, z));
      }
      const [middle, reach] = [grid.toCells(center), radius / grid.voxelSize];
      emptied += grid.fillSphere(middle, reach, 0);
      this.view.touch(grid, plus(middle, -reach - 1), plus(middle, reach + 1));
      this.settle(grid);
    }
    blast(this.scene, center, 2.2 * radius, 17);
    return emptied;
  }

  /** Makes a body of each piece that an edit has cut off. The view finds those by itself. */
  private settle(grid: VoxelShape): void {
    const { pieces, crumbs } = grid.split({ minCells: 4 });
    for (const piece of pieces) {
      const bounds = piece.getBounds();
      if (bounds) this.view.touch(grid, bounds.min, bounds.max);
    }
    for (let at = 0; at < crumbs.length; at += 4) {
      const cell = { x: crumbs[at], y: crumbs[at + 1], z: crumbs[at + 2] };
      this.view.touch(grid, cell, plus(cell, 1));
    }
    if (grid.collider.type === "dynamic" && grid.cellCount === 0) grid.collider.destroy();
    const rubble = this.scene.colliders.filter(({ layer }) => layer === RUBBLE_LAYER);
    for (const oldest of rubble.slice(0, -MAX_RUBBLE)) oldest.destroy();
  }

  private addRubble(position: Vec3, size: number, block: number): void {
    if (block === 0) return;
    addBody(this.scene, {
      position,
      angularVelocity: { x: 3, y: 5, z: 1 },
      shape: { ...box(size, size, size), density: 1200 },
      layer: RUBBLE_LAYER,
      color: this.view.colorOf(block),
    });
  }
}
