export type { AttachVoxelsOptions, ScreePhysicsOptions } from "./physics.js";
export { ScreePhysics } from "./physics.js";
