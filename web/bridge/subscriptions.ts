// A list of listeners. Adding or removing one takes constant time, on average.

export interface Subscription {
  /** An `EventType`, or one of the types that the core does not know. */
  readonly type: number;
  readonly listener: (first: unknown, second?: unknown, third?: unknown) => void;
  /** The layers that it hears. */
  readonly mask: number;
  /** In N s. */
  readonly minImpulse: number;
  /** `Listeners.revision` once it was added, or 0 if it hears no pairs. */
  readonly revision: number;
  ended: boolean;
}

export class Subscriptions {
  /**
   * In the order of subscribing, with some that have ended. It may be in use while it changes, so it only grows, and
   * is replaced to shrink.
   */
  list: Subscription[] = [];
  private endedCount = 0;

  add(subscription: Subscription): void {
    this.list.push(subscription);
  }

  end(subscription: Subscription): void {
    subscription.ended = true;
    if (2 * ++this.endedCount <= this.list.length) return;
    this.list = this.list.filter(({ ended }) => !ended);
    this.endedCount = 0;
  }
}
