import { existsSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { parseVox } from "scree-physics/vox";
import { describe, expect, test } from "vitest";
import { cellsOf, chunk, file, group, integers, layer, model, shape, transform } from "./write.js";

const dot = (colour) => model([1, 1, 1], [[0, 0, 0, colour]]);
const coloursOf = (chunks) => cellsOf(parseVox(file(chunks)).models).map((cell) => cell[3]);
const range = (count) => Array.from({ length: count }, (_, i) => i);
const moved = (_t, _r = "4") => ({ frames: [{ _t, _r }] });

describe("a good file", () => {
  const corner = model(
    [3, 3, 3],
    [
      [0, 0, 0, 1],
      [2, 0, 0, 2],
      [0, 2, 0, 3],
      [0, 0, 2, 4],
    ],
  );

  test("is turned to y-up and centred, alike in versions 150 and 200", () => {
    const plain = parseVox(file([corner]));
    expect(plain.models[0]).toMatchObject({ min: { x: -1, y: -1, z: -2 }, size: { x: 3, y: 3, z: 3 } });
    expect(cellsOf(plain.models)).toEqual([
      [-1, -1, -2, 3],
      [-1, -1, 0, 1],
      [1, -1, 0, 2],
      [-1, 1, 0, 4],
    ]);
    const graph = [transform(0, 1), group(1, [2]), transform(2, 3, { layer: 0 }), shape(3, 0), layer(0)];
    expect(parseVox(file([corner, ...graph], 200))).toEqual(plain);
  });

  test("is placed as matrices place it, through nested turns and mirrors", () => {
    const rotations = range(128).filter((r) => new Set([r & 3, (r >> 2) & 3, 3]).size === 3);
    const triple = (min, max) => fc.tuple(...range(3).map(() => fc.integer({ min, max })));
    const step = fc.record({ r: fc.constantFrom(...rotations), t: triple(-50, 50) });
    function apply(point, { r, t }) {
      const columns = [r & 3, (r >> 2) & 3];
      columns.push([0, 1, 2].find((column) => !columns.includes(column)));
      return columns.map((column, row) => ((r >> (4 + row)) & 1 ? -1 : 1) * point[column] + t[row]);
    }
    fc.assert(
      fc.property(triple(1, 5), fc.array(step, { maxLength: 4 }), (size, steps) => {
        const voxels = range(size[0] * size[1] * size[2]).map((i) => [
          i % size[0],
          Math.floor(i / size[0]) % size[1],
          Math.floor(i / size[0] / size[1]),
          i + 1,
        ]);
        const nodes = steps.map(({ r, t }, i) => transform(i, i + 1, moved(t.join(" "), String(r))));
        const { models } = parseVox(file([model(size, voxels), ...nodes, shape(steps.length, 0)]));
        const expected = voxels.map((voxel) => {
          const [x, y, z] = steps.reduceRight(
            apply,
            size.map((side, axis) => voxel[axis] + 0.5 - Math.floor(side / 2)),
          );
          return [Math.floor(x), Math.floor(z), Math.floor(-y), voxel[3]];
        });
        expect(cellsOf(models).sort((a, b) => a[3] - b[3])).toEqual(expected);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("leaves out hidden nodes, hidden layers and empty models", () => {
    const hidden = { _hidden: "1" };
    expect(
      coloursOf([
        ...range(5).map((i) => dot(i + 1)),
        model([2, 2, 2], []),
        transform(0, 1),
        group(1, [2, 3, 4, 5, 6, 15]),
        transform(2, 10, { attributes: { _name: "shown", _hidden: "0" }, layer: 0 }),
        transform(3, 11, { attributes: hidden }),
        transform(4, 12, { layer: 7 }),
        transform(5, 7, { layer: 7 }),
        group(7, [13]),
        group(6, [14], hidden),
        ...range(6).map((i) => shape(10 + i, i)),
        layer(0, { _hidden: "0" }),
        layer(7, hidden),
      ]),
    ).toEqual([1]);
  });

  test("gives the first frame of an animation, old or new", () => {
    expect(coloursOf([chunk("PACK", integers(2)), dot(1), dot(2)])).toEqual([1]);
    const frames = [
      { _t: "5 0 0", _f: "0" },
      { _t: "9 0 0", _f: "1" },
    ];
    const { models } = parseVox(file([dot(1), dot(2), transform(0, 1, { frames }), shape(1, 1, 0)]));
    expect(cellsOf(models)).toEqual([[5, 0, -1, 2]]);
  });

  test("gives each place of a shared model blocks of its own", () => {
    const { models } = parseVox(
      file([dot(1), group(0, [1, 2]), transform(1, 2, moved("3 0 0")), shape(2, 0)]),
    );
    models[0].blocks.fill(9);
    expect(cellsOf(models)).toEqual([
      [3, 0, -1, 9],
      [0, 0, -1, 1],
    ]);
  });

  test("has its palette by block type, or the default one", () => {
    const colours = Buffer.from(range(256).flatMap((i) => [i, 1, 2, 3]));
    const entry = ({ palette }, block) => [...palette.subarray(4 * block, 4 * block + 4)];
    const own = parseVox(
      file([dot(1), chunk("RGBA", colours), chunk("IMAP", Buffer.from(range(256).reverse()))]),
    );
    expect([0, 1, 255].map((block) => entry(own, block))).toEqual([
      [0, 0, 0, 0],
      [0, 1, 2, 3],
      [254, 1, 2, 3],
    ]);
    const standard = parseVox(file([dot(1)]));
    expect(standard.palette).toHaveLength(1024);
    expect([1, 2, 37, 215, 216, 226, 245, 255].map((block) => entry(standard, block))).toEqual([
      [255, 255, 255, 255],
      [255, 255, 204, 255],
      [204, 255, 255, 255],
      [0, 0, 51, 255],
      [238, 0, 0, 255],
      [0, 238, 0, 255],
      [0, 0, 17, 255],
      [17, 17, 17, 255],
    ]);
  });

  test("is read from any kind of buffer, past unknown chunks and trailing bytes", () => {
    const bytes = file([chunk("NOTE", Buffer.from("odd")), corner]);
    const expected = parseVox(file([corner]));
    const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
    shared.set(bytes);
    const forms = [
      Uint8Array.from(bytes).buffer,
      Uint8Array.from([0, ...bytes, 13, 10]).subarray(1),
      shared,
      runInNewContext("Uint8Array.from(bytes).buffer", { bytes }),
    ];
    for (const form of forms) expect(parseVox(form)).toEqual(expected);
  });
});

describe("a file as other exporters write it", () => {
  const withUnknownSize = (chunks) => {
    const bytes = file(chunks);
    bytes.writeInt32LE(0x7fffff, 16);
    return bytes;
  };

  test.each([0, 0x800000])("is read to its end if MAIN's size is 0x7fffff, past %i other bytes", (length) => {
    const { models } = parseVox(withUnknownSize([dot(1), chunk("NOTE", Buffer.alloc(length)), dot(2)]));
    expect(cellsOf(models).map((cell) => cell[3])).toEqual([1, 2]);
  });

  test("is still cut short if MAIN's size is 0x7fffff and its last chunk is not whole", () => {
    expect(() => parseVox(withUnknownSize([dot(1), dot(2)]).subarray(0, -1))).toThrow(/cut short/);
  });

  test("may be a palette with no model", () => {
    const { models, palette } = parseVox(file([chunk("RGBA", Buffer.alloc(1024, 9))]));
    expect(models).toEqual([]);
    expect([...palette.subarray(0, 8)]).toEqual([0, 0, 0, 0, 9, 9, 9, 9]);
  });

  test("loses only the voxels outside their model's size, and its bytes stay as they were", () => {
    const [first, second, third] = [
      [0, 0, 0, 1],
      [1, 2, 3, 2],
      [1, 0, 2, 3],
    ];
    const voxels = [first, [2, 0, 0, 9], second, [0, 3, 0, 9], [0, 0, 4, 9], third, [255, 255, 255, 9]];
    const bytes = file([model([2, 3, 4], voxels), model([1, 1, 1], [[1, 0, 0, 9]])]);
    const before = Buffer.from(bytes);
    expect(parseVox(bytes)).toEqual(parseVox(file([model([2, 3, 4], [first, second, third])])));
    expect(bytes).toEqual(before);
  });

  test("is named as Teardown's if its voxels are in TDCZ chunks", () => {
    const compressed = [chunk("SIZE", integers(1, 1, 1)), chunk("TDCZ", integers(1, 1, 1, 0))];
    expect(() => parseVox(file([...compressed, ...compressed]))).toThrow(
      /^parseVox: the file uses Teardown's compression/,
    );
  });

  test("gives the block type in each slot of the artist's palette, and keeps its block numbers", () => {
    // The colours with the indices 7, 1 and 3 were moved to the slots 1, 3 and 7.
    const indexMap = range(256).map((i) => ({ 1: 7, 3: 1, 7: 3 })[i + 1] ?? (i + 1) % 256);
    const plain = parseVox(file([dot(7)]));
    const mapped = parseVox(file([dot(7), chunk("IMAP", Buffer.from(indexMap))]));
    expect([...plain.blockOfSlot]).toEqual(range(256));
    expect([...mapped.blockOfSlot]).toEqual([0, 7, 2, 1, 4, 5, 6, 3, ...range(256).slice(8)]);
    expect([mapped.models, mapped.palette]).toEqual([plain.models, plain.palette]);
  });
});

describe("a bad file", () => {
  const vast = model([256, 256, 256], [[0, 0, 0, 1]]);
  const doubling = range(40).map((id) => group(id, [id + 1, id + 1]));
  const chain = range(5000).map((id) => transform(id, id + 1));

  test.each([
    ["a page", Buffer.from("<!doctype html>"), /not a MagicaVoxel file.*HTML/],
    ["gzip", Buffer.from([31, 139, 8, 0]), /not a MagicaVoxel file.*gzip/],
    ["another format", Buffer.from("glTF and more"), /not a MagicaVoxel file.*"glTF"/],
    ["no bytes", Buffer.alloc(0), /cut short: it has 0 bytes/],
    ["a later version", file([dot(1)], 300), /version 300/],
    ["no model", file([]), /no model/],
    ["voxels with no size", file([chunk("XYZI", integers(0))]), /no SIZE/],
    ["a size with no voxels", file([dot(1), chunk("SIZE", integers(1, 1, 1))]), /no XYZI/],
    ["a short index map", file([dot(1), chunk("IMAP", integers(0))]), /"IMAP".*cut short/],
    [
      "more voxels than bytes",
      file([chunk("SIZE", integers(1, 1, 1)), chunk("XYZI", integers(2 ** 31 - 1))]),
      /"XYZI" chunk at byte 44 is cut short/,
    ],
    ["a negative size", file([model([1, -1, 1], [])]), /negative/],
    ["a chunk that points backwards", file([Buffer.from("JUNK"), integers(-12, 0)]), /negative/],
    ["a short palette", file([dot(1), chunk("RGBA", integers(0))]), /"RGBA".*cut short/],
    ["a cycle", file([dot(1), transform(0, 1), group(1, [0])]), /cycle through node 0/],
    ["a missing node", file([dot(1), transform(0, 4)]), /node 4, which is missing/],
    ["a missing model", file([dot(1), shape(0, 1)]), /model 1, which is missing/],
    ["a repeated node", file([dot(1), shape(0, 0), shape(0, 0)]), /repeats the node id 0/],
    ["a bad turn", file([dot(1), transform(0, 1, moved("0 0 0", "5"))]), /rotation "5"/],
    ["a bad shift", file([dot(1), transform(0, 1, moved("1 x 2"))]), /translation "1 x 2"/],
    ["a model too large", file([model([2e9, 2e9, 2e9], [])]), /too large.*limit is 256/],
    [
      "a model too far",
      file([dot(1), transform(0, 1, moved("2000000 0 0")), shape(1, 0)]),
      /too large.*limit is 1048576/,
    ],
    [
      "too many cells",
      file([vast, group(0, Array(1000).fill(1)), shape(1, 0)]),
      /too large.*maxCells, is 268435456/,
    ],
    ["a graph that doubles", file([dot(1), ...doubling, group(40, [])]), /too large.*unfolds/],
    ["a graph too deep", file([dot(1), ...chain, shape(5000, 0)]), /too large.*deep/],
  ])("is refused by its cause: %s", (_, bytes, message) => {
    expect(() => parseVox(bytes)).toThrow(message);
  });

  const sample = file(
    [
      model(
        [3, 2, 4],
        [
          [0, 0, 0, 1],
          [2, 1, 3, 200],
        ],
      ),
      dot(7),
      transform(0, 1),
      group(1, [2, 4]),
      transform(2, 3, { attributes: { _hidden: "0" }, layer: 1, ...moved("4 -5 6", "17") }),
      shape(3, 0),
      transform(4, 5, moved("100 0 0", "98")),
      shape(5, 1),
      layer(1, { _name: "ground" }),
    ],
    200,
  );

  test("is called cut short wherever it ends", () => {
    for (let length = 0; length < sample.length; length++) {
      expect(() => parseVox(sample.subarray(0, length))).toThrow(/cut short/);
    }
  });

  test("gives a sound result or a clear error after any damage", () => {
    const value = fc.oneof(fc.integer({ min: -2, max: 8 }), fc.integer({ min: 0, max: 300 }), fc.integer());
    const damage = fc.record({ at: fc.noBias(fc.nat(sample.length - 4)), value, wide: fc.boolean() });
    const outcomes = { parsed: 0, refused: 0 };
    fc.assert(
      fc.property(fc.array(damage, { minLength: 1, maxLength: 3 }), (damages) => {
        const bytes = Buffer.from(sample);
        for (const { at, value, wide } of damages) {
          if (wide) bytes.writeInt32LE(value, at);
          else bytes[at] = value;
        }
        let result;
        try {
          result = parseVox(bytes);
        } catch (error) {
          outcomes.refused++;
          return /^parseVox: (the file|not a)/.test(error.message) && !/undefined|NaN/.test(error.message);
        }
        outcomes.parsed++;
        return result.models.every(
          ({ min, size, blocks }) =>
            Object.values(min).every(Number.isInteger) && blocks.length === size.x * size.y * size.z,
        );
      }),
      { seed: 2, numRuns: 30_000 },
    );
    expect(Math.min(outcomes.parsed, outcomes.refused)).toBeGreaterThan(1000);
  });
});

test("bad arguments are named, and maxCells moves the limit", () => {
  const bytes = file([model([2, 2, 2], [[0, 0, 0, 1]])]);
  expect(() => parseVox("level.vox")).toThrow(
    new TypeError('parseVox: bytes must be a Uint8Array or an ArrayBuffer, not "level.vox"'),
  );
  expect(() => parseVox(Promise.resolve(bytes))).toThrow(/Promise/);
  expect(() => parseVox(bytes, null)).toThrow(TypeError);
  expect(() => parseVox(bytes, { maxCells: "8" })).toThrow(TypeError);
  expect(() => parseVox(bytes, { maxCells: Number.NaN })).toThrow(RangeError);
  expect(() => parseVox(bytes, { maxCells: 7 })).toThrow(/hold 8 cells/);
  expect(parseVox(bytes, { maxCells: 8 }).models).toHaveLength(1);
});

test("files that MagicaVoxel wrote hold what an independent reader finds", ({ skip }) => {
  const folder = new URL("../../../../shared/vox/", import.meta.url);
  skip(!existsSync(folder), "they are other people's work, and are not in ../shared/vox on this machine");
  const read = (name) => readFileSync(new URL(name, folder));
  const files = Object.entries(JSON.parse(read("expected.json")));
  expect(files.length).toBeGreaterThan(0);
  for (const [name, expected] of files) {
    const { models, palette } = parseVox(read(name));
    const cells = cellsOf(models);
    const perAxis = (combine, start) =>
      range(3).map((axis) => cells.reduce((so, cell) => combine(so, cell[axis]), start));
    expect(
      {
        models: models.length,
        solidCells: cells.length,
        min: perAxis(Math.min, Infinity),
        max: perAxis((most, value) => Math.max(most, value + 1), -Infinity),
        coordinateSum: perAxis((sum, value) => sum + value, 0),
        rgbSum: cells.reduce(
          (sum, [, , , block]) => sum + palette[4 * block] + palette[4 * block + 1] + palette[4 * block + 2],
          0,
        ),
      },
      name,
    ).toEqual(expected);
  }
  expect(() => parseVox(read("not_a.vox"))).toThrow(/not a MagicaVoxel file/);
});
