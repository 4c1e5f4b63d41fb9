import type { Contact, Shape } from "../index.js";
import type {
  CollisionCallback,
  ContactCallback,
  ICollision,
  IContactPoint,
  PairCallback,
} from "./interfaces.js";
import { Vector } from "./math.js";
import type { NativeScene } from "./scene.js";
import { nativeShapeOf } from "./shape.js";

/** In the order that the engine passes them: enter, exit and stay. */
export interface EventCallbacks {
  contacts: readonly [ContactCallback, ContactCallback, ContactCallback];
  triggers: readonly [PairCallback, PairCallback, PairCallback];
}

const PHASES = ["Enter", "Exit", "Stay"] as const;

const screePoint = { position: new Vector(), normal: new Vector(), impulse: 0, separation: 0 };

class ContactPoint implements IContactPoint {
  readonly position = new Vector();
  readonly normal = new Vector();
  readonly impulse = new Vector();
  separation = 0;
}

/** The argument of every contact callback of a scene, and also its list of points. */
class Collision implements ICollision {
  shape0Id = 0;
  shape1Id = 0;
  contact: Contact | null = null;
  /** 1 if Scree's normal already points from the smaller id to the larger, else -1. */
  sign = 1;
  private readonly points: ContactPoint[] = [];

  get contactCount(): number {
    return this.contact?.pointCount ?? 0;
  }

  getContacts(): this {
    return this;
  }

  size(): number {
    return this.contactCount;
  }

  get(index: number): IContactPoint {
    if (!this.contact) throw new Error("ScreePhysics: contacts can be read only during their callback");
    this.contact.getPoint(index, screePoint);
    this.points[index] ??= new ContactPoint();
    const point = this.points[index];
    point.position.copy(screePoint.position);
    const { x, y, z } = point.normal.copy(screePoint.normal).scale(this.sign);
    point.impulse.x = x * screePoint.impulse;
    point.impulse.y = y * screePoint.impulse;
    point.impulse.z = z * screePoint.impulse;
    point.separation = screePoint.separation;
    return point;
  }
}

/** Passes a scene's events to the engine, but none of a shape that the engine could not look up. */
export function forwardEvents(scene: NativeScene, callbacks: EventCallbacks, isLegacy: boolean): void {
  const collision = new Collision();

  PHASES.forEach((phase, index) => {
    // A disabled grid keeps its Scree shape. Its exits come in the step that disabled it or in the next.
    const silentSteps = phase === "Exit" ? 1 : 0;
    const idOf = (shape: Shape): number => {
      const native = nativeShapeOf(shape);
      return native && scene.stepCount - native.disabledAtStep > silentSteps ? native.id : -1;
    };
    const passIds = (callback: PairCallback) => (a: Shape, b: Shape) => {
      const first = idOf(a);
      const second = idOf(b);
      if (first >= 0 && second >= 0) callback(first, second);
    };
    const passCollision = (callback: CollisionCallback) => (a: Shape, b: Shape, contact: Contact) => {
      const first = idOf(a);
      const second = idOf(b);
      if (first < 0 || second < 0) return;
      collision.shape0Id = Math.min(first, second);
      collision.shape1Id = Math.max(first, second);
      collision.sign = first < second ? 1 : -1;
      collision.contact = contact;
      try {
        callback(collision);
      } finally {
        collision.contact = null;
      }
    };

    scene.live.on(`trigger${phase}`, passIds(callbacks.triggers[index]));
    if (scene.isLite) return;
    const onContact = callbacks.contacts[index];
    scene.live.on(
      `contact${phase}`,
      isLegacy ? passIds(onContact as PairCallback) : passCollision(onContact as CollisionCallback),
    );
  });
}
