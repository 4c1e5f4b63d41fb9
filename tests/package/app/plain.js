// With no bundler. The query may give the package another address.
import { probe } from "./probe.js";

const address = new URLSearchParams(location.search).get("package") ?? "./node_modules/scree-physics/";
const { createPhysics } = await import(`${address}dist/index.js`);

globalThis.createPhysics = createPhysics;
globalThis.probe = (options) => probe(createPhysics, options);
