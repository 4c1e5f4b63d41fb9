/** A pointer that travels farther than this, in CSS pixels, drags and does not tap. */
const TAP_SLACK = 8;

/** Something that a pointer is dragging. Places are from 0 to 1 across and down the canvas. */
export interface Hold {
  move(x: number, y: number): void;
  release(): void;
}

interface Pointer {
  x: number;
  y: number;
  travel: number;
  hold?: Hold | undefined;
}

/** Keys, and gestures on the canvas, until `signal` ends the demo. Buttons on the screen press keys too. */
export class Input {
  /** A drag with one pointer, or any move of a captured mouse, in CSS pixels. */
  onDrag?: (dx: number, dy: number) => void;
  /** A press, from 0 to 1 across and down the canvas. If it takes hold of something, a drag moves that instead. */
  onGrab?: (x: number, y: number) => Hold | undefined;
  /** A wheel or a pinch; above 1 is farther away. */
  onZoom?: (factor: number) => void;
  /** A click or a tap, from 0 to 1 across and down the canvas. */
  onTap?: (x: number, y: number) => void;
  /** Whether a click captures the mouse, as a first-person view needs. */
  capturesMouse = false;
  /** The stick on the screen, right and forward, each from -1 to 1. */
  readonly stick = { x: 0, y: 0 };

  private readonly held = new Set<string>();
  private readonly actions = new Map<string, () => void>();
  private readonly pointers = new Map<number, Pointer>();

  constructor(
    private readonly canvas: HTMLElement,
    readonly signal: AbortSignal,
  ) {
    const options = { signal };
    addEventListener(
      "keydown",
      (event) => {
        const isOnControl = (event.target as Element).matches?.("input, select, button");
        const isForControl = isOnControl && /^(Space|Arrow|Enter)/.test(event.code);
        if (!event.repeat && !isForControl) this.press(event.code);
      },
      options,
    );
    addEventListener("keyup", (event) => this.release(event.code), options);
    addEventListener("blur", () => this.held.clear(), options);
    canvas.addEventListener("pointerdown", (event) => this.pointerDown(event), options);
    canvas.addEventListener("pointermove", (event) => this.pointerMove(event), options);
    canvas.addEventListener("pointerup", (event) => this.pointerUp(event), options);
    canvas.addEventListener("pointercancel", (event) => this.lift(event), options);
    canvas.addEventListener("wheel", (event) => this.onZoom?.(Math.exp(event.deltaY / 1000)), {
      signal,
      passive: true,
    });
    signal.addEventListener("abort", () => document.exitPointerLock?.());
  }

  /** Whether any of these keys is down. They are `KeyboardEvent.code`s. */
  isHeld(...codes: string[]): boolean {
    return codes.some((code) => this.held.has(code));
  }

  /** The stick, the arrows and WASD together, each way from -1 to 1. */
  steering(): { right: number; ahead: number } {
    const axis = (tilt: number, more: boolean, less: boolean) =>
      Math.min(Math.max(tilt + +more - +less, -1), 1);
    return {
      right: axis(this.stick.x, this.isHeld("KeyD", "ArrowRight"), this.isHeld("KeyA", "ArrowLeft")),
      ahead: axis(this.stick.y, this.isHeld("KeyW", "ArrowUp"), this.isHeld("KeyS", "ArrowDown")),
    };
  }

  /** Runs `action` each time that a key goes down. */
  onKey(code: string, action: () => void): void {
    this.actions.set(code, action);
  }

  press(code: string): void {
    this.held.add(code);
    this.actions.get(code)?.();
  }

  release(code: string): void {
    this.held.delete(code);
  }

  private pointerDown(event: PointerEvent): void {
    if (document.pointerLockElement) {
      this.onTap?.(0.5, 0.5);
      return;
    }
    this.canvas.setPointerCapture(event.pointerId);
    const hold = this.pointers.size === 0 ? this.onGrab?.(...this.placeOf(event)) : undefined;
    this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY, travel: 0, hold });
  }

  private pointerMove(event: PointerEvent): void {
    if (document.pointerLockElement) {
      this.onDrag?.(event.movementX, event.movementY);
      return;
    }
    const pointer = this.pointers.get(event.pointerId);
    if (!pointer) return;
    const [dx, dy] = [event.clientX - pointer.x, event.clientY - pointer.y];
    const other = [...this.pointers.values()].find((candidate) => candidate !== pointer);
    if (pointer.hold) {
      pointer.hold.move(...this.placeOf(event));
    } else if (other && !other.hold) {
      const before = Math.hypot(pointer.x - other.x, pointer.y - other.y);
      const after = Math.hypot(event.clientX - other.x, event.clientY - other.y);
      if (before > 0 && after > 0) this.onZoom?.(before / after);
      other.travel = pointer.travel = Infinity;
    } else {
      this.onDrag?.(dx, dy);
    }
    pointer.x = event.clientX;
    pointer.y = event.clientY;
    pointer.travel += Math.hypot(dx, dy);
  }

  private async pointerUp(event: PointerEvent): Promise<void> {
    const pointer = this.lift(event);
    if (!pointer || pointer.travel > TAP_SLACK) return;
    if (this.capturesMouse && event.pointerType === "mouse") {
      try {
        return await this.canvas.requestPointerLock();
      } catch {
        // A page that may not capture the mouse is played as by touch: drag to look, click to act.
      }
    }
    this.onTap?.(...this.placeOf(event));
  }

  private lift({ pointerId }: PointerEvent): Pointer | undefined {
    const pointer = this.pointers.get(pointerId);
    this.pointers.delete(pointerId);
    pointer?.hold?.release();
    return pointer;
  }

  private placeOf(event: PointerEvent): [x: number, y: number] {
    return [event.clientX / this.canvas.clientWidth, event.clientY / this.canvas.clientHeight];
  }
}
