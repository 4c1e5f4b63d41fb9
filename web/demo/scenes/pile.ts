// Thousands of bodies fall into a voxel crater, where a paddle keeps them awake.
import type { Scene } from "scree-physics";
import { Orbit } from "../render/orbit.js";
import { SceneView } from "../render/scene-view.js";
import { addDay } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";
import { isTouch } from "../ui/dom.js";
import { StepPlot } from "../ui/plot.js";
import { blast } from "../world/blast.js";
import { addLand, PALETTE, SEA_LEVEL } from "../world/blocks.js";
import { addBody, type BodyDesc, bodiesOf, box, named } from "../world/bodies.js";
import { GROUND, raiseCrater } from "../world/islands.js";
import { hash } from "../world/random.js";
import { ZERO } from "../world/vectors.js";

const COLORS = [0xff6b5e, 0xff9d4d, 0xffd15c, 0x4fd1b8, 0x4aa8ff, 0xa78bfa, 0xff8fc0];
const PER_LAYER = 250;
const STIRRING = { x: 0, y: 0.35, z: 0 };

/** The visitor's choice outlasts a reset. */
let chosenCount = isTouch ? 1000 : 2000;

/** Bodies start in layers, each a sunflower's spiral, which spaces them evenly. */
function describe(index: number): BodyDesc {
  const [layer, place] = [Math.floor(index / PER_LAYER), index % PER_LAYER];
  const [radius, angle] = [0.95 * Math.sqrt(place + 0.5), 2.39996 * place + layer];
  const size = 0.75 + 0.2 * hash(index, 0);
  const shapes: BodyDesc["shape"][] = [
    { type: "sphere", radius: 0.58 * size, restitution: 0.3 },
    { type: "box", size: { x: size, y: size, z: size } },
    { type: "capsule", radius: 0.36 * size, height: 0.8 * size },
  ];
  return {
    position: { x: radius * Math.cos(angle), y: 18 + 1.7 * layer + radius / 2, z: radius * Math.sin(angle) },
    rotation: { x: hash(index, 1) - 0.5, y: hash(index, 2) - 0.5, z: hash(index, 3) - 0.5, w: 0.3 },
    shape: shapes[(index % 5) % 3],
    angularDamping: 0.3,
    color: COLORS[Math.floor(((angle / (2 * Math.PI) + radius / 30) % 1) * COLORS.length)],
  };
}

function setCount(scene: Scene, count: number): void {
  const heap = bodiesOf(scene);
  for (let index = heap.length; index < count; index++) addBody(scene, describe(index));
  for (const extra of heap.slice(count)) extra.destroy();
}

function build(scene: Scene): Scene {
  raiseCrater(addLand(scene));
  addBody(scene, {
    type: "kinematic",
    position: { x: 0, y: GROUND + 2, z: 0 },
    angularVelocity: STIRRING,
    shape: box(24, 3.9, 0.8),
    color: 0xf4f1ea,
    userData: "paddle",
  });
  setCount(scene, chosenCount);
  return scene;
}

export function pile({ physics, saved, root, camera, hud, input }: Stage): Demo {
  const scene = saved ?? build(physics.createScene());
  const paddle = named(scene, "paddle");

  const counts = { min: 250, max: 10_000, step: 250, value: bodiesOf(scene).length };
  const showCount = hud.slider("Bodies", counts, (count) => {
    chosenCount = count;
    setCount(scene, count);
  });
  const maxThreads = Math.min(physics.maxThreadCount, Math.max(8, navigator.hardwareConcurrency));
  const threads = { min: 1, max: maxThreads, value: physics.threadCount };
  const showThreads = hud.slider("Threads", threads, (count) => physics.setThreadCount(count));
  hud.note(physics.threadsUnavailableReason ?? "");
  const showStir = hud.toggle("Stir", (on) => paddle.setAngularVelocity(on ? STIRRING : ZERO));
  const showAwake = hud.readout("Awake");
  const plot = new StepPlot(hud.panel);
  hud.hint(
    "Click to blast · drag a body, or drag to turn · scroll to zoom",
    "Tap to blast · drag to turn · pinch to zoom",
  );

  addDay(camera, 150, SEA_LEVEL);
  const frame = { target: { x: 0, y: 10, z: 0 }, yaw: 0.35, pitch: 0.66, halfWidth: 19, halfHeight: 21 };
  const orbit = new Orbit(camera, frame).steerBy(input);
  input.onTap = (x, y) => {
    const { origin, direction } = orbit.ray(x, y);
    const hit = scene.raycast(origin, direction, { maxDistance: 500 });
    if (hit) blast(scene, hit.point, 8, 22);
  };

  function showSettings(): void {
    showCount(bodiesOf(scene).length);
    showStir(paddle.getAngularVelocity().y !== 0);
  }
  showSettings();

  return {
    scene,
    view: new SceneView(root, scene, { segments: 2, palette: PALETTE }),
    rewound: showSettings,
    step(dt) {
      scene.update(dt);
      plot.record(scene.stats);
    },
    draw() {
      orbit.update();
      plot.draw();
      showAwake(scene.stats.awake);
      showThreads(physics.threadCount);
    },
  };
}
