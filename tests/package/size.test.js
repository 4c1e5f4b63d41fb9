import { expect, test } from "vitest";
import { downloadSize, downloads, sizeLimits } from "../../scripts/lib/size.mjs";

test.each(Object.entries(sizeLimits))("the %s download is at most %i bytes, gzipped", (name, limit) => {
  expect(downloadSize(downloads[name])).toBeLessThanOrEqual(limit);
});
