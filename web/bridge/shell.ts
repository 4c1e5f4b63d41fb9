// What all public objects share. Each holds one private record, and shows only its documented members.
import { failure, isObject, place, refuse } from "./checks.js";
import type { Exchange } from "./exchange.js";
import { type BaseRecord, beginWrite, type RecordKind, type SceneRecord } from "./records.js";

/** The record of a public object. */
export let recordOf: <Item>(view: View<Item>) => Item;
/** The record of `value`, if that is a public object of this kind. */
export let findRecord: <Item extends BaseRecord>(value: unknown, kind: RecordKind<Item>) => Item | undefined;

export class View<Item> {
  readonly #record: Item;

  static {
    recordOf = (view) => view.#record;
    findRecord = <Found extends BaseRecord>(value: unknown, kind: RecordKind<Found>) => {
      const record = isObject(value) && #record in value ? (value.#record as Partial<Found>) : undefined;
      return record?.kind === kind ? (record as Found) : undefined;
    };
  }

  constructor(record: Item) {
    this.#record = record;
  }

  /** Vue wraps an object with no tag in a Proxy, through which private members cannot be reached. */
  get [Symbol.toStringTag](): string {
    return this.constructor.name;
  }
}

/** A public object that can be destroyed. */
export class Shell<Item extends BaseRecord> extends View<Item> {
  get destroyed(): boolean {
    return recordOf(this).index < 0;
  }

  destroy(): void {
    const record = recordOf(this);
    if (record.index < 0) return;
    beginWrite(record, "destroy");
    record.kind.remove(record);
  }
}

/** Gives an object a member that never changes, and that shows when it is logged. */
export function defineConstant(object: object, name: string, value: unknown): void {
  Object.defineProperty(object, name, { value, enumerable: true });
}

/** The record of an argument that must be a living object of this kind, and of this scene or engine. */
export function checkRecord<Item extends BaseRecord>(
  name: string,
  value: unknown,
  kind: RecordKind<Item>,
  owner: SceneRecord | Exchange,
): Item {
  const { noun } = kind;
  const record = findRecord(value, kind) ?? refuse(name, `a ${noun}`, value);
  if (record.index < 0) throw failure(`${place(name)} is a destroyed ${noun}`);
  if ((record.scene ?? record.exchange) !== owner)
    throw failure(`${place(name)} is a ${noun} of another ${record.scene ? "scene" : "physics"}`, RangeError);
  return record;
}
