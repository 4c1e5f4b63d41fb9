// Thousands of bodies fall into a voxel crater, where a paddle keeps them awake.
import type { Collider } from "scree-physics";
import { Bodies, type BodyDesc } from "../render/bodies.js";
import { Orbit } from "../render/orbit.js";
import { addDay } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";
import { isTouch } from "../ui/dom.js";
import { StepPlot } from "../ui/plot.js";
import { blast } from "../world/blast.js";
import { GROUND, raiseCrater } from "../world/islands.js";
import { Land } from "../world/land.js";
import { hash } from "../world/random.js";

const COLORS = [0xff6b5e, 0xff9d4d, 0xffd15c, 0x4fd1b8, 0x4aa8ff, 0xa78bfa, 0xff8fc0];
const PER_LAYER = 250;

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

export function pile({ physics, root, camera, hud, input }: Stage): Demo {
  const scene = physics.createScene();
  const land = new Land(root, scene);
  raiseCrater(land);

  const bodies = new Bodies(root, scene, 2);
  const stirring = { x: 0, y: 0.35, z: 0 };
  const paddle = bodies.add({
    type: "kinematic",
    position: { x: 0, y: GROUND + 2, z: 0 },
    angularVelocity: stirring,
    shape: { type: "box", size: { x: 24, y: 3.9, z: 0.8 } },
    color: 0xf4f1ea,
  });

  const heap: Collider[] = [];
  function setCount(count: number): void {
    while (heap.length < count) heap.push(bodies.add(describe(heap.length)));
    for (const extra of heap.splice(count)) bodies.remove(extra);
  }
  setCount(isTouch ? 1000 : 2000);

  hud.slider("Bodies", { min: 250, max: 10_000, step: 250, value: heap.length }, setCount);
  const maxThreads = Math.min(physics.maxThreadCount, Math.max(8, navigator.hardwareConcurrency));
  const threads = { min: 1, max: maxThreads, value: physics.threadCount };
  const showThreads = hud.slider("Threads", threads, (count) => physics.setThreadCount(count));
  hud.note(physics.threadsUnavailableReason ?? "");
  hud.toggle("Stir", (on) => paddle.setAngularVelocity(on ? stirring : { x: 0, y: 0, z: 0 }));
  const showAwake = hud.readout("Awake");
  const plot = new StepPlot(hud.panel);
  hud.hint("Click to blast · drag to turn · scroll to zoom", "Tap to blast · drag to turn · pinch to zoom");

  addDay(camera, 150);
  const view = { target: { x: 0, y: 10, z: 0 }, yaw: 0.35, pitch: 0.66, halfWidth: 19, halfHeight: 21 };
  const orbit = new Orbit(camera, view).steerBy(input);
  input.onTap = (x, y) => {
    const { origin, direction } = orbit.ray(x, y);
    const hit = scene.raycast(origin, direction, { maxDistance: 500 });
    if (hit) blast(scene, hit.point, 8, 22);
  };

  return {
    scene,
    step(dt) {
      scene.update(dt);
      plot.record(scene.stats);
    },
    draw(alpha) {
      bodies.draw(alpha);
      land.view.draw();
      orbit.update();
      plot.draw();
      showAwake(scene.stats.awake);
      showThreads(physics.threadCount);
    },
  };
}
