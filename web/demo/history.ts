// The last ten seconds of a demo, as snapshots.
import type { Scene, Snapshot } from "scree-physics";
import type { GameState } from "./stage.js";

/** In steps of 1/60 s. */
export const HISTORY_STEPS = 600;
const SHORTEST_GAP = 4;
/** A scene of thousands of bodies takes megabytes a snapshot, so its moments lie further apart. */
const BUDGET_BYTES = 128e6;

interface Moment {
  step: number;
  state: GameState;
  snapshot: Snapshot | undefined;
}

export class History {
  /** Oldest first. */
  private readonly moments: Moment[] = [];
  /** The step of the latest moment that was played. */
  private present = 0;
  /** The step that the scene is at, which is earlier while it is rewound. */
  private shown = 0;

  /** Without a `scene`, it holds the state alone. */
  constructor(
    private readonly scene: Scene | undefined,
    private readonly state: GameState,
  ) {
    this.record();
  }

  /** How many steps ago the shown moment was. */
  get age(): number {
    return this.present - this.shown;
  }

  /** After each step. A step from a rewound moment starts another future. */
  stepped(): void {
    this.dropAfter(this.shown);
    this.present = ++this.shown;
    const last = this.moments.at(-1);
    const gap = Math.max(SHORTEST_GAP, (HISTORY_STEPS * (last?.snapshot?.byteLength ?? 0)) / BUDGET_BYTES);
    if (this.present >= (last?.step ?? 0) + gap) this.record();
  }

  /** Brings back the moment that is nearest to `age` steps ago. */
  rewind(age: number): void {
    // The present may hold changes that came after its step, such as a dug cell.
    if (this.age === 0) {
      this.dropAfter(this.present - 1);
      this.record();
    }
    const miss = ({ step }: Moment) => Math.abs(this.present - age - step);
    const moment = this.moments.reduce((best, other) => (miss(other) < miss(best) ? other : best));
    if (moment.snapshot) this.scene?.restore(moment.snapshot);
    Object.assign(this.state, moment.state);
    this.shown = moment.step;
  }

  private record(): void {
    const { moments, present } = this;
    // Once the second oldest reaches far enough back, the oldest gives up its memory.
    const spare = moments[1]?.step <= present - HISTORY_STEPS ? moments.shift()?.snapshot : undefined;
    while (moments[1]?.step <= present - HISTORY_STEPS) moments.shift()?.snapshot?.destroy();
    moments.push({ step: present, state: { ...this.state }, snapshot: this.scene?.snapshot(spare) });
  }

  private dropAfter(step: number): void {
    while ((this.moments.at(-1)?.step ?? step) > step) this.moments.pop()?.snapshot?.destroy();
  }

  destroy(): void {
    this.dropAfter(-1);
  }
}
