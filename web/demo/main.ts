// Loads the demo and shows how far that has come. The heavy modules are imported late, so that this one runs at once.
import { find, messageOf } from "./ui/dom.js";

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
  if (!document.createElement("canvas").getContext("webgl2")) {
    throw new Error(
      "It draws with WebGL 2, which this browser lacks or has turned off. Turn on hardware acceleration in its settings, or try another browser.",
    );
  }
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
  const app = new App(engine, backend);
  Object.assign(globalThis, { app });
  await app.run();
  await report(1, "Ready");
  loading.hidden = true;
} catch (error) {
  bar.hidden = true;
  message.textContent = `The demo could not start. ${messageOf(error)}`;
  throw error;
}
