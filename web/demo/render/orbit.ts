import { type Camera, Ray, Vector2, Vector3 } from "@galacean/engine";
import type { Vec3 } from "scree-physics";
import type { Input } from "../ui/input.js";
import { margins } from "../ui/margins.js";

export interface OrbitView {
  target: Vec3;
  /** In radians. */
  yaw: number;
  /** Above the horizon, in radians. */
  pitch: number;
  /** Half of what must stay in view at the target, across and up, in metres. */
  halfWidth: number;
  halfHeight: number;
  /** How far beyond the target shadows reach, in metres. Default: a little more than what is in view. */
  shadowReach?: number;
}

/** The ray through a point of the screen, from 0 to 1 across and down. */
export function rayThrough(camera: Camera, x: number, y: number): Ray {
  return camera.viewportPointToRay(new Vector2(x, y), new Ray());
}

/** A camera that circles a point. It backs off on a narrow screen, and keeps the view clear of the controls. */
export class Orbit {
  private readonly target = new Vector3();
  private zoom = 1;

  constructor(
    private readonly camera: Camera,
    private readonly view: OrbitView,
  ) {
    this.update();
  }

  /** Lets drags turn it, and the wheel or a pinch zoom it. */
  steerBy(input: Input): this {
    input.onDrag = (dx, dy) => {
      this.view.yaw -= dx / 200;
      this.view.pitch = Math.min(Math.max(this.view.pitch + dy / 200, 0.12), 1.5);
    };
    input.onZoom = (factor) => {
      this.zoom = Math.min(Math.max(this.zoom * factor, 0.3), 1.6);
    };
    return this;
  }

  update(): void {
    const { camera, target, view } = this;
    target.copyFrom(view.target);
    const { top, bottom, left } = margins();
    const half = Math.max(
      view.halfHeight / (1 - top - bottom),
      view.halfWidth / camera.aspectRatio / (1 - left),
    );
    const hidden = Math.max(0, view.halfWidth - half * camera.aspectRatio * (1 - 2 * left));
    const distance = (this.zoom * half) / Math.tan((camera.fieldOfView * Math.PI) / 360);
    const level = distance * Math.cos(view.pitch);
    const { transform } = camera.entity;
    transform.setPosition(
      target.x + level * Math.sin(view.yaw),
      target.y + distance * Math.sin(view.pitch),
      target.z + level * Math.cos(view.yaw),
    );
    transform.lookAt(target);
    transform.translate(-this.zoom * hidden, this.zoom * half * (top - bottom), 0);
    // Shadows are spent on what lies around the target.
    camera.nearClipPlane = distance / 8;
    camera.scene.shadowDistance = distance + (view.shadowReach ?? 2.2 * view.halfHeight);
  }

  ray(x: number, y: number): Ray {
    return rayThrough(this.camera, x, y);
  }
}
