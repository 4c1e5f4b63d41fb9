// The living records of one kind in a scene.

export interface Entry {
  /** What the core knows it by, or -1 while it is destroyed. */
  index: number;
  /** Greater for each later record. A restore does not rewind it. */
  readonly serial: number;
}

/**
 * Keeps the lookups that follow from a table in step with it. They run when a record is added or removed, and when
 * a restore revives or retires it, so they must not call the core.
 */
export interface Links<Item> {
  link(record: Item): void;
  unlink(record: Item): void;
}

/** Records by the core's index. */
export class Table<Item extends Entry> {
  readonly items: (Item | undefined)[] = [];
  count = 0;
  private readonly links: Links<Item>;

  constructor(links: Links<Item>) {
    this.links = links;
  }

  add(record: Item, index: number): void {
    // An array with holes is slower to read.
    while (this.items.length < index) this.items.push(undefined);
    this.items[index] = record;
    this.count++;
    record.index = index;
    this.links.link(record);
  }

  remove(record: Item): void {
    this.links.unlink(record);
    this.items[record.index] = undefined;
    this.count--;
    record.index = -1;
  }

  /** Its scene is going, with all the lookups. */
  clear(): void {
    for (const record of this.items) if (record) record.index = -1;
    this.items.length = 0;
  }
}

let serials = 0;

export function nextSerial(): number {
  return ++serials;
}

export function byCreation(first: Entry, second: Entry): number {
  return first.serial - second.serial;
}

/** That of the newest record. */
export function lastSerial(): number {
  return serials;
}
