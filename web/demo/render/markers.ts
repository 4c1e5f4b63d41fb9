import type { Entity } from "@galacean/engine";
import type { Vec3 } from "scree-physics";
import { hash } from "../world/random.js";
import { Instances } from "./instances.js";
import { Lines } from "./lines.js";
import { roundedBox } from "./meshes.js";

/** The ends of a unit cube's twelve edges, a little outside its faces. */
const EDGES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7].flatMap((corner) =>
  [1, 2, 4].map((bit) => (corner & bit ? 1.004 : -0.004)),
);

/** Outlines one cell. */
export class CellOutline {
  private readonly lines: Lines;
  private readonly positions = new Float32Array(EDGES.length);
  private readonly colors = new Float32Array(EDGES.length).fill(1);

  constructor(parent: Entity) {
    this.lines = new Lines(parent);
  }

  show(cell: Vec3 | null | undefined): void {
    if (!cell) {
      this.lines.hide();
      return;
    }
    for (let index = 0; index < EDGES.length; index += 3) {
      this.positions[index] = cell.x + EDGES[index];
      this.positions[index + 1] = cell.y + EDGES[index + 1];
      this.positions[index + 2] = cell.z + EDGES[index + 2];
    }
    this.lines.set(this.positions, this.colors);
  }
}

const FIRE_SECONDS = 0.45;

/** The flames of explosions. */
export class Fireballs {
  private readonly instances: Instances;
  private readonly puffs: { age: number; radius: number; color: number }[] = [];

  constructor(parent: Entity) {
    this.instances = new Instances(parent, roundedBox(3, false));
  }

  add(center: Vec3, reach: number): void {
    for (let puff = 0; puff < 14; puff++) {
      const [x, y, z] = [0, 1, 2].map((axis) => 1.2 * reach * (hash(puff, axis) - 0.5));
      const color = [0xffe08a, 0xffa63d, 0xff6b3d][puff % 3];
      const position = { x: center.x + x, y: center.y + y + reach / 4, z: center.z + z };
      this.instances.add({ type: "sphere", radius: 0.01 }, { color }, position);
      this.puffs.push({ age: 0, radius: reach * (0.2 + 0.25 * hash(puff, 3)), color });
    }
  }

  step(dt: number): void {
    const { instances, puffs } = this;
    for (let index = puffs.length - 1; index >= 0; index--) {
      const puff = puffs[index];
      puff.age += dt / FIRE_SECONDS;
      if (puff.age < 1) {
        const radius = puff.radius * Math.sin(Math.PI * Math.sqrt(puff.age));
        instances.restyle(index, { type: "sphere", radius }, { color: puff.color, glow: 1 - puff.age });
      } else {
        instances.remove(index);
        puffs[index] = puffs[puffs.length - 1];
        puffs.pop();
      }
    }
  }

  clear(): void {
    this.instances.count = this.puffs.length = 0;
  }

  draw(): void {
    this.instances.draw();
  }
}
