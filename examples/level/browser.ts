// npx vite examples/level, with `?vox=` and the address of a file to load that level.
import { dropOnLevel } from "./level.js";

const print = (line: string) => document.querySelector("pre")?.append(`${line}\n`);

async function download(address: string): Promise<Uint8Array> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

const address = new URLSearchParams(location.search).get("vox");
try {
  print((await dropOnLevel(address ? await download(address) : undefined, print)) ? "passed" : "failed");
} catch (error) {
  print(`failed: ${error}`);
}
