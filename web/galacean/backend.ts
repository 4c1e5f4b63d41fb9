import type { Physics } from "../index.js";

/** What the objects that one `ScreePhysics` makes know of it. */
export interface Backend {
  readonly physics: Physics;
  readonly isLite: boolean;
  /** Whether its engine is older than 1.4, and so speaks radians and has other calls. */
  readonly isLegacy: boolean;
}
