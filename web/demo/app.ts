import { Camera, Material, Scene, Script, type WebGLEngine } from "@galacean/engine";
import type { ScreePhysics } from "scree-physics/galacean";
import { Lines } from "./render/lines.js";
import { dim } from "./render/scenery.js";
import { catalog } from "./scenes/catalog.js";
import type { Demo } from "./stage.js";
import { element, find } from "./ui/dom.js";
import { Hud } from "./ui/hud.js";
import { Input } from "./ui/input.js";

/** In seconds. */
const STEP = 1 / 60;
/** A slower frame slows the game, or catching up would make the next one slower still. */
const MAX_STEPS_PER_FRAME = 4;
const STATUS_PERIOD_MS = 400;

class EveryFrame extends Script {
  run?: (elapsed: number) => void;

  override onLateUpdate(elapsed: number): void {
    this.run?.(elapsed);
  }
}

/** Runs the demo that the address names, under the buttons that all demos share. */
export class App {
  demo!: Demo;
  /** How many fixed steps this demo has played. */
  steps = 0;

  private debugLines!: Lines;
  private lifetime = new AbortController();
  private paused = false;
  private stepOnce = false;
  private showsLines = false;
  /** The time not yet played, in steps. */
  private backlog = 0;
  private frames = 0;
  private statusTime = performance.now();

  constructor(
    private readonly engine: WebGLEngine,
    private readonly backend: ScreePhysics,
  ) {
    for (const { name, title } of catalog) {
      find("#scenes").append(Object.assign(element("a", "", title), { href: `#${name}` }));
    }
    this.bind("#pause", "KeyP", () => this.setClock(!this.paused, false));
    this.bind("#step", "KeyN", () => this.setClock(true, true));
    this.bind("#reset", "Backspace", () => this.start());
    this.bind("#debug", "KeyL", () => {
      this.showsLines = !this.showsLines;
      find("#debug").ariaPressed = `${this.showsLines}`;
    });
    addEventListener("hashchange", () => this.start());

    // Galacean holds no reference to its own bloom materials, and would collect them with the first scene.
    for (const material of engine.resourceManager.findResourcesByType(Material)) material.isGCIgnored = true;

    const resize = () => engine.canvas.resizeByClientSize(Math.min(devicePixelRatio, 2));
    addEventListener("resize", resize);
    resize();
    this.setClock(false, false);
    this.start();
    engine.run();
  }

  private bind(selector: string, key: string, action: () => void): void {
    const button = find(selector);
    button.addEventListener("click", (event) => {
      // A button that kept the focus after a click would take the space bar from the game.
      if (event.detail > 0) button.blur();
      action();
    });
    addEventListener("keydown", (event) => {
      if (event.code === key && !event.ctrlKey && !event.metaKey && !event.altKey) action();
    });
  }

  /** Galacean's clock drives every demo. It reads `min(real time, maximumDeltaTime) * timeScale` a frame. */
  private setClock(paused: boolean, stepOnce: boolean): void {
    this.paused = paused;
    this.stepOnce = stepOnce;
    const { time } = this.engine;
    // Every frame is longer than this, so scaling it up gives one step, and a hair more against rounding.
    const instant = 1e-4;
    time.maximumDeltaTime = stepOnce ? instant : MAX_STEPS_PER_FRAME * STEP;
    time.timeScale = stepOnce ? (STEP + 1e-12) / instant : Number(!paused);
    find("#pause").ariaPressed = `${paused}`;
  }

  private start(): void {
    const { engine, backend } = this;
    const entry = catalog.find(({ name }) => `#${name}` === location.hash) ?? catalog[0];
    for (const link of find("#scenes").querySelectorAll("a")) {
      link.ariaCurrent = link.hash === `#${entry.name}` ? "page" : null;
      link.blur();
    }
    find<HTMLAnchorElement>("#source").href = `source.html?file=scenes/${entry.name}.ts`;
    document.title = `Scree: ${entry.title}`;
    document.body.dataset.scene = entry.name;

    this.lifetime.abort();
    this.lifetime = new AbortController();
    engine.sceneManager.scenes[0].destroy();
    this.demo?.scene.destroy();
    engine.resourceManager.gc();

    const world = new Scene(engine);
    engine.sceneManager.addScene(world);
    const root = world.createRootEntity();
    const camera = root.createChild("camera").addComponent(Camera);
    const input = new Input(find("#view"), this.lifetime.signal);
    const hud = new Hud(input);
    this.demo = entry.start({ physics: backend.physics, backend, root, camera, hud, input });
    this.debugLines = new Lines(root, { throughWalls: true });
    this.steps = 0;
    this.backlog = 0;
    root.addComponent(EveryFrame).run = (elapsed) => this.frame(elapsed);
  }

  private frame(elapsed: number): void {
    const { demo } = this;
    for (this.backlog += elapsed / STEP; this.backlog >= 1; this.backlog--) {
      demo.step?.(STEP);
      this.steps++;
    }
    if (this.stepOnce) this.setClock(true, false);
    // Debug lines show the last step, so the bodies under them must too.
    demo.draw(this.paused || this.showsLines ? 1 : this.backlog);
    dim(this.engine.sceneManager.scenes[0], this.showsLines);
    if (this.showsLines) {
      const { positions, colors } = demo.scene.debugLines();
      this.debugLines.set(positions, colors);
    } else {
      this.debugLines.hide();
    }
    this.showStatus();
  }

  private showStatus(): void {
    this.frames++;
    const span = performance.now() - this.statusTime;
    if (span < STATUS_PERIOD_MS) return;
    const { colliders, stepMs } = this.demo.scene.stats;
    const threads = this.backend.physics.threadCount;
    find("#status").textContent = [
      `${colliders.toLocaleString("en")} colliders`,
      `${stepMs.toFixed(2)} ms a step`,
      `${threads} ${threads === 1 ? "thread" : "threads"}`,
      `${Math.round((1000 * this.frames) / span)} fps`,
    ].join(" · ");
    this.frames = 0;
    this.statusTime += span;
  }
}
