import { Camera, Material, Scene, Script, type WebGLEngine } from "@galacean/engine";
import type { ScreePhysics } from "scree-physics/galacean";
import { Clock, STEP } from "./clock.js";
import { History } from "./history.js";
import { Lines } from "./render/lines.js";
import { dim } from "./render/scenery.js";
import { readSave, type Save, writeSave } from "./save-file.js";
import { catalog, type Entry, findEntry } from "./scenes/catalog.js";
import type { Demo, GameState, LevelFile, Stage } from "./stage.js";
import { Controls } from "./ui/controls.js";
import { find } from "./ui/dom.js";
import { Hud } from "./ui/hud.js";
import { Input } from "./ui/input.js";
import { dropAll, Hand } from "./world/hand.js";

class EveryFrame extends Script {
  run?: (elapsed: number) => void;

  override onLateUpdate(elapsed: number): void {
    this.run?.(elapsed);
  }
}

/** Runs the demo that the address names, under the controls that all demos share. */
export class App {
  demo!: Demo;
  camera!: Camera;
  /** How many fixed steps this demo has played. */
  steps = 0;

  private entry = catalog[0];
  private level: LevelFile | undefined;
  private state: GameState = {};
  private history!: History;
  private debugLines!: Lines;
  private lifetime = new AbortController();
  /** Counts the starts, so that one whose loading was overtaken gives way. */
  private starts = 0;
  private readonly clock: Clock;
  private readonly controls: Controls;

  constructor(
    readonly engine: WebGLEngine,
    readonly backend: ScreePhysics,
  ) {
    this.clock = new Clock(engine.time);
    this.controls = new Controls(catalog, this.clock, {
      reset: () => this.start(this.entry, this.level),
      rewind: (seconds) => this.rewind(seconds),
      save: () => ({ name: `${this.entry.name}.scree`, blob: this.save() }),
      open: (bytes) => this.open(readSave(bytes)),
    });
    // Galacean holds no reference to its own bloom materials, and would collect them with the first scene.
    for (const material of engine.resourceManager.findResourcesByType(Material)) material.isGCIgnored = true;
  }

  async run(): Promise<void> {
    const follow = () => this.start(findEntry(location.hash.slice(1)) ?? catalog[0]);
    const resize = () => this.engine.canvas.resizeByClientSize(Math.min(devicePixelRatio, 2));
    addEventListener("hashchange", () => this.controls.attempt("The scene", follow));
    addEventListener("resize", resize);
    resize();
    await follow();
    this.engine.run();
  }

  /** Plays one fixed step. */
  step(): void {
    this.demo.step?.(STEP);
    this.history.stepped();
    this.steps++;
  }

  /** What can go wrong with a file does so before the running demo is ended. */
  private async start(entry: Entry, level?: LevelFile, save?: Save): Promise<void> {
    const { engine, backend } = this;
    const turn = ++this.starts;
    const start = await entry.load(level, backend.physics);
    if (turn !== this.starts) return;
    const saved = save?.scene.length ? backend.physics.loadScene(save.scene) : undefined;
    if (saved) dropAll(saved);

    this.lifetime.abort();
    this.lifetime = new AbortController();
    this.history?.destroy();
    engine.sceneManager.scenes[0].destroy();
    this.demo?.scene.destroy();
    engine.resourceManager.gc();

    const world = new Scene(engine);
    engine.sceneManager.addScene(world);
    const root = world.createRootEntity();
    const camera = root.createChild("camera").addComponent(Camera);
    const input = new Input(find("#view"), this.lifetime.signal);
    const state: GameState = { ...save?.state };
    const stage: Stage = {
      physics: backend.physics,
      backend,
      root,
      camera,
      hud: new Hud(input),
      input,
      saved,
      keep: (initial) => Object.assign(state, { ...initial, ...state }),
      openLevel: (file) => this.start(entry, file),
    };
    this.camera = camera;
    this.entry = entry;
    this.level = level;
    this.state = state;
    this.demo = start(stage);
    const hand = new Hand(this.demo.scene);
    input.onGrab ??= (x, y) => hand.grabThrough(camera, x, y);
    this.history = new History(this.demo.step ? this.demo.scene : undefined, state);
    this.debugLines = new Lines(root, { throughWalls: true });
    this.steps = 0;
    this.clock.restart();
    this.controls.showScene(entry);
    root.addComponent(EveryFrame).run = (elapsed) => this.frame(elapsed);
  }

  private rewind(seconds: number): void {
    const { demo } = this;
    this.history.rewind(seconds / STEP);
    dropAll(demo.scene);
    demo.view?.rereadGrids();
    demo.rewound?.();
  }

  private save(): Blob {
    const { demo, entry, state, level } = this;
    return writeSave({
      name: entry.name,
      state,
      level,
      scene: demo.step ? demo.scene.save() : new Uint8Array(),
    });
  }

  private async open(save: Save): Promise<void> {
    const entry = findEntry(save.name);
    if (!entry) throw new Error(`the demo has no scene named "${save.name}"`);
    await this.start(entry, save.level, save);
    history.replaceState(null, "", `#${entry.name}`);
  }

  private frame(elapsed: number): void {
    const { demo, clock, controls } = this;
    for (let due = clock.take(elapsed); due > 0; due--) this.step();
    // Debug lines show the last step, so the bodies under them must too.
    const alpha = controls.showsLines ? 1 : clock.alpha;
    demo.view?.draw(alpha);
    demo.draw(alpha);
    dim(this.engine.sceneManager.scenes[0], controls.showsLines);
    if (controls.showsLines) {
      const { positions, colors } = demo.scene.debugLines();
      this.debugLines.set(positions, colors);
    } else {
      this.debugLines.hide();
    }
    controls.showAge(this.history.age * STEP);
    controls.showStatus(demo.scene, this.backend.physics);
  }
}
