// The simulation that the server and every client run: air hockey for up to four. The same calls give the same bits
// on any machine, so only the players' inputs cross the network, never a pose.
import type { Collider, Physics, Scene } from "scree-physics";

export const TICK_SECONDS = 1 / 60;
export const SEATS = 4;
/** Half of the rink's length and width, and of a goal's mouth, in metres. */
export const RINK = { x: 10, z: 6, goal: 2 };

/** A player's input for one tick: the directions held, a bit each, or `ABSENT` for an empty seat. */
export type Input = number;
export const [LEFT, RIGHT, UP, DOWN, ABSENT] = [1, 2, 4, 8, -1];

/** In N. */
const PUSH = 400;

/** Where `Game.numbers` has the two teams' scores, and the id of each seat's collider, or 0. */
const SCORES = 0;
const PLAYER_IDS = 2;

export class Game {
  readonly scene: Scene;
  /** All of the game's state that is not in the scene. */
  readonly numbers: Float64Array;

  /** A new game, or one that goes on from another's scene and numbers. */
  constructor(physics: Physics, from?: { save: Uint8Array; numbers: number[] }) {
    this.scene = from ? physics.loadScene(from.save) : buildRink(physics);
    this.numbers = from ? Float64Array.from(from.numbers) : new Float64Array(PLAYER_IDS + SEATS);
    this.scene.addState(this.numbers);
    this.scene.on("triggerEnter", (goal, { collider }) => {
      if (collider.userData !== "puck") return;
      this.numbers[SCORES + Number(goal.userData)]++;
      // A goal that was only predicted is undone by the next restore, which brings this puck back.
      collider.destroy();
      addDisc(this.scene, "puck", 0, 0);
    });
  }

  get score(): string {
    return `${this.numbers[SCORES]} : ${this.numbers[SCORES + 1]}`;
  }

  /** Plays one tick, with an input for each seat. @returns the hash of the state after it. */
  play(inputs: readonly Input[]): string {
    for (const [seat, input] of inputs.entries()) {
      // Looked up by id each time, since a restore may have put another object there.
      let player = this.scene.getCollider(this.numbers[PLAYER_IDS + seat]);
      if (input === ABSENT) {
        player?.destroy();
        continue;
      }
      player ??= addDisc(this.scene, seat, seat % 2 ? 7 : -7, seat < 2 ? 0 : 3);
      this.numbers[PLAYER_IDS + seat] = player.id;
      // Math.sin, Math.pow and their kin differ between JavaScript engines: keep them out of what feeds the scene.
      const axis = (more: number, less: number) => (input & more ? PUSH : 0) - (input & less ? PUSH : 0);
      if (input !== 0) player.applyForce({ x: axis(RIGHT, LEFT), y: 0, z: axis(DOWN, UP) });
    }
    this.scene.update(TICK_SECONDS);
    return `${this.scene.stateHash()} ${this.score}`;
  }
}

/** A puck, or the player in a seat. */
function addDisc(scene: Scene, userData: "puck" | number, x: number, z: number): Collider {
  const isPuck = userData === "puck";
  return scene.addCollider({
    type: "dynamic",
    position: { x, y: 0, z },
    lockPosition: { y: true },
    mass: isPuck ? 1 : 10,
    linearDamping: isPuck ? 0.3 : 4,
    shapes: [{ type: "sphere", radius: isPuck ? 0.4 : 0.7, friction: 0, restitution: 0.8 }],
    userData,
  });
}

function buildRink(physics: Physics): Scene {
  const scene = physics.createScene({ gravity: { x: 0, y: 0, z: 0 } });
  const rink = scene.addCollider({ type: "static" });
  const block = (x: number, z: number, length: number, width: number) =>
    ({
      type: "box",
      position: { x, y: 0, z },
      size: { x: length, y: 2, z: width },
      restitution: 0.8,
    }) as const;
  for (const side of [-1, 1]) {
    rink.addShape(block(0, side * (RINK.z + 1), 2 * RINK.x + 4, 2));
    rink.addShape(block(side * (RINK.x + 1), 0, 2, 2 * RINK.z));
    // A goal's userData is the team that scores in it.
    rink.addShape({
      ...block(side * RINK.x, 0, 0.4, 2 * RINK.goal),
      isTrigger: true,
      userData: side > 0 ? 0 : 1,
    });
  }
  for (const z of [-4, -2, 0, 2, 4]) addDisc(scene, "puck", 0, z);
  return scene;
}
