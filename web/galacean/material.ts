import type { CombineMode, Shape } from "../index.js";
import { choice, finite, notNegative } from "./checks.js";
import type { IPhysicsMaterial } from "./interfaces.js";

const COMBINE_MODES: readonly CombineMode[] = ["average", "min", "multiply", "max"];

/** The engine seldom destroys a material, so one is only numbers, which it copies to its shapes. */
export class NativeMaterial implements IPhysicsMaterial {
  private staticFriction = 0;
  private friction = 0;
  private restitution = 0;
  private frictionCombine: CombineMode = "average";
  private restitutionCombine: CombineMode = "average";
  private isDestroyed = false;
  /** The Scree shapes that have it now. */
  private readonly users = new Set<Shape>();

  constructor(private readonly doublesFriction: boolean) {}

  addUser(shape: Shape): void {
    this.users.add(shape);
    this.copyTo(shape);
  }

  removeUser(shape: Shape): void {
    this.users.delete(shape);
  }

  setStaticFriction(value: number): void {
    this.checkAlive();
    this.staticFriction = notNegative("staticFriction", value);
    this.publish();
  }

  setDynamicFriction(value: number): void {
    this.checkAlive();
    this.friction = notNegative("dynamicFriction", value);
    this.publish();
  }

  setBounciness(value: number): void {
    this.checkAlive();
    this.restitution = Math.min(Math.max(finite("bounciness", value), 0), 1);
    this.publish();
  }

  setFrictionCombine(mode: number): void {
    this.checkAlive();
    this.frictionCombine = COMBINE_MODES[choice("frictionCombine", mode, COMBINE_MODES.length)];
    this.publish();
  }

  setBounceCombine(mode: number): void {
    this.checkAlive();
    this.restitutionCombine = COMBINE_MODES[choice("bounceCombine", mode, COMBINE_MODES.length)];
    this.publish();
  }

  destroy(): void {
    this.isDestroyed = true;
  }

  private checkAlive(): void {
    if (this.isDestroyed) throw new Error("ScreePhysics: this physics material was destroyed");
  }

  private publish(): void {
    for (const shape of this.users) if (!shape.destroyed) this.copyTo(shape);
  }

  private copyTo(shape: Shape): void {
    // A product is doubled already by its other factor.
    const factor = this.doublesFriction && this.frictionCombine !== "multiply" ? 2 : 1;
    shape.friction = factor * this.friction;
    shape.staticFriction = factor * this.staticFriction;
    shape.restitution = this.restitution;
    shape.frictionCombine = this.frictionCombine;
    shape.restitutionCombine = this.restitutionCombine;
  }
}
