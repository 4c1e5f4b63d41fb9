import type { Vec3 } from "../index.js";
import type { Backend, HostScene, StepTask } from "./backend.js";
import type { NativeCollider } from "./collider.js";
import type { NativeController } from "./controller.js";
import type { EventCallbacks } from "./event-callbacks.js";
import { EventQueue } from "./event-queue.js";
import { SceneEvents } from "./events.js";
import type { IPhysicsEvents, IPhysicsScene } from "./interfaces.js";
import { SceneQueries } from "./queries.js";

/** An engine scene's physics: a Scree scene, and the engine's colliders that are in it. */
export class NativeScene extends SceneQueries implements IPhysicsScene, HostScene {
  readonly isLite: boolean;
  step = 1 / 60;
  stepCount = 0;
  private readonly colliders = new Set<NativeCollider>();
  /** The first `taskCount` wait. The array never shrinks, so that scheduling allocates nothing. */
  private readonly tasks: (StepTask | null)[] = [];
  private taskCount = 0;
  private readonly events: SceneEvents;
  private readonly queue = new EventQueue();

  /** With no callbacks, events wait for `updateEvents`. */
  constructor(
    backend: Backend,
    callbacks: EventCallbacks | null,
    private readonly onDestroy: () => void,
  ) {
    super(backend.physics.createScene({ triggersMeetTriggers: backend.isLite }));
    this.isLite = backend.isLite;
    this.events = new SceneEvents(this, callbacks ?? this.queue);
  }

  setGravity(gravity: Vec3): void {
    this.live.setGravity(gravity);
  }

  addCollider(collider: NativeCollider): void {
    collider.scene?.removeCollider(collider);
    this.colliders.add(collider);
    collider.scene = this;
    collider.enter(this);
  }

  removeCollider(collider: NativeCollider): void {
    if (!this.colliders.delete(collider)) return;
    collider.leave(this);
    collider.scene = null;
  }

  addCharacterController(controller: NativeController): void {
    this.addCollider(controller);
  }

  removeCharacterController(controller: NativeController): void {
    this.removeCollider(controller);
  }

  // Engines before 1.4 also tell the scene of each shape, which its collider has done already.

  addColliderShape(): void {}

  removeColliderShape(): void {}

  schedule(task: StepTask): void {
    if (task.scheduledIn === this) return;
    task.scheduledIn = this;
    this.tasks[this.taskCount++] = task;
  }

  update(elapsed: number): void {
    if (elapsed > 0) {
      if (elapsed !== this.step) this.changeStep(elapsed);
      this.runTasks();
      this.stepCount++;
    }
    this.live.update(elapsed);
    if (elapsed > 0) this.events.afterStep();
  }

  updateEvents(): IPhysicsEvents {
    return this.queue.take();
  }

  setContactEventEnabled(isEnabled: boolean): void {
    this.events.hearContacts(Boolean(isEnabled));
  }

  /** Nothing of a removed object is left to collect. */
  gc(): void {}

  destroy(): void {
    for (const collider of this.colliders) this.removeCollider(collider);
    this.live.destroy();
    this.onDestroy();
  }

  /** The engine's damping and motor limit are per step, and Scree's are per second. */
  private changeStep(step: number): void {
    this.step = step;
    for (const collider of this.colliders) {
      collider.stepChanged();
      for (const joint of collider.joints) joint.stepChanged();
    }
  }

  /** If a task throws, the others still wait for the next step. */
  private runTasks(): void {
    const { tasks } = this;
    for (let index = 0; index < this.taskCount; index++) {
      const task = tasks[index];
      tasks[index] = null;
      if (task?.scheduledIn !== this) continue;
      task.scheduledIn = null;
      task.beforeStep();
    }
    this.taskCount = 0;
  }
}
