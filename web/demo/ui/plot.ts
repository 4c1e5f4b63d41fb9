import type { SceneStats } from "scree-physics";
import { element } from "./dom.js";

const phases = [
  { key: "solverMs", label: "Solver", color: "#5fd0c5" },
  { key: "narrowPhaseMs", label: "Contacts", color: "#ffc857" },
  { key: "broadPhaseMs", label: "Pairs", color: "#ff6b5e" },
  { key: "finishMs", label: "Finish", color: "#a78bfa" },
] as const;

const COLUMNS = 120;
/** How many of the last steps the figures average. */
const AVERAGED = 30;

/** The time of the last steps, stacked by phase. */
export class StepPlot {
  private readonly canvas = Object.assign(element("canvas"), { width: 4 * COLUMNS, height: 150 });
  private readonly scale = element("small");
  private readonly total = element("b");
  private readonly figures = phases.map(() => element("b"));
  /** Rings of milliseconds: one a phase, then the whole step. */
  private readonly times = Array.from({ length: phases.length + 1 }, () => new Float32Array(COLUMNS));
  private recorded = 0;
  private drawn = 0;

  constructor(parent: HTMLElement) {
    const legend = phases.map(({ label, color }, index) => {
      const swatch = element("i");
      swatch.style.background = color;
      return element("li", "", swatch, label, this.figures[index]);
    });
    parent.append(
      element("div", "row", element("span", "", "Step"), this.total),
      element("div", "plot", this.canvas, this.scale),
      element("ul", "legend", ...legend),
    );
  }

  record(stats: SceneStats): void {
    const column = this.recorded++ % COLUMNS;
    for (let phase = 0; phase < phases.length; phase++) this.times[phase][column] = stats[phases[phase].key];
    this.times[phases.length][column] = stats.stepMs;
  }

  draw(): void {
    const context = this.canvas.getContext("2d");
    if (!context || this.recorded < this.drawn + 3) return;
    this.drawn = this.recorded;
    const { width, height } = this.canvas;
    const steps = this.times[phases.length];
    // A lone spike is cut off, so that it does not flatten the rest.
    const usual = steps.toSorted()[Math.floor(0.95 * COLUMNS)];
    const top = 2 ** Math.ceil(Math.log2(Math.max(1, 1.1 * usual)));

    context.clearRect(0, 0, width, height);
    for (let column = 0; column < COLUMNS; column++) {
      let y = height;
      for (let phase = 0; phase < phases.length; phase++) {
        const size = (height * this.times[phase][(this.recorded + column) % COLUMNS]) / top;
        y -= size;
        context.fillStyle = phases[phase].color;
        context.fillRect(4 * column, y, 4, size);
      }
    }

    this.scale.textContent = `${top} ms`;
    this.total.textContent = `${this.average(steps)} ms`;
    for (const [phase, figure] of this.figures.entries())
      figure.textContent = this.average(this.times[phase]);
  }

  private average(ring: Float32Array): string {
    const count = Math.min(AVERAGED, this.recorded);
    let sum = 0;
    for (let back = 1; back <= count; back++) sum += ring[(this.recorded - back) % COLUMNS];
    return (sum / count).toFixed(2);
  }
}
