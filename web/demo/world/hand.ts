// Dragging bodies about, with a grab joint.
import type { Camera } from "@galacean/engine";
import type { CastOptions, GrabJoint, Scene, Vec3 } from "scree-physics";
import { rayThrough } from "../render/orbit.js";
import type { Hold } from "../ui/input.js";
import { along } from "./vectors.js";

const BODIES: CastOptions = { filter: ({ collider }) => collider.type === "dynamic" };

/** Ends the grabs of a scene: the moment of a snapshot or a save may have had one. */
export function dropAll(scene: Scene): void {
  for (const joint of scene.joints.filter(({ type }) => type === "grab")) joint.destroy();
}

export class Hand {
  private joint: GrabJoint | undefined;
  private distance = 0;

  constructor(private readonly scene: Scene) {}

  get isHolding(): boolean {
    return this.joint?.destroyed === false;
  }

  /** Takes the body that a ray hits first, by that point. @returns whether there was one. */
  grab(origin: Vec3, direction: Vec3, options = BODIES): boolean {
    this.release();
    const hit = this.scene.raycast(origin, direction, options);
    if (hit?.shape.collider.type !== "dynamic") return false;
    this.joint = this.scene.addJoint({ type: "grab", a: hit.shape.collider, anchor: hit.point });
    this.distance = hit.distance;
    return true;
  }

  /** Pulls it to the point of a ray that is as far away as it was. */
  pull(origin: Vec3, direction: Vec3): void {
    if (this.isHolding) this.joint?.setTarget(along(origin, direction, this.distance));
  }

  release(): void {
    this.joint?.destroy();
  }

  /** Takes the body under a point of the screen, from 0 to 1 across and down. */
  grabThrough(camera: Camera, x: number, y: number): Hold | undefined {
    const { origin, direction } = rayThrough(camera, x, y);
    if (!this.grab(origin, direction)) return undefined;
    return {
      move: (x, y) => {
        const { origin, direction } = rayThrough(camera, x, y);
        this.pull(origin, direction);
      },
      release: () => this.release(),
    };
  }
}
