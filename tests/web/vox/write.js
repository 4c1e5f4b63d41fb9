// Writes .vox files for the tests.

export const integers = (...values) => Buffer.from(Int32Array.from(values).buffer);
const string = (text) => Buffer.concat([integers(text.length), Buffer.from(text, "latin1")]);
const dictionary = (entries = {}) =>
  Buffer.concat([integers(Object.keys(entries).length), ...Object.entries(entries).flat().map(string)]);

export function chunk(id, ...parts) {
  const content = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(id), integers(content.length, 0), content]);
}

export function file(chunks, version = 150) {
  const children = Buffer.concat(chunks);
  return Buffer.concat([
    Buffer.from("VOX "),
    integers(version),
    Buffer.from("MAIN"),
    integers(0, children.length),
    children,
  ]);
}

/** A voxel is [x, y, z, colour index]. */
export const model = (size, voxels) =>
  Buffer.concat([
    chunk("SIZE", integers(...size)),
    chunk("XYZI", integers(voxels.length), Buffer.from(voxels.flat())),
  ]);

export const transform = (id, child, { attributes, layer = -1, frames = [{}] } = {}) =>
  chunk(
    "nTRN",
    integers(id),
    dictionary(attributes),
    integers(child, -1, layer, frames.length),
    ...frames.map((frame) => dictionary(frame)),
  );

export const group = (id, children, attributes) =>
  chunk("nGRP", integers(id), dictionary(attributes), integers(children.length, ...children));

export const shape = (id, ...models) =>
  chunk(
    "nSHP",
    integers(id),
    dictionary(),
    integers(models.length),
    ...models.flatMap((index) => [integers(index), dictionary()]),
  );

export const layer = (id, attributes) => chunk("LAYR", integers(id), dictionary(attributes), integers(-1));

/** The cells of parsed models, as [x, y, z, block]. */
export function cellsOf(models) {
  const cells = [];
  for (const { min, size, blocks } of models) {
    for (let i = 0; i < blocks.length; i++) {
      if (!blocks[i]) continue;
      const [x, y, z] = [i % size.x, Math.floor(i / size.x) % size.y, Math.floor(i / (size.x * size.y))];
      cells.push([min.x + x, min.y + y, min.z + z, blocks[i]]);
    }
  }
  return cells;
}
