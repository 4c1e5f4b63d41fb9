import { addGrid, box, capsule, vec } from "../api/support.js";

export const [SIDES, ABOVE, BELOW] = [1, 2, 4];
export const SKIN = 0.01;
/** Both are 0.6 wide and 1.8 tall. */
export const PLAYERS = { box: box(0.6, 1.8, 0.6), capsule: capsule(0.3, 1.2) };

/** A player with its feet at `feet`. */
export const addPlayer = (scene, kind, feet = vec(), settings = {}) =>
  scene.addCharacter({ shape: PLAYERS[kind], position: vec(feet.x, feet.y + 0.9, feet.z), ...settings });

export const feetOf = (player) => player.getPosition().y - 0.9;

/** A voxel floor with its top at y = 0. */
export function addFloor(scene, shape = {}, reach = 40) {
  const grid = addGrid(scene, shape);
  grid.fill(vec(-reach, -2, -reach), vec(reach, 0, reach), 1);
  return grid;
}

/** Makes the same move many times, and returns the last one's flags. */
export function walk(player, displacement, count, afterMove) {
  let flags = 0;
  for (let i = 0; i < count; i++) {
    flags = player.move(displacement);
    afterMove?.(flags, i);
  }
  return flags;
}

/** Calls `check` with how far each move took the player. */
export function watchGains(player, displacement, count, check) {
  let before = player.getPosition();
  walk(player, displacement, count, (flags, i) => {
    const after = player.getPosition();
    check(vec(after.x - before.x, after.y - before.y, after.z - before.z), flags, i);
    before = after;
  });
}
