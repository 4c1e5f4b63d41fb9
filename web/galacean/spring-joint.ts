import type { Collider, Scene, SpringJoint } from "../index.js";
import { maximum, notNegative } from "./checks.js";
import type { ISpringJoint } from "./interfaces.js";
import { LIMITS, NativeJoint } from "./joint.js";
import { ZERO } from "./math.js";

/**
 * A spring that is stiffer than this for the mass that it holds sags by under 0.03 mm, and swings a hundred times a
 * second. PhysX's integration damps such a spring dead, so games use it as a rope. In N/m per kg.
 */
const RIGID_STIFFNESS = 4e5;

const massOf = (side: Collider | undefined): number => (side?.type === "dynamic" ? side.mass : 0);

export class NativeSpringJoint extends NativeJoint<SpringJoint> implements ISpringJoint {
  private minDistance = 0;
  private maxDistance = 0;
  private tolerance = 0.25;
  private stiffness = 0;
  private damping = 0;

  setMinDistance(distance: number): void {
    this.minDistance = notNegative("minDistance", distance);
    this.schedule(LIMITS);
  }

  setMaxDistance(distance: number): void {
    this.maxDistance = maximum("maxDistance", distance);
    this.schedule(LIMITS);
  }

  setTolerance(tolerance: number): void {
    this.tolerance = notNegative("tolerance", tolerance);
    this.schedule(LIMITS);
  }

  setStiffness(stiffness: number): void {
    this.stiffness = notNegative("stiffness", stiffness);
    this.schedule(LIMITS);
  }

  setDamping(damping: number): void {
    this.damping = notNegative("damping", damping);
    this.schedule(LIMITS);
  }

  override massChanged(): void {
    this.schedule(LIMITS);
  }

  protected create(scene: Scene, a: Collider, b: Collider | undefined): SpringJoint {
    return scene.addJoint({ type: "spring", a, b, anchor: ZERO, anchorB: ZERO });
  }

  protected override publish(live: SpringJoint, stale: number): void {
    if (!(stale & LIMITS)) return;
    const { minDistance, tolerance, stiffness, damping } = this;
    // With neither stiffness nor damping Scree's bounds are rigid, but the engine's do nothing.
    const acts = stiffness > 0 || damping > 0;
    live.minDistance = acts ? Math.max(minDistance - tolerance, 0) : 0;
    live.maxDistance = acts ? Math.max(this.maxDistance, minDistance) + tolerance : Infinity;
    const isRigid = stiffness > RIGID_STIFFNESS * Math.max(massOf(live.a), massOf(live.b));
    live.stiffness = isRigid ? 0 : stiffness;
    live.damping = isRigid ? 0 : damping;
  }
}
