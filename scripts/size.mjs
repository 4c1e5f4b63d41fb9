// Prints what a page downloads, in gzipped kilobytes.
import { downloadSize, downloads, fileSize } from "./lib/size.mjs";

const kilobytes = (/** @type {number} */ bytes) => (bytes / 1000).toFixed(1).padStart(6);

for (const [name, files] of Object.entries(downloads)) {
  console.log(`${kilobytes(downloadSize(files))} KB  ${name}`);
  if (files.length > 1) for (const file of files) console.log(`  ${kilobytes(fileSize(file))}     ${file}`);
}
