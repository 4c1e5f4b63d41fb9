import type { Physics, Scene } from "scree-physics";
import type { Clock } from "../clock.js";
import { element, find, messageOf } from "./dom.js";

const STATUS_PERIOD_MS = 400;
const TOAST_MS = 6000;

interface Titled {
  name: string;
  title: string;
}

/** What the controls ask of the app. */
interface Actions {
  reset(): Promise<void>;
  /** Brings back the moment of so many seconds ago. */
  rewind(seconds: number): void;
  save(): { name: string; blob: Blob };
  open(bytes: ArrayBuffer): Promise<void>;
}

/** The bars that all demos share: the scenes, the timeline, and the tools. */
export class Controls {
  showsLines = false;

  private readonly menu = find<HTMLSelectElement>("#scenes select");
  private readonly slider = find<HTMLInputElement>("#rewind");
  private readonly ageLabel = find<HTMLOutputElement>("#age");
  /** While the slider is held: whether the game was paused before. */
  private wasPaused: boolean | undefined;
  private shownAge = 0;
  private frames = 0;
  private statusTime = performance.now();
  private toastTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    scenes: readonly Titled[],
    private readonly clock: Clock,
    actions: Actions,
  ) {
    for (const { name, title } of scenes) {
      find("#scenes").append(Object.assign(element("a", "", title), { href: `#${name}` }));
      this.menu.add(new Option(title, name));
    }
    this.menu.addEventListener("change", () => {
      location.hash = this.menu.value;
      this.menu.blur();
    });
    bind("#pause", "KeyP", () => this.pause(!clock.paused));
    bind("#step", "KeyN", () => this.pause(true, true));
    bind("#reset", "Backspace", () => this.attempt("The scene", actions.reset));
    bind("#debug", "KeyL", () => {
      this.showsLines = !this.showsLines;
      find("#debug").ariaPressed = `${this.showsLines}`;
    });
    this.bindRewind(actions);
    this.bindFiles(actions);

    // A control that kept the focus after a click would take the space bar and the arrows from the game.
    const dropFocus = () => {
      const { activeElement } = document;
      if (activeElement instanceof HTMLElement && activeElement !== this.menu) activeElement.blur();
    };
    addEventListener("pointerup", () => setTimeout(dropFocus));
    addEventListener("click", (event) => event.detail > 0 && dropFocus());
  }

  /** Runs `work`, and tells the visitor if it fails. */
  async attempt(subject: string, work: () => Promise<void>): Promise<void> {
    const toast = find("#toast");
    clearTimeout(this.toastTimer);
    toast.textContent = "";
    try {
      await work();
    } catch (error) {
      toast.textContent = `${subject} could not be opened: ${messageOf(error)}`;
      this.toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
    }
  }

  showScene({ name, title }: Titled): void {
    for (const link of find("#scenes").querySelectorAll("a")) {
      link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    }
    this.menu.value = name;
    find<HTMLAnchorElement>("#source").href = `source.html?file=scenes/${name}.ts#${name}`;
    document.title = `Scree: ${title}`;
    document.body.dataset.scene = name;
  }

  /** How long ago the moment on the screen was, in seconds. */
  showAge(age: number): void {
    if (age === this.shownAge) return;
    this.shownAge = age;
    this.ageLabel.value = age > 0 ? `−${age.toFixed(1)} s` : "Rewind";
    if (this.wasPaused === undefined) this.slider.valueAsNumber = -age;
  }

  /** Once a frame. */
  showStatus(scene: Scene, { threadCount }: Physics): void {
    this.frames++;
    const span = performance.now() - this.statusTime;
    if (span < STATUS_PERIOD_MS) return;
    const { colliders, stepMs } = scene.stats;
    find("#status").textContent = [
      `${colliders.toLocaleString("en")} colliders`,
      `${stepMs.toFixed(2)} ms a step`,
      `${threadCount} ${threadCount === 1 ? "thread" : "threads"}`,
      `${Math.round((1000 * this.frames) / span)} fps`,
    ].join(" · ");
    this.frames = 0;
    this.statusTime += span;
  }

  private pause(paused: boolean, stepsOnce = false): void {
    this.clock.set(paused, stepsOnce);
    find("#pause").ariaPressed = `${paused}`;
  }

  /** Time stands still while the slider is held, and goes on from where it is let go. */
  private bindRewind({ rewind }: Actions): void {
    const { slider, clock } = this;
    const letGo = () => {
      if (this.wasPaused === undefined) return;
      clock.set(this.wasPaused);
      this.wasPaused = undefined;
      this.shownAge = Number.NaN;
    };
    slider.addEventListener("input", () => {
      this.wasPaused ??= clock.paused;
      clock.set(true);
      rewind(-slider.valueAsNumber);
    });
    // There is no change if it is let go where it began.
    for (const type of ["change", "pointerup", "pointercancel"]) slider.addEventListener(type, letGo);
  }

  private bindFiles({ save, open }: Actions): void {
    const picker = find<HTMLInputElement>("#saved-file");
    find("#save").addEventListener("click", () => {
      const { name, blob } = save();
      const href = URL.createObjectURL(blob);
      Object.assign(element("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
    find("#open").addEventListener("click", () => picker.click());
    picker.addEventListener("change", async () => {
      const file = picker.files?.[0];
      if (file) await this.attempt(file.name, async () => open(await file.arrayBuffer()));
      picker.value = "";
    });
  }
}

function bind(selector: string, key: string, action: () => void): void {
  find(selector).addEventListener("click", action);
  addEventListener("keydown", (event) => {
    // Only single steps are worth repeating while their key is held.
    const isHeld = event.repeat && key !== "KeyN";
    if (event.code === key && !isHeld && !event.ctrlKey && !event.metaKey && !event.altKey) action();
  });
}
