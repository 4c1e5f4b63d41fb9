// The settings that the core holds for each object. A change copies them to the exchange, writes the new value
// there, and commits them, so that a bad value changes nothing.
import {
  checkChoice,
  checkFlag,
  checkInteger,
  checkMask,
  checkMemory,
  checkNumber,
  type Slip,
} from "./checks.js";
import { asWritten, type Exchange } from "./exchange.js";
import { Limit } from "./layout.js";
import { beginRead, beginWrite, callOn, type SettingsRecord } from "./records.js";
import { recordOf, type View } from "./shell.js";

/** How one kind of setting is checked and stored. */
export interface Rule<Value> {
  /** `at` is in the exchange. */
  write(exchange: Exchange, at: number, name: string, value: unknown): void;
  /** `at` is in the heap. */
  read(exchange: Exchange, at: number): Value;
}

/** A setting that is a number, a flag or a choice: both a key of a desc and a property. */
export interface Field<Value> {
  readonly name: string;
  /** The call that errors name when the property is set. */
  readonly setter: string;
  /** Within the settings. */
  readonly offset: number;
  readonly rule: Rule<Value>;
}

export type FieldsOf<Values> = { readonly [Name in keyof Values]: Field<Values[Name]> };
export type Fields = Readonly<Record<string, Field<unknown>>>;

/** Makes fields from each one's offset and rule, by name. */
export function fields<Values>(
  table: { [Name in keyof Values]: [offset: number, rule: Rule<Values[Name]>] },
): FieldsOf<Values> {
  const entries = Object.entries<[number, Rule<unknown>]>(table);
  return Object.fromEntries(
    entries.map(([name, [offset, rule]]) => [name, { name, setter: `set ${name}`, offset, rule }]),
  ) as FieldsOf<Values>;
}

export const float = (min: number, max: number, slip?: Slip): Rule<number> => ({
  write: (exchange, at, name, value) => exchange.putFloat(at, checkNumber(name, value, min, max, slip)),
  read: (exchange, at) => asWritten(exchange.heap.f32[at]),
});

const word = <Value>(
  check: (name: string, value: unknown) => number,
  decode: (word: number) => Value,
): Rule<Value> => ({
  write: (exchange, at, name, value) => exchange.putInteger(at, check(name, value)),
  read: (exchange, at) => decode(exchange.heap.u32[at]),
});

export const integer = (min: number, max: number): Rule<number> =>
  word((name, value) => checkInteger(name, value, min, max), Number);

export const choice = <Choice extends string>(choices: readonly Choice[]): Rule<Choice> =>
  word(
    (name, value) => checkChoice(name, value, choices),
    (index) => choices[index],
  );

export const FLAG: Rule<boolean> = word(checkFlag, Boolean);
export const MASK: Rule<number> = word(checkMask, Number);
export const AMOUNT = float(0, Limit.magnitude);
export const MAXIMUM = float(0, Infinity);
export const LENGTH = float(0, Limit.size);

/** Writes a field of the settings at `at` in the exchange. */
export function putField(
  exchange: Exchange,
  at: number,
  field: Field<unknown>,
  value: unknown,
  prefix = "",
): void {
  field.rule.write(exchange, at + field.offset, prefix + field.name, value);
}

/** Writes the fields that `desc` gives to the settings at `at` in the exchange. */
export function putFields(exchange: Exchange, at: number, table: Fields, desc: object, prefix = ""): void {
  for (const name in table) {
    const value = (desc as Record<string, unknown>)[name];
    if (value !== undefined) putField(exchange, at, table[name], value, prefix);
  }
}

/** Where an object's settings are in the heap, until the next call that changes the scene. */
export function locateSettings(record: SettingsRecord): number {
  return record.kind.settings(record);
}

export function copySettings(record: SettingsRecord): Exchange {
  const { exchange, kind } = record;
  const from = kind.settings(record);
  exchange.heap.i32.copyWithin(exchange.base + kind.at, from, from + kind.words);
  return exchange;
}

/** Opens a public call that changes settings, with a copy of them in the exchange. It ends with `commit`. */
export function beginEdit(record: SettingsRecord, call: string): Exchange {
  beginWrite(record, call);
  return copySettings(record);
}

export function commit(record: SettingsRecord): void {
  checkMemory(callOn(record, record.kind.configure));
}

/** A property's getter. */
export function getField<Value>(record: SettingsRecord, field: Field<Value>, call = field.name): Value {
  return field.rule.read(beginRead(record, call), locateSettings(record) + field.offset);
}

/** Gives a class a property for each field, unless it has written that itself. */
export function defineFields({ prototype }: { prototype: View<SettingsRecord> }, table: Fields): void {
  for (const field of Object.values(table)) {
    Object.defineProperty(prototype, field.name, {
      configurable: true,
      get(this: View<SettingsRecord>) {
        return getField(recordOf(this), field);
      },
      set(this: View<SettingsRecord>, value: unknown) {
        setField(recordOf(this), field, value);
      },
      ...Object.getOwnPropertyDescriptor(prototype, field.name),
    });
  }
}

/** A property's setter. */
export function setField<Value>(record: SettingsRecord, field: Field<Value>, value: Value): void {
  putField(beginEdit(record, field.setter), record.kind.at, field, value);
  commit(record);
}

/** A public call that reads one float of the settings, times `factor`, as it was written. */
export function getFloat(record: SettingsRecord, call: string, offset: number, factor = 1): number {
  return asWritten(beginRead(record, call).heap.f32[locateSettings(record) + offset] * factor);
}
