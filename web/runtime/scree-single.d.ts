// Emscripten's glue of this name, which lies beside the bundle in dist/.
import type { Glue } from "./glue.js";

declare const glue: Glue;
export default glue;
