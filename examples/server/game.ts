// The simulation that the server and every client run. The same calls give the same bits on any machine,
// so only the players' inputs cross the network, never a pose.
import type { Collider, Physics, Scene } from "scree-physics";

export const TICK_SECONDS = 1 / 60;
/** Half of the arena's width, in metres. */
export const ARENA = 8;
export const BALL_RADIUS = 0.5;
const MAX_BALLS = 200;

/** A player's input: where to drop a ball. */
export interface Drop {
  x: number;
  z: number;
}

/** One step: the inputs that it begins with, and the server's hash after it. */
export interface Tick {
  drops: Drop[];
  hash: string;
}

export class Game {
  readonly scene: Scene;
  readonly balls: Collider[] = [];

  constructor(physics: Physics) {
    this.scene = physics.createScene();
    const arena = this.scene.addCollider({ type: "static" }).addShape({ type: "voxels" });
    arena.fill({ x: -ARENA - 1, y: -1, z: -ARENA - 1 }, { x: ARENA + 1, y: 8, z: ARENA + 1 }, 1);
    arena.fill({ x: -ARENA, y: 0, z: -ARENA }, { x: ARENA, y: 8, z: ARENA }, 0);
    // Math.sin, Math.pow and their kin differ between JavaScript engines: keep them out of what feeds the scene.
    for (let index = 0; index < 30; index++)
      this.drop({ x: ((index * 7) % 11) - 5, z: ((index * 5) % 13) - 6 });
  }

  /** Plays one step. @returns the hash of the state after it. */
  play(drops: Drop[]): string {
    for (const drop of drops) this.drop(drop);
    this.scene.update(TICK_SECONDS);
    return this.scene.stateHash();
  }

  private drop({ x, z }: Drop): void {
    if (this.balls.length === MAX_BALLS) this.balls.shift()?.destroy();
    const ball = this.scene.addCollider({
      type: "dynamic",
      position: { x, y: 5, z },
      linearVelocity: { x: -x, y: 0, z: -z },
      angularDamping: 0.5,
      shapes: [{ type: "sphere", radius: BALL_RADIUS, restitution: 0.8 }],
    });
    this.balls.push(ball);
  }
}
