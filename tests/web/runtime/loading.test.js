import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { createPhysics } from "scree-physics";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { root } from "../../../scripts/lib/process.mjs";
import { probe } from "../../package/app/probe.js";

const megabyte = 1 << 20;
const RealMemory = WebAssembly.Memory;

afterEach(() => {
  vi.unstubAllGlobals();
  WebAssembly.Memory = RealMemory;
});

/** Has the host refuse the memories for which `refuses` holds. */
function refuseMemory(refuses) {
  WebAssembly.Memory = class extends RealMemory {
    constructor(descriptor) {
      if (refuses(descriptor)) throw new RangeError("could not allocate memory");
      super(descriptor);
    }
  };
}

const landed = { height: expect.closeTo(0.5, 1) };

describe("the choice of build", () => {
  test("is threaded in Node", async () => {
    const report = await probe(createPhysics, { threads: 2 });
    expect(report).toMatchObject({ ...landed, threadCount: 2, reason: null });
    expect(report.maxThreadCount).toBeGreaterThanOrEqual(8);
  });

  test.each([
    [{ crossOriginIsolated: false }, /Cross-Origin-Opener-Policy.*Cross-Origin-Embedder-Policy/],
    [{ crossOriginIsolated: false, isSecureContext: false }, /HTTPS/],
    [{ crossOriginIsolated: true, SharedArrayBuffer: undefined }, /no SharedArrayBuffer/],
  ])("is unthreaded with %o, says why, and gives the same results", async (globals, reason) => {
    const { hash } = await probe(createPhysics, { threads: 2 });
    for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
    const report = await probe(createPhysics, { threads: 2 });
    expect(report).toMatchObject({
      threadCount: 1,
      maxThreadCount: 1,
      hash,
      reason: expect.stringMatching(reason),
    });
  });
});

describe("a host that refuses", () => {
  test("a shared maximum over 512 MB still gives threads", async () => {
    refuseMemory(({ shared, maximum }) => shared && maximum * 65536 > 512 * megabyte);
    expect(await probe(createPhysics, { threads: 2 })).toMatchObject({ ...landed, threadCount: 2 });
  });

  test("every shared memory gets the unthreaded build", async () => {
    refuseMemory(({ shared }) => shared);
    const reason = expect.stringContaining("refuses to share");
    expect(await probe(createPhysics, { threads: 2 })).toMatchObject({ ...landed, threadCount: 1, reason });
  });

  test("every memory gets an error that says so", async () => {
    refuseMemory(() => true);
    await expect(createPhysics()).rejects.toThrow(/out of memory/);
  });
});

test("a maxMemoryBytes too small to start in is refused", async () => {
  await expect(createPhysics({ maxMemoryBytes: megabyte })).rejects.toThrow(/maxMemoryBytes.*1048576/);
});

describe("wasmUrl", () => {
  let folder;
  const wasmUrl = (file) => join(folder, file);
  const provide = (file, as = file) => copyFileSync(join(root, "dist", file), join(folder, as));

  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), "scree files #"));
    writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
    return () => rmSync(folder, { recursive: true });
  });

  test("may give a path, absolute or relative", async () => {
    provide("scree-threads.wasm");
    provide("scree-worker.js");
    for (const locate of [wasmUrl, (file) => relative(process.cwd(), wasmUrl(file))]) {
      expect(await probe(createPhysics, { threads: 2, wasmUrl: locate })).toMatchObject({ threadCount: 2 });
    }
  });

  test("that leads nowhere is named, and may be tried again", async () => {
    await expect(createPhysics({ wasmUrl })).rejects.toThrow(
      /could not load file:.*scree-threads\.wasm.*wasmUrl/,
    );
    provide("scree-threads.wasm");
    expect(await probe(createPhysics, { threads: 1, wasmUrl })).toMatchObject(landed);
  });

  test("that leads to another build's wasm is refused", async () => {
    provide("scree-single.wasm", "scree-threads.wasm");
    await expect(createPhysics({ wasmUrl })).rejects.toThrow(/same version/);
  });

  test("that returns no address is a TypeError", async () => {
    await expect(createPhysics({ wasmUrl: () => undefined })).rejects.toThrow(TypeError);
  });

  test("without the worker script leaves one thread, until the script is there", async () => {
    provide("scree-threads.wasm");
    const physics = await createPhysics({ threads: 3, wasmUrl });
    expect(physics.threadCount).toBe(1);
    expect(physics.threadsUnavailableReason).toMatch(/scree-worker\.js did not load/);
    provide("scree-worker.js");
    await physics.setThreadCount(3);
    expect([physics.threadCount, physics.threadsUnavailableReason]).toEqual([3, null]);
    physics.destroy();
  });
});
