// Passes a scene's events toward the engine, but none of a shape that the engine could not look up.
import type { Contact, Shape } from "../index.js";
import type { HostScene } from "./backend.js";
import { HeldContacts } from "./held-contacts.js";
import { type NativeShape, nativeShapeOf } from "./shape.js";

/** The phases of a pair, numbered as engine 2 has them. */
export const ENTER = 0;
export const STAY = 1;
export const EXIT = 2;

/** The way in which an engine takes events. */
export interface EventSink {
  trigger(phase: number, first: NativeShape, second: NativeShape): void;
  /** The normals of `contact` point from `first` to `second`. It is null on an exit. */
  contact(phase: number, first: NativeShape, second: NativeShape, contact: Contact | null): void;
}

export class SceneEvents {
  private readonly held: HeldContacts;
  private stopContacts: (() => void)[] = [];

  constructor(
    private readonly scene: HostScene,
    private readonly sink: EventSink,
  ) {
    this.held = new HeldContacts(scene.live, (a, b) => this.passContact(EXIT, a, b, null));
    scene.live.on("triggerEnter", (a, b) => this.passTrigger(ENTER, a, b));
    scene.live.on("triggerStay", (a, b) => this.passTrigger(STAY, a, b));
    scene.live.on("triggerExit", (a, b) => this.passTrigger(EXIT, a, b));
    this.hearContacts(true);
  }

  /** Contacts that nobody hears cost Scree nothing. */
  hearContacts(hears: boolean): void {
    const { held, scene, stopContacts } = this;
    if (scene.isLite || hears === stopContacts.length > 0) return;
    for (const stop of stopContacts) stop();
    held.clear();
    this.stopContacts = hears
      ? [
          scene.live.on("contactEnter", (a, b, contact) =>
            this.passContact(held.resume(a, b) ? STAY : ENTER, a, b, contact),
          ),
          scene.live.on("contactStay", (a, b, contact) => this.passContact(STAY, a, b, contact)),
          scene.live.on("contactExit", (a, b) => {
            if (this.heard(EXIT, a) && this.heard(EXIT, b)) held.exit(a, b);
          }),
        ]
      : [];
  }

  afterStep(): void {
    this.held.age();
  }

  private passTrigger(phase: number, a: Shape, b: Shape): void {
    const first = this.heard(phase, a);
    const second = this.heard(phase, b);
    if (first && second) this.sink.trigger(phase, first, second);
  }

  private passContact(phase: number, a: Shape, b: Shape, contact: Contact | null): void {
    const first = this.heard(phase, a);
    const second = this.heard(phase, b);
    if (first && second) this.sink.contact(phase, first, second, contact);
  }

  /** A disabled grid keeps its Scree shape. Its exits come in the step that disabled it or in the next. */
  private heard(phase: number, shape: Shape): NativeShape | undefined {
    const native = nativeShapeOf(shape);
    if (!native?.grid) return native;
    const silentSteps = phase === EXIT ? 1 : 0;
    return native.grid.collider.enabled && this.scene.stepCount - native.disabledAtStep > silentSteps
      ? native
      : undefined;
  }
}
