// Runs the published Galacean engines in Node, on a WebGL context that does nothing.
import { createRequire } from "node:module";

export const ENGINE_PACKAGES = {
  1.6: "@galacean/engine",
  1.5: "galacean-engine-1.5",
  1.3: "galacean-engine-1.3",
  1.1: "galacean-engine-1.1",
};

const nothing = () => {};
const listenerMethods = { addEventListener: nothing, removeEventListener: nothing };

function makeCanvas() {
  const context = new Proxy(
    {},
    {
      get(_, name) {
        if (typeof name !== "string" || name === "then") return undefined;
        if (/^[A-Z]/.test(name)) return 1;
        if (name === "getParameter") return () => 16;
        return name === "getExtension" ? () => null : nothing;
      },
    },
  );
  return {
    ...listenerMethods,
    width: 64,
    height: 64,
    clientWidth: 64,
    clientHeight: 64,
    getContext: () => context,
  };
}

function defineBrowserGlobals() {
  Object.assign(globalThis, {
    window: { ...listenerMethods, AudioContext: class {}, devicePixelRatio: 1 },
    document: { ...listenerMethods, createElement: makeCanvas },
    Image: class {
      set src(_) {
        queueMicrotask(() => this.onload?.());
      }
    },
    WebGLRenderingContext: class {},
    WebGL2RenderingContext: class {},
    requestAnimationFrame: nothing,
    cancelAnimationFrame: nothing,
  });
}

/** The exports of a Galacean package, looked up from the file at `from`, without the banner that it prints. */
export function loadGalacean(name, from = import.meta.url) {
  if (!globalThis.window) defineBrowserGlobals();
  const { log } = console;
  console.log = nothing;
  try {
    return createRequire(from)(name);
  } finally {
    console.log = log;
  }
}

/** A new engine. Galacean's warning that a second backend takes over is left out. */
export async function createEngine(galacean, physics) {
  const { warn } = console;
  console.warn = nothing;
  try {
    return await galacean.WebGLEngine.create({ canvas: makeCanvas(), physics });
  } finally {
    console.warn = warn;
  }
}
