import type { Camera, Entity } from "@galacean/engine";
import type { Physics, Scene } from "scree-physics";
import type { ScreePhysics } from "scree-physics/galacean";
import type { SceneView } from "./render/scene-view.js";
import type { Hud, LevelFile } from "./ui/hud.js";
import type { Input } from "./ui/input.js";

/** The numbers of a game that the physics does not hold, such as its score. */
export type GameState = Record<string, number>;

export type { LevelFile };

/** What a demo is given to build on. All that it adds here is cleared away when it ends. */
export interface Stage {
  physics: Physics;
  backend: ScreePhysics;
  root: Entity;
  camera: Camera;
  hud: Hud;
  input: Input;
  /** The scene of the file that was opened, which the demo plays in place of a new one. */
  saved: Scene | undefined;
  /** Returns numbers that are rewound and saved with the scene. They start as `initial`, or as they were saved. */
  keep<State extends GameState>(initial: State): State;
  /** Starts the demo again on a level. If that cannot be read it rejects, and nothing changes. */
  openLevel(file: LevelFile): Promise<void>;
}

/** A running demo. */
export interface Demo {
  scene: Scene;
  /** Drawn before `draw`. */
  view?: SceneView;
  /** Plays one fixed step. A demo without it is stepped by Galacean, and all its state is in `keep`. */
  step?(dt: number): void;
  /** Prepares a frame, also while paused. `alpha` blends between the last two steps. */
  draw(alpha: number): void;
  /** Runs when an earlier moment has been brought back. */
  rewound?(): void;
}

export type Start = (stage: Stage) => Demo;
