import type { Physics, PhysicsOptions } from "./types/physics.js";

/** Loads the engine. */
export declare function createPhysics(options?: PhysicsOptions): Promise<Physics>;
