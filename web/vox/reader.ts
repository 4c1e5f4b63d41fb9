/** Longer strings are names and notes, which are never used, so only their start is decoded. */
const MAX_STRING_LENGTH = 64;

export function damaged(cause: string): Error {
  return new Error(`parseVox: the file is damaged: ${cause}`);
}

export function tooLarge(cause: string): RangeError {
  return new RangeError(`parseVox: the file is too large: ${cause}`);
}

/** A character for each byte. */
export function decode(bytes: Uint8Array): string {
  let text = "";
  for (let i = 0; i < bytes.length && i < MAX_STRING_LENGTH; i++)
    text += String.fromCharCode(bytes[i] as number);
  return text;
}

/** Reads little-endian values from one chunk of a file, and refuses to go past its end. */
export class Reader {
  readonly #file: Uint8Array;
  readonly #start: number;
  readonly #end: number;
  readonly id: string;
  offset: number;

  /** `start` is where the chunk's header is, and `offset` and `end` bound what is to be read. */
  constructor(file: Uint8Array, id: string, start: number, offset: number, end: number) {
    this.#file = file;
    this.id = id;
    this.#start = start;
    this.offset = offset;
    this.#end = end;
  }

  get left(): number {
    return this.#end - this.offset;
  }

  /** For messages. */
  get name(): string {
    return `the ${JSON.stringify(this.id)} chunk at byte ${this.#start}`;
  }

  #skip(length: number): number {
    if (length > this.left)
      throw damaged(`${this.name} is cut short: it needs ${length} more bytes and has ${this.left}`);
    this.offset += length;
    return this.offset - length;
  }

  bytes(length: number): Uint8Array {
    return this.#file.subarray(this.#skip(length), this.offset);
  }

  integer(): number {
    const at = this.#skip(4);
    let value = 0;
    for (let i = 0; i < 4; i++) value |= (this.#file[at + i] as number) << (8 * i);
    return value;
  }

  count(): number {
    const value = this.integer();
    if (value < 0) throw damaged(`${this.name} has the negative size or count ${value}`);
    return value;
  }

  /** Keeps only the keys that place or hide a node, however many there are. */
  attributes(): Attributes {
    const attributes: Attributes = {};
    for (let left = this.count(); left > 0; left--) {
      const key = decode(this.bytes(this.count()));
      const value = decode(this.bytes(this.count()));
      if (key === "_hidden" || key === "_t" || key === "_r") attributes[key] = value;
    }
    return attributes;
  }

  /** The content of the next chunk. Its children are skipped. */
  chunk(): Reader {
    const start = this.offset;
    const id = decode(this.bytes(4));
    const [size, childrenSize] = [this.count(), this.count()];
    const content = this.#skip(size + childrenSize);
    return new Reader(this.#file, id, start, content, content + size);
  }
}

export interface Attributes {
  _hidden?: string;
  _t?: string;
  _r?: string;
}
