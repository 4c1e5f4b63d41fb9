import type { Camera, Entity } from "@galacean/engine";
import type { Physics, Scene } from "scree-physics";
import type { ScreePhysics } from "scree-physics/galacean";
import type { Hud } from "./ui/hud.js";
import type { Input } from "./ui/input.js";

/** What a demo is given to build on. All that it adds here is cleared away when it ends. */
export interface Stage {
  physics: Physics;
  backend: ScreePhysics;
  root: Entity;
  camera: Camera;
  hud: Hud;
  input: Input;
}

/** A running demo. */
export interface Demo {
  scene: Scene;
  /** Plays one fixed step. A demo without it is stepped by Galacean. */
  step?(dt: number): void;
  /** Prepares a frame, also while paused. `alpha` blends between the last two steps. */
  draw(alpha: number): void;
}
