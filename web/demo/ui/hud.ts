import { element, find, isTouch, messageOf } from "./dom.js";
import type { Input } from "./input.js";

/** A level of the visitor's own. */
export interface LevelFile {
  name: string;
  bytes: ArrayBuffer;
}

export interface SliderOptions {
  min: number;
  max: number;
  step?: number;
  value: number;
}

/** One demo's controls and read-outs. A new one clears away those of the last. */
export class Hud {
  /** The card in the corner. */
  readonly panel = find("#panel");
  /** Covers the canvas. */
  readonly overlay = find("#overlay");

  constructor(private readonly input: Input) {
    this.panel.replaceChildren();
    this.overlay.replaceChildren();
  }

  /** Says how to play, with keys and a mouse or with fingers. */
  hint(keys: string, touch: string): void {
    find("#hint").textContent = isTouch ? touch : keys;
  }

  /** @returns the function that changes the text. */
  note(text = ""): (text: string) => void {
    const note = this.panel.appendChild(element("p", "note", text));
    return (changed) => {
      if (note.textContent !== changed) note.textContent = changed;
    };
  }

  /** @returns the function that shows a value. */
  readout(label: string, className = ""): (value: number) => void {
    const output = element("output", "", "0");
    this.panel.append(element("label", `row ${className}`, element("span", "", label), output));
    let shown = 0;
    return (value) => {
      if (value !== shown) output.value = value.toLocaleString("en");
      shown = value;
    };
  }

  /** @returns the function that shows the value in force, for a setting that takes time to follow. */
  slider(label: string, options: SliderOptions, change: (value: number) => void): (value: number) => void {
    const { value, ...range } = options;
    const slider = Object.assign(element("input"), { type: "range", ariaLabel: label }, range, { value });
    const figure = element("b", "", value.toLocaleString("en"));
    let shown = value;
    const show = (current: number) => {
      if (current === shown) return;
      shown = current;
      figure.textContent = current.toLocaleString("en");
      if (document.activeElement !== slider) slider.valueAsNumber = current;
    };
    slider.disabled = range.min === range.max;
    slider.addEventListener("input", () => {
      show(slider.valueAsNumber);
      change(slider.valueAsNumber);
    });
    this.panel.append(element("label", "row", element("span", "", label), slider, figure));
    return show;
  }

  /** @returns the function that shows whether it is on. */
  toggle(label: string, change: (on: boolean) => void): (on: boolean) => void {
    const box = Object.assign(element("input"), { type: "checkbox", checked: true });
    box.addEventListener("change", () => change(box.checked));
    this.panel.append(element("label", "row", element("span", "", label), box));
    return (on) => {
      box.checked = on;
    };
  }

  button(label: string, code: string, action: () => void): void {
    const button = element("button", "wide", label, element("kbd", "", code.replace("Key", "")));
    this.panel.appendChild(button).addEventListener("click", action);
    this.input.onKey(code, action);
  }

  /** A bar of which one name is chosen, by a tap or by the keys 1, 2, 3... */
  toolbar<Name extends string>(names: readonly Name[]): { chosen: Name } {
    const state = { chosen: names[0] };
    const buttons = names.map((name, index) => {
      const button = element("button", "", element("kbd", "", `${index + 1}`), name);
      const choose = () => {
        state.chosen = name;
        for (const other of buttons) other.ariaPressed = `${other === button}`;
      };
      button.ariaPressed = `${index === 0}`;
      // A second finger, as while the stick is held, makes no click.
      for (const type of ["pointerdown", "click"]) button.addEventListener(type, choose);
      this.input.onKey(`Digit${index + 1}`, choose);
      return button;
    });
    this.overlay.append(element("div", "toolbar glass", ...buttons));
    return state;
  }

  /** For fingers only: a round button that holds a key down. @returns the function that changes its label. */
  pad(label: string, code: string, place: "left" | "right" | "right upper"): (label: string) => void {
    const button = this.overlay.appendChild(element("button", `pad glass ${place}`, label));
    button.addEventListener("pointerdown", () => this.input.press(code));
    button.addEventListener("lostpointercapture", () => this.input.release(code));
    button.addEventListener("pointerup", () => this.input.release(code));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    return (changed) => {
      if (button.textContent !== changed) button.textContent = changed;
    };
  }

  /** For fingers only: the stick that `Input.stick` reads. */
  stick(): void {
    const knob = element("i");
    const base = this.overlay.appendChild(element("div", "pad stick glass left", knob));
    const tilt = (x: number, y: number) => {
      const length = Math.max(1, Math.hypot(x, y));
      Object.assign(this.input.stick, { x: x / length, y: -y / length });
      knob.style.translate = `${(60 * x) / length}% ${(60 * y) / length}%`;
    };
    const follow = (event: PointerEvent) => {
      const { x, y, width } = base.getBoundingClientRect();
      if (event.buttons) tilt((2 * (event.clientX - x)) / width - 1, (2 * (event.clientY - y)) / width - 1);
    };
    base.addEventListener("pointerdown", follow);
    base.addEventListener("pointermove", follow);
    base.addEventListener("pointerup", () => tilt(0, 0));
    base.addEventListener("pointercancel", () => tilt(0, 0));
  }

  crosshair(): void {
    this.overlay.append(element("div", "crosshair"));
  }

  /** Takes a file that is picked, or dropped on the page. `status` is shown, or why `open` has rejected. */
  fileDrop(
    label: string,
    accept: string,
    status: string | undefined,
    open: (file: LevelFile) => Promise<void>,
  ): void {
    const picker = Object.assign(element("input"), { type: "file", accept });
    this.panel.append(element("label", "file", label, picker));
    const say = this.note(status);
    const options = { signal: this.input.signal };
    const read = async (file: File | undefined) => {
      if (!file) return;
      try {
        const bytes = await file.arrayBuffer();
        if (!options.signal.aborted) await open({ name: file.name, bytes });
      } catch (error) {
        say(`${file.name}: ${messageOf(error)}`);
      }
      picker.value = "";
      picker.blur();
    };
    picker.addEventListener("change", () => read(picker.files?.[0]));
    picker.addEventListener("cancel", () => picker.blur());
    addEventListener("dragover", (event) => event.preventDefault(), options);
    addEventListener(
      "drop",
      (event) => {
        event.preventDefault();
        read(event.dataTransfer?.files[0]);
      },
      options,
    );
  }
}
