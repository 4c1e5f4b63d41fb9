// Rollback. A client plays ahead of the server, so that its own input shows at once, and guesses that the others
// keep doing what they did. When the server's word differs, it restores that tick and plays on from there again.
import type { Snapshot } from "scree-physics";
import { ABSENT, type Game, type Input, SEATS } from "./game.js";
import type { Verdict } from "./messages.js";

/** It plays at most this many ticks past the server's last word. */
const MAX_AHEAD = 90;

export class Prediction {
  /** The next tick to play. */
  tick: number;
  /** The first tick that the server has not decided yet. */
  confirmed: number;
  rollbacks = 0;
  /** Ticks whose hash was not the server's, though their inputs were. There should never be one. */
  mismatches = 0;

  private readonly game: Game;
  private readonly seat: number;
  // Each has the ticks from `confirmed` to `tick`, in a ring: the moment before it, and how it was played.
  private readonly snapshots: Snapshot[] = [];
  private readonly played: Verdict[] = [];
  private readonly ownInputs: Input[] = [];
  private lastInputs: Input[] = Array(SEATS).fill(ABSENT);

  constructor(game: Game, seat: number, tick: number) {
    this.game = game;
    this.seat = seat;
    this.tick = tick;
    this.confirmed = tick;
  }

  /** Plays the next tick with the player's own input. @returns false if it is too far ahead to. */
  predict(input: Input): boolean {
    if (this.tick - this.confirmed >= MAX_AHEAD) return false;
    this.ownInputs[this.tick % MAX_AHEAD] = input;
    this.guess();
    return true;
  }

  /** Takes in the server's word on the next ticks, and comes back to the present. */
  confirm(verdicts: readonly Verdict[]): void {
    const present = this.tick;
    for (const { inputs, hash } of verdicts) {
      const slot = this.confirmed % MAX_AHEAD;
      if (this.tick > this.confirmed && this.played[slot].inputs.join() !== inputs.join()) {
        this.rewind();
        this.rollbacks++;
      }
      if (this.tick === this.confirmed) this.play(inputs);
      if (this.played[slot].hash !== hash) this.mismatches++;
      this.lastInputs = inputs;
      this.confirmed++;
    }
    while (this.tick < present) this.guess();
  }

  /** Drops every guess: the game is then as the server last had it. */
  rewind(): void {
    if (this.tick > this.confirmed) this.game.scene.restore(this.snapshots[this.confirmed % MAX_AHEAD]);
    this.tick = this.confirmed;
  }

  private guess(): void {
    const slot = this.tick % MAX_AHEAD;
    this.snapshots[slot] = this.game.scene.snapshot(this.snapshots[slot]);
    this.play(this.lastInputs.map((input, seat) => (seat === this.seat ? this.ownInputs[slot] : input)));
  }

  private play(inputs: Input[]): void {
    this.played[this.tick++ % MAX_AHEAD] = { inputs, hash: this.game.play(inputs) };
  }
}
