// Loads the demo and shows how far that has come. The heavy modules are imported late, so that this one runs at once.
import { find } from "./ui/dom.js";

const loading = find("#loading");
const bar = find<HTMLProgressElement>("#loading progress");
const message = find("#loading p");

async function report(share: number, text: string): Promise<void> {
  bar.value = share;
  message.textContent = text;
  // The work that follows may block, so let the page paint first.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

try {
  await report(0.15, "Loading the renderer");
  const [{ WebGLEngine }, { ScreePhysics }, { App }] = await Promise.all([
    import("@galacean/engine"),
    import("scree-physics/galacean"),
    import("./app.js"),
  ]);
  await report(0.55, "Starting the physics");
  const backend = new ScreePhysics({ mode: "lite" });
  const engine = await WebGLEngine.create({ canvas: "view", physics: backend });
  await report(0.85, "Building the scene");
  // For the browser's console: try `app.demo.scene.setGravity({ x: 0, y: -1, z: 0 })`.
  Object.assign(globalThis, { app: new App(engine, backend) });
  await report(1, "Ready");
  loading.hidden = true;
} catch (error) {
  bar.hidden = true;
  message.textContent = `The demo could not start. ${error instanceof Error ? error.message : error}`;
  throw error;
}
