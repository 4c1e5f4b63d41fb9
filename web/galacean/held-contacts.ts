import type { Scene, Shape } from "../index.js";
import { areNear } from "./nearness.js";

/** No hop within the default contact offsets lasts this many steps of 1/60 s. */
const MAX_AGE = 16;

class HeldPair {
  /** In steps. */
  age = 0;
  constructor(
    public first: Shape,
    public second: Shape,
  ) {}
}

/**
 * Contacts that Scree has ended and PhysX would not have, since their shapes are still within their contact
 * offsets. Their exits wait, so that a small hop gives no exit and no second enter.
 */
export class HeldContacts {
  /** The first `count` are in use, and the rest are kept to be used again. */
  private readonly pairs: HeldPair[] = [];
  /** The sum of each pair's ids, so that a search reads one small array. */
  private readonly keys: number[] = [];
  private count = 0;

  constructor(
    private readonly scene: Scene,
    private readonly onExit: (first: Shape, second: Shape) => void,
  ) {}

  /** Takes an exit of Scree's, and passes it on now or later. */
  exit(first: Shape, second: Shape): void {
    if (!areNear(this.scene, first, second)) {
      this.onExit(first, second);
      return;
    }
    this.pairs[this.count] ??= new HeldPair(first, second);
    const pair = this.pairs[this.count];
    pair.first = first;
    pair.second = second;
    pair.age = -1;
    this.keys[this.count++] = (first.id + second.id) | 0;
  }

  /** Whether an enter of Scree's only resumes a held contact, which is then held no more. */
  resume(first: Shape, second: Shape): boolean {
    const { keys, pairs } = this;
    const key = (first.id + second.id) | 0;
    for (let index = 0; index < this.count; index++) {
      if (keys[index] !== key || (pairs[index].first !== first && pairs[index].first !== second)) continue;
      this.remove(index);
      return true;
    }
    return false;
  }

  /** After a step. A pile holds hundreds of pairs, so each is tested at only two ages. */
  age(): void {
    for (let index = this.count - 1; index >= 0 && !this.scene.destroyed; index--) {
      const pair = this.pairs[index];
      if (index >= this.count) continue;
      const age = ++pair.age;
      if (age !== 1 && age !== 5 && age < MAX_AGE) continue;
      if (age < MAX_AGE && areNear(this.scene, pair.first, pair.second)) continue;
      this.remove(index);
      this.onExit(pair.first, pair.second);
    }
  }

  clear(): void {
    this.count = 0;
  }

  private remove(index: number): void {
    const { pairs, keys } = this;
    const last = --this.count;
    const removed = pairs[index];
    pairs[index] = pairs[last];
    keys[index] = keys[last];
    pairs[last] = removed;
  }
}
