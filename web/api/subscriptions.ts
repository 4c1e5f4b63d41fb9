// The listeners of one type of event. Adding or removing one takes constant time, on average.
import { Limit } from "../bridge/layout.js";

export interface Subscription {
  readonly listener: (first: unknown, second?: unknown, third?: unknown) => void;
  /** The layers that it hears. */
  readonly mask: number;
  ended: boolean;
}

export class Subscriptions {
  /**
   * In the order of subscribing, with some that have ended. It may be in use while it changes, so it only grows, and
   * is replaced to shrink.
   */
  list: Subscription[] = [];
  /** The layers that any of them hears. */
  layers = 0;
  private endedCount = 0;
  /** How many hear each layer. */
  private readonly counts: number[] = Array(Limit.layers).fill(0);

  add(subscription: Subscription): void {
    this.list.push(subscription);
    this.count(subscription.mask, 1);
  }

  end(subscription: Subscription): void {
    if (subscription.ended) return;
    subscription.ended = true;
    this.count(subscription.mask, -1);
    if (2 * ++this.endedCount <= this.list.length) return;
    this.list = this.list.filter(({ ended }) => !ended);
    this.endedCount = 0;
  }

  private count(mask: number, change: number): void {
    this.layers = 0;
    for (let layer = 0; layer < Limit.layers; layer++) {
      this.counts[layer] += change * ((mask >> layer) & 1);
      if (this.counts[layer] > 0) this.layers |= 1 << layer;
    }
  }
}
