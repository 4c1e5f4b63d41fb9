// A first-person voxel world: a character walks it, rays pick its cells, and what bombs cut off falls and floats.
import type { Scene } from "scree-physics";
import pavilionUrl from "../assets/pavilion.vox?url";
import { CellOutline, Fireballs } from "../render/markers.js";
import { SceneView } from "../render/scene-view.js";
import { addDay } from "../render/scenery.js";
import type { Demo, LevelFile, Stage, Start } from "../stage.js";
import { addLand, Block, PALETTE, SEA_LEVEL, setBlockTypes } from "../world/blocks.js";
import { addBody, type BodyDesc, box } from "../world/bodies.js";
import { Demolition, RUBBLE_LAYER } from "../world/demolition.js";
import { Hand } from "../world/hand.js";
import { addToys, GROUND, LAGOON, raiseMeadow } from "../world/islands.js";
import { addPlayer, Player } from "../world/player.js";
import { along, cellAt, plus } from "../world/vectors.js";
import { raiseLevel, readVoxLevel, stampLevel, type VoxLevel } from "../world/vox-level.js";

const BLAST_RADIUS = 3.5;
const BOMB_LAYER = 1;

/** `level` is the visitor's if it has a name, and else the pavilion that stands in the meadow's lagoon. */
function build(scene: Scene, level: VoxLevel, name: string | undefined): Scene {
  const land = addLand(scene);
  if (name) {
    addPlayer(scene, raiseLevel(land, level));
    return scene;
  }
  raiseMeadow(setBlockTypes(land));
  stampLevel(land, level, LAGOON);
  addToys(scene);
  addPlayer(scene, { x: 0.5, y: GROUND + 1, z: 9.5 });
  return scene;
}

function sandbox(stage: Stage, level: VoxLevel, name: string | undefined): Demo {
  const { physics, saved, keep, root, camera, hud, input } = stage;
  const scene = saved ?? build(physics.createScene({ gravity: { x: 0, y: -16, z: 0 } }), level, name);
  const view = new SceneView(root, scene, { palette: name ? level.palette : PALETTE });
  const player = new Player(scene, camera, input, keep({ yaw: 0, pitch: name ? 12 : 2, fallSpeed: 0 }));
  const [demolition, hand] = [new Demolition(scene, view), new Hand(scene)];
  const [fire, outline] = [new Fireballs(root), new CellOutline(root)];
  const reach = { maxDistance: 12, ignore: player.character.collider, layerMask: ~(1 << RUBBLE_LAYER) };
  const state = keep({ dug: 0, built: 0 });

  const pick = () => scene.raycast(player.eye, player.gaze, reach);

  function toss(desc: BodyDesc): void {
    const position = along(player.eye, player.gaze, Math.min(1.3, (pick()?.distance ?? Infinity) - 0.3));
    const linearVelocity = along({ x: 0, y: 2, z: 0 }, player.gaze, 26);
    addBody(scene, { ...desc, position, linearVelocity, continuous: true });
  }

  const tools = {
    Dig() {
      const hit = pick();
      if (hit?.shape.type !== "voxels" || !hit.voxel) return;
      demolition.dig(hit.shape, hit.voxel, along(hit.point, hit.normal, -0.4));
      state.dug++;
    },
    Build() {
      const hit = pick();
      if (hit?.shape.type !== "voxels") return;
      const middle = along(hit.point, hit.normal, 0.5);
      const cell = cellAt(hit.shape.toCells(middle));
      const position = hit.shape.collider.type === "static" ? plus(cell, 0.5) : middle;
      if (scene.overlap(box(1, 1, 1), { position }).includes(player.character.collider.shapes[0])) return;
      hit.shape.set(cell.x, cell.y, cell.z, name ? hit.block : Block.brick);
      view.touch(hit.shape, cell, plus(cell, 1));
      state.built++;
    },
    Grab: () => (hand.isHolding ? hand.release() : hand.grab(player.eye, player.gaze, reach)),
    Throw: () =>
      toss({
        shape: { type: "sphere", radius: 0.32, density: 700 },
        angularDamping: 0.8,
        color: 0x4aa8ff,
        stripe: true,
      }),
    Bomb: () =>
      toss({ shape: { type: "sphere", radius: 0.25 }, layer: BOMB_LAYER, color: 0xff4030, glow: 0.6 }),
  };

  // Only pairs with a bomb in them are reported. A listener may destroy anything, so one side may be gone.
  scene.on(
    "contactEnter",
    (a, b) => {
      if (a.destroyed || b.destroyed) return;
      const [bomb, other] = a.collider.layer === BOMB_LAYER ? [a, b] : [b, a];
      if (other.collider === player.character.collider) return;
      const center = bomb.collider.getPosition();
      bomb.collider.destroy();
      state.dug += demolition.bomb(center, BLAST_RADIUS);
      fire.add(center, BLAST_RADIUS);
    },
    { layerMask: 1 << BOMB_LAYER },
  );

  const toolbar = hud.toolbar(["Dig", "Build", "Grab", "Throw", "Bomb"]);
  input.onTap = () => tools[toolbar.chosen]();
  // Here a drag turns the head, and bodies are dragged with the tool.
  input.onGrab = () => undefined;
  const [showDug, showBuilt] = [hud.readout("Blocks dug"), hud.readout("Blocks built")];
  const { x, y, z } = level.size;
  hud.fileDrop("Drop in a .vox level", ".vox", name && `${name}: ${x} × ${y} × ${z} cells`, stage.openLevel);
  hud.crosshair();
  hud.stick();
  hud.pad("Jump", "Space", "right");
  hud.hint(
    "Click to play · WASD walks · Space jumps · 1–5 pick a tool · click uses it · Esc frees the mouse",
    "Drag to look · tap to use the tool",
  );
  addDay(camera, 48, SEA_LEVEL);

  return {
    scene,
    view,
    step(dt) {
      player.step(dt);
      if (toolbar.chosen === "Grab") hand.pull(player.eye, player.gaze);
      else hand.release();
      scene.update(dt);
      fire.step(dt);
    },
    draw(alpha) {
      player.draw(alpha);
      fire.draw();
      const hit = pick();
      outline.show(hit?.shape.collider.type === "static" ? hit.voxel : null);
      showDug(state.dug);
      showBuilt(state.built);
    },
    rewound: () => fire.clear(),
  };
}

export async function loadSandbox(file?: LevelFile): Promise<Start> {
  const level = readVoxLevel(file?.bytes ?? (await (await fetch(pavilionUrl)).arrayBuffer()));
  return (stage) => sandbox(stage, level, file?.name);
}
