/**
 * Makes colliders of three.js objects, and moves the objects with them. It needs `three`.
 *
 * @module scree-physics/three
 */
export { attachObject, createObject } from "./attach.js";
export { createDebugLines } from "./debug-lines.js";
export { addInstance, addObject, refreshObject } from "./objects.js";
export { syncObjects } from "./sync.js";
export type { ObjectDesc, ObjectShape, ObjectShapeOptions } from "./types.js";
