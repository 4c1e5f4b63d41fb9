// Runs a sample that is no whole program: it supplies what the sample declares, calls its functions, renders its
// components, and steps the scene.
//   node play-fragment.js sample.mjs '<the result of outline() in samples.js>'
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createPhysics } from "scree-physics";

const [path, outline] = process.argv.slice(2);
const { declared, functions } = JSON.parse(outline);
const inCheckout = (file) => new URL(`../../${file}`, import.meta.url);

const physics = await createPhysics({ threads: 1 });
const scene = physics.createScene();
const ground = scene.addCollider({ type: "static" }).addShape({ type: "voxels" });
ground.fill({ x: -8, y: -1, z: -8 }, { x: 8, y: 0, z: 8 }, 1);

const shapes = [{ type: "box", size: { x: 1, y: 1, z: 1 } }];
const addBody = (type) =>
  scene.addCollider({ type, shapes, position: { x: 1 + scene.colliders.length, y: 3, z: 0 } });

let galacean;
async function startGalacean() {
  const { createEngine, ENGINE_PACKAGES, loadGalacean } = await import("../web/galacean/headless.js");
  const { ScreePhysics } = await import("scree-physics/galacean");
  const [module, backend] = [loadGalacean(ENGINE_PACKAGES[1.6]), new ScreePhysics()];
  return { backend, engine: await createEngine(module, backend) };
}
const inGalacean = () => (galacean ??= startGalacean());

/** By type, what makes a value of it from its name. */
const values = {
  Physics: () => physics,
  Scene: () => scene,
  VoxelShape: () => ground,
  Collider: (name) => addBody(name === "lift" ? "kinematic" : "dynamic"),
  "Collider[]": () => [addBody("dynamic"), addBody("dynamic")],
  Character: () => scene.addCharacter({ shape: shapes[0], position: { x: 0.5, y: 2, z: 0.5 } }),
  MeshData: () => ({ positions: [0, 0, 0, 0, 0, 1, 1, 1, 0] }),
  Vec3: (name) => (/aim|look|direction/.test(name) ? { x: 0, y: -1, z: 0 } : { x: 0.5, y: 2, z: 0.5 }),
  number: () => 1,
  string: () => inCheckout("dist").href,
  Object3D: async () => new (await import("three")).Scene(),
  ScreePhysics: async () => (await inGalacean()).backend,
  Entity: async () => (await inGalacean()).engine.sceneManager.activeScene.createRootEntity(),
  async HTMLCanvasElement() {
    (await import("../web/galacean/headless.js")).loadGalacean("@galacean/engine");
    return document.createElement("canvas");
  },
  "() => void": () => () => {},
  "() => Uint8Array": () => (_, size) => new Uint8Array(size.x * size.y * size.z).fill(1, 0, size.x),
};

function supply([name, type]) {
  if (!values[type]) throw new Error(`tests/docs/play-fragment.js has no value of type ${type}, for ${name}`);
  return values[type](name);
}

// As much of a page as the samples use.
const files = { "level.glb": "examples/glb/level.glb", "level.vox": "web/demo/assets/pavilion.vox" };
Object.assign(globalThis, {
  fetch: async (request) => new Response(readFileSync(inCheckout(files[request.url ?? request]))),
  Request: class {
    constructor(url) {
      this.url = url;
    }
  },
  ProgressEvent: Event,
  requestAnimationFrame: () => 0,
});

for (const entry of declared) globalThis[entry[0]] = await supply(entry);
const sample = await import(pathToFileURL(path));

async function render(Component, props) {
  const { createStage, h } = await import("../web/react/support.js");
  const { Canvas } = await import("@react-three/fiber");
  const stage = await createStage(physics);
  // The stage stands in for a <Canvas>. A component that takes props or has none goes in a <Physics>.
  const element = Component.length === 0 ? Component() : undefined;
  if (element?.type === Canvas) await stage.renderBare(element.props.children);
  else await stage.render({}, h(Component, props));
  while (stage.world.children.length === 0) await stage.settle();
  stage.frames(60);
}

for (const { name, parameters } of functions) {
  const args = await Promise.all(parameters.map(supply));
  if (!/^[A-Z]/.test(name)) await sample[name](...args);
  else await render(sample[name], Object.fromEntries(parameters.map(([key], index) => [key, args[index]])));
}
for (let step = 0; step < 60; step++) scene.update(1 / 60);
process.exit();
