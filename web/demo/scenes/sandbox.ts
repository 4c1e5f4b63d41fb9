// A first-person voxel world: a character walks it, rays pick its cells, and bombs carve it.
import type { Collider, Vec3 } from "scree-physics";
import { Bodies, type BodyDesc } from "../render/bodies.js";
import { CellOutline, Fireballs } from "../render/markers.js";
import { addDay } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";
import { blast } from "../world/blast.js";
import { addToys, GROUND, raiseMeadow } from "../world/islands.js";
import { Block, Land } from "../world/land.js";
import { Player } from "../world/player.js";

const BLAST_RADIUS = 3.5;
const MAX_LOOSE_BODIES = 400;
const BOMB_LAYER = 1;

const along = (from: Vec3, direction: Vec3, distance: number): Vec3 => ({
  x: from.x + direction.x * distance,
  y: from.y + direction.y * distance,
  z: from.z + direction.z * distance,
});
const cellAt = ({ x, y, z }: Vec3) => ({ x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) });
const centerOf = (cell: Vec3) => along(cell, { x: 1, y: 1, z: 1 }, 0.5);
const cube = (size: number) => ({ type: "box", size: { x: size, y: size, z: size } }) as const;

export function sandbox({ physics, root, camera, hud, input }: Stage): Demo {
  const scene = physics.createScene({ gravity: { x: 0, y: -16, z: 0 } });
  const land = new Land(root, scene);
  raiseMeadow(land);
  const bodies = new Bodies(root, scene);
  const loose = addToys(bodies);
  const player = new Player(scene, camera, input, { x: 0.5, y: GROUND + 1, z: 9.5 });
  const fire = new Fireballs(root);
  const outline = new CellOutline(root);
  const reach = { maxDistance: 12, ignore: player.character.collider };
  let [dug, built] = [0, 0];

  function spawn(desc: BodyDesc): void {
    loose.push(bodies.add(desc));
    for (const oldest of loose.splice(0, loose.length - MAX_LOOSE_BODIES)) bodies.remove(oldest);
  }

  function pick() {
    const { origin, direction } = player.aim();
    return scene.raycast(origin, direction, reach);
  }

  function toss(desc: BodyDesc): void {
    const { origin, direction } = player.aim();
    const room = Math.min(1.3, (pick()?.distance ?? Infinity) - 0.3);
    const linearVelocity = along({ x: 0, y: 2, z: 0 }, direction, 26);
    spawn({ ...desc, position: along(origin, direction, room), linearVelocity, continuous: true });
  }

  const tools = {
    Dig() {
      const hit = pick();
      if (!hit?.voxel) return;
      land.set(hit.voxel, 0);
      const [position, angularVelocity] = [centerOf(hit.voxel), { x: 3, y: 5, z: 1 }];
      spawn({ position, angularVelocity, shape: cube(0.3), color: land.view.color(hit.block) });
      dug++;
    },
    Build() {
      const hit = pick();
      if (hit?.shape.collider.type !== "static") return;
      const cell = cellAt(along(hit.point, hit.normal, 0.5));
      const inTheWay = scene.overlap(cube(1), { position: centerOf(cell) });
      if (inTheWay.some((shape) => shape.collider === player.character.collider)) return;
      land.set(cell, Block.brick);
      built++;
    },
    Throw: () =>
      toss({ shape: { type: "sphere", radius: 0.32 }, angularDamping: 0.8, color: 0x4aa8ff, stripe: true }),
    Bomb: () =>
      toss({ shape: { type: "sphere", radius: 0.25 }, layer: BOMB_LAYER, color: 0xff4030, glow: 0.6 }),
  };

  function explode(bomb: Collider): void {
    const center = bomb.getPosition();
    bodies.remove(bomb);
    // The cells nearest to it live on as rubble.
    for (let index = 0; index < 64; index++) {
      const offset = { x: (index & 3) - 1.5, y: ((index >> 2) & 3) - 1.5, z: (index >> 4) - 1.5 };
      const cell = cellAt(along(center, offset, 1));
      const block = land.voxels.get(cell.x, cell.y, cell.z);
      if (block) spawn({ position: centerOf(cell), shape: cube(0.55), color: land.view.color(block) });
    }
    dug += land.carve(center, BLAST_RADIUS);
    blast(scene, center, 2.2 * BLAST_RADIUS, 19);
    fire.add(center, BLAST_RADIUS);
  }

  // Only pairs with a bomb in them are reported. A listener may destroy anything, so one side may be gone.
  scene.on(
    "contactEnter",
    (a, b) => {
      if (a.destroyed || b.destroyed) return;
      const [bomb, other] = a.collider.layer === BOMB_LAYER ? [a, b] : [b, a];
      if (other.collider !== player.character.collider) explode(bomb.collider);
    },
    { layerMask: 1 << BOMB_LAYER },
  );

  const toolbar = hud.toolbar(["Dig", "Build", "Throw", "Bomb"]);
  input.onTap = () => tools[toolbar.chosen]();
  const [showDug, showBuilt] = [hud.readout("Blocks dug"), hud.readout("Blocks built")];
  hud.fileDrop("Drop in a .vox level", ".vox", (bytes) => {
    const size = land.open(bytes);
    for (const body of loose.splice(0)) bodies.remove(body);
    player.character.setPosition({ x: 0.5, y: 1, z: size.z / 2 + 4 + size.y / 2 });
    Object.assign(player, { yaw: 0, pitch: 12 });
    return `${size.x} × ${size.y} × ${size.z} cells`;
  });
  hud.crosshair();
  hud.stick();
  hud.pad("Jump", "Space", "right");
  hud.hint(
    "Click to play · WASD walks · Space jumps · 1–4 pick a tool · click uses it · Esc frees the mouse",
    "Drag to look · tap to use the tool",
  );
  addDay(camera, 48);

  return {
    scene,
    step(dt) {
      player.step(dt);
      scene.update(dt);
      fire.step(dt);
    },
    draw(alpha) {
      player.draw(alpha);
      bodies.draw(alpha);
      land.view.draw();
      fire.draw();
      outline.show(pick()?.voxel);
      showDug(dug);
      showBuilt(built);
    },
  };
}
