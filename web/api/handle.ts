// What scenes, colliders, shapes, joints and characters share: a life, and settings that the core holds.
import { begin, checkChoice, checkFlag, checkInteger, checkMask, checkNumber, failure } from "./checks.js";
import { asWritten, type Exchange } from "./exchange.js";
import { Limit } from "./layout.js";
import type { SceneHandle } from "./scene.js";

/** How one kind of setting is checked and stored. */
export interface Rule {
  /** `at` is in the exchange. */
  write(io: Exchange, at: number, name: string, value: unknown): void;
  /** `at` is in the heap. */
  read(io: Exchange, at: number): unknown;
}

/** Settings that are a number, a flag or a choice: the name of each, its offset and its rule. */
export type Fields = readonly (readonly [name: string, offset: number, rule: Rule])[];

export const float = (min: number, max: number): Rule => ({
  write: (io, at, name, value) => io.putFloat(at, checkNumber(name, value, min, max)),
  read: (io, at) => asWritten(io.heap.f32[at]),
});

const word = (check: (name: string, value: unknown) => number, decode: (word: number) => unknown): Rule => ({
  write: (io, at, name, value) => io.putInteger(at, check(name, value)),
  read: (io, at) => decode(io.heap.u32[at]),
});

export const integer = (min: number, max: number): Rule =>
  word((name, value) => checkInteger(name, value, min, max), Number);

export const choice = (choices: readonly string[]): Rule =>
  word(
    (name, value) => checkChoice(name, value, choices),
    (index) => choices[index],
  );

export const FLAG: Rule = word(checkFlag, Boolean);
export const MASK: Rule = word(checkMask, Number);
export const AMOUNT: Rule = float(0, Limit.magnitude);
export const MAXIMUM: Rule = float(0, Infinity);
export const LENGTH: Rule = float(0, Limit.size);

/** Writes the fields that `desc` gives to the settings at `at` in the exchange. */
export function putFields(io: Exchange, at: number, fields: Fields, desc: object, prefix = ""): void {
  for (const field of fields) {
    const value = (desc as Record<string, unknown>)[field[0]];
    if (value !== undefined) field[2].write(io, at + field[1], prefix + field[0], value);
  }
}

/** Makes each field a property of a class, keeping a getter that the class has. */
export function defineFields(prototype: Handle, at: number, fields: Fields): void {
  for (const [name, offset, rule] of fields) {
    const setter = `set ${name}`;
    Object.defineProperty(prototype, name, {
      get:
        Object.getOwnPropertyDescriptor(prototype, name)?.get ??
        function (this: Handle): unknown {
          return rule.read(this.look(name), this.settings() + offset);
        },
      set(this: Handle, value: unknown): void {
        rule.write(this.edit(setter), at + offset, name, value);
        this.commit();
      },
    });
  }
}

/** The game's hold on something in the core. */
export abstract class Handle {
  // Declared and not defined here, so that each subclass's constructor stores them by itself, which is faster.
  declare readonly io: Exchange;
  declare readonly scene: SceneHandle;
  /** What the core knows it by, or -1 once it is destroyed. */
  declare index: number;

  /** Its noun in error messages. */
  abstract get noun(): string;
  /** Where its settings are in the heap, until the next call that changes the scene. */
  abstract settings(): number;
  /** Opens a change, with a copy of its settings in the exchange. */
  abstract edit(call: string): Exchange;
  /** Takes on the settings in the exchange. */
  abstract commit(): void;
  /** Takes it out of the core. */
  abstract remove(): void;

  get destroyed(): boolean {
    return this.index < 0;
  }

  destroy(): void {
    if (this.index < 0) return;
    this.change("destroy");
    this.remove();
  }

  /** Opens a call that only reads. */
  look(call: string): Exchange {
    begin(call);
    if (this.index < 0) throw failure(`this ${this.noun} is destroyed`);
    return this.io;
  }

  /** Opens a call that changes the scene. */
  change(call: string): Exchange {
    const io = this.look(call);
    if (this.scene.filtering > 0) throw failure("a filter must not change the scene");
    return io;
  }

  copySettings(io: Exchange, at: number, words: number): Exchange {
    const from = this.settings();
    io.heap.i32.copyWithin(io.base + at, from, from + words);
    return io;
  }
}
