// The living records of one kind in a scene.

export interface Entry {
  /** What the core knows it by, or -1 while it is destroyed. A record that is revived gets its old one back. */
  index: number;
  /** Greater for each later record. A restore does not rewind it. */
  readonly serial: number;
}

export interface TableEntry extends Entry {
  readonly kind: Links<this>;
  readonly object: unknown;
  /** The public id, if its kind has one. */
  readonly id?: number;
}

/**
 * Keeps the lookups that follow from a table in step with it. They run when a record is added or removed, and when
 * a restore revives or retires it, so they must not call the core.
 */
export interface Links<Item> {
  link?(record: Item): void;
  unlink?(record: Item): void;
}

/** What a snapshot holds of a table. */
export interface TableCopy<Item> {
  readonly items: (Item | undefined)[];
  version: number;
}

/** Records by the core's index. `items` never shrinks while its scene lives, so no copy is longer. */
export class Table<Item extends TableEntry> {
  readonly items: (Item | undefined)[] = [];
  /** The public object of each of `items`, so that a hit or a bulk read need not look at a record. */
  readonly shells: (Item["object"] | undefined)[] = [];
  count = 0;
  /** The same for the same contents: each change takes a new one, and a restore takes the snapshot's. */
  version = 0;
  /** Made when first asked for. It may hold retired records, since deleting those would make garbage. */
  private byId: Map<number | undefined, Item> | undefined;
  private list: readonly Item["object"][] = [];
  private listVersion = -1;

  add(record: Item, index: number): void {
    // An array with holes is slower to read.
    for (let at = this.items.length; at < index; at++) this.items[at] = this.shells[at] = undefined;
    this.insert(record, index);
    this.version = nextSerial();
  }

  remove(record: Item): void {
    this.extract(record);
    this.byId?.delete(record.id);
    this.version = nextSerial();
  }

  /** Its scene is going, with all the lookups. */
  clear(): void {
    for (const record of this.items) if (record) record.index = -1;
    this.items.length = this.shells.length = 0;
    this.byId = undefined;
    this.list = [];
  }

  /** In the order of their creation. */
  records(): Item[] {
    return this.items.filter((record) => record !== undefined).sort(byCreation);
  }

  /** The public objects, in the order of their creation. It is the same array until they change. */
  objects(): readonly Item["object"][] {
    if (this.listVersion !== this.version)
      this.list = Object.freeze(this.records().map(({ object }) => object));
    this.listVersion = this.version;
    return this.list;
  }

  /** The living record with this id. */
  find(id: number): Item | undefined {
    this.byId ??= new Map(this.records().map((record) => [record.id, record]));
    const record = this.byId.get(id);
    return record && record.index >= 0 ? record : undefined;
  }

  copyTo(copy: TableCopy<Item>): void {
    if (copy.version === this.version) return;
    const { items } = this;
    for (let index = 0; index < items.length; index++) copy.items[index] = items[index];
    copy.version = this.version;
  }

  /** Retires the records that `copy` lacks, and then revives those that it has. */
  restore(copy: TableCopy<Item>): void {
    if (copy.version === this.version) return;
    const { items } = this;
    for (let index = 0; index < items.length; index++) {
      const record = items[index];
      if (record && record !== copy.items[index]) this.extract(record);
    }
    for (let index = 0; index < copy.items.length; index++) {
      const record = copy.items[index];
      if (record && !items[index]) this.insert(record, index);
    }
    this.version = copy.version;
  }

  private insert(record: Item, index: number): void {
    this.items[index] = record;
    this.shells[index] = record.object;
    this.count++;
    record.index = index;
    this.byId?.set(record.id, record);
    record.kind.link?.(record);
  }

  private extract(record: Item): void {
    record.kind.unlink?.(record);
    this.items[record.index] = this.shells[record.index] = undefined;
    this.count--;
    record.index = -1;
  }
}

let serials = 0;

export function nextSerial(): number {
  return ++serials;
}

/** No record has a greater one. */
export function lastSerial(): number {
  return serials;
}

export function byCreation(first: Entry, second: Entry): number {
  return first.serial - second.serial;
}
