import type { Time } from "@galacean/engine";

/** In seconds. */
export const STEP = 1 / 60;
/** A slower frame slows the game, or catching up would make the next one slower still. */
const MAX_STEPS_PER_FRAME = 4;

/** Galacean's clock drives every demo. It reads `min(real time, maximumDeltaTime) * timeScale` a frame. */
export class Clock {
  paused = false;
  private stepsOnce = false;
  /** The time not yet played, in steps. */
  private backlog = 0;

  constructor(private readonly time: Time) {
    this.set(false);
  }

  /** How far the frame is between the last two steps. */
  get alpha(): number {
    return this.paused ? 1 : this.backlog;
  }

  set(paused: boolean, stepsOnce = false): void {
    this.paused = paused;
    this.stepsOnce = stepsOnce;
    // Every frame is longer than this, so scaling it up gives one step, and a hair more against rounding.
    const instant = 1e-4;
    this.time.maximumDeltaTime = stepsOnce ? instant : MAX_STEPS_PER_FRAME * STEP;
    this.time.timeScale = stepsOnce ? (STEP + 1e-12) / instant : Number(!paused);
  }

  restart(): void {
    this.backlog = 0;
  }

  /** @returns how many steps a frame of `elapsed` seconds has to play. */
  take(elapsed: number): number {
    this.backlog += elapsed / STEP;
    const due = Math.floor(this.backlog);
    this.backlog -= due;
    if (this.stepsOnce) this.set(true);
    return due;
  }
}
