// The wasm memory, and views of it that stay whole when it grows.

const pageBytes = 65536;
/** The sizes that scripts/cmake/wasm.cmake links with: 2 MB and 2 GB. */
const initialPages = 32;
const mostPages = 32768;

/**
 * Views of the whole memory. Growth replaces them in place, so read one anew after any call
 * that may allocate.
 */
export class Heap {
  declare u8: Uint8Array;
  declare i32: Int32Array;
  declare u32: Uint32Array;
  declare f32: Float32Array;
  declare f64: Float64Array;

  constructor(memory: WebAssembly.Memory) {
    this.view(memory.buffer);
    // Only the caller's thread allocates, and Emscripten grows the memory through this method.
    const grow = memory.grow.bind(memory);
    memory.grow = (pages) => {
      const before = grow(pages);
      this.view(memory.buffer);
      return before;
    };
    // V8 takes the views for constants until they first change, and then drops all optimised code that reads one.
    // Better now than in the middle of a game.
    memory.grow(0);
  }

  private view(buffer: ArrayBufferLike): void {
    this.u8 = new Uint8Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }
}

/** The largest size, in pages, that `maxMemoryBytes` allows. */
export function maximumPages(maxMemoryBytes = Infinity): number {
  if (maxMemoryBytes < initialPages * pageBytes) {
    throw new RangeError(
      `createPhysics: options.maxMemoryBytes must be at least ${initialPages * pageBytes}, got ${maxMemoryBytes}`,
    );
  }
  return Math.min(Math.floor(maxMemoryBytes / pageBytes), mostPages);
}

/** A smaller maximum would trade too much room for threads, or leave no room for a game: 128 MB. */
const fewestPagesWorthAsking = 2048;

/**
 * Undefined if the host refuses. It may reserve the whole maximum at once, which phones refuse
 * when it is large, so each refusal halves it.
 */
export function createMemory(pages: number, shared: boolean): WebAssembly.Memory | undefined {
  let maximum = pages;
  do {
    try {
      return new WebAssembly.Memory({ initial: initialPages, maximum, shared });
    } catch {
      maximum >>= 1;
    }
  } while (maximum >= fewestPagesWorthAsking);
  return undefined;
}
