import { SHAPES, vec } from "./shapes.js";

const ROCK = [4, 0, 1, -3, 1, 2, 0, 4, -1, 1, -3, 0, -1, 0, -4, 2, 2, 3, -2, -2, 3].map((part) => part / 8);
const CONVEX = [
  { type: "sphere", radius: 0.375 },
  { type: "box", size: vec(0.75, 0.5, 0.625) },
  { type: "capsule", radius: 0.25, height: 0.5 },
  { type: "cylinder", radius: 0.375, height: 0.625, rollingResistance: 0.0625 },
  { type: "cone", radius: 0.375, height: 0.75 },
  { type: "hull", points: ROCK, scale: vec(1, 0.875, 1) },
];
const KINDS = [...CONVEX, { type: "voxels", voxelSize: 0.25 }];
/** Where the gallery begins along x, beyond the pile's terrain. */
const START = 40;
const SAMPLES = { columns: 5, rows: 41 };

function addBody(scene, type, shape, position, rotation) {
  const collider = scene.addCollider({ type, position, rotation });
  const added = collider.addShape(shape);
  if (shape.type === "voxels") added.fill(vec(-1, -1, -1), vec(2, 1, 2), 1);
  return collider;
}

/** Two bumpy strips along z, one a height field and one a mesh. */
function addStrips(scene) {
  const { columns, rows } = SAMPLES;
  const heights = Array.from({ length: columns * rows }, (_, index) => ((index * 7) % 5) / 32);
  const positions = heights.flatMap((y, index) => [index % columns, y, Math.floor(index / columns)]);
  const indices = heights.flatMap((_, at) =>
    at % columns === columns - 1 || at >= columns * (rows - 1)
      ? []
      : [at, at + columns, at + 1, at + 1, at + columns, at + columns + 1],
  );
  const strips = [
    { type: "heightField", columns, rows, heights },
    { type: "mesh", positions, indices },
  ];
  return strips.map(
    (shape, index) => addBody(scene, "static", shape, vec(START + 6 * index, 0, 0)).shapes[0],
  );
}

/** Each kind of shape falls on each: on both strips, on a static shape, and on a dynamic one. */
function addDrops(scene) {
  for (const [row, shape] of KINDS.entries()) {
    const tilt = { x: row / 8, y: 0.25, z: 0.125, w: 1 };
    for (const x of [START + 2, START + 8]) addBody(scene, "dynamic", shape, vec(x, 1, 2 + 2 * row), tilt);
    for (const [column, base] of KINDS.entries()) {
      const at = vec(START + 14 + 3 * column, -5.5, 3 * row);
      addBody(scene, column < row ? "static" : "dynamic", base, at);
      addBody(scene, "dynamic", shape, vec(at.x + 0.0625, -4.25, at.z), tilt);
    }
  }
}

/** A column that needs more substeps, and a deck of tiles whose seams a barrel crosses. */
function addColumnAndDeck(scene) {
  for (let level = 0; level < 24; level++)
    addBody(scene, "dynamic", CONVEX[1], vec(START, level / 2 - 5.75, -6));
  const tiles = [-2, -1, 0, 1, 2].map((x) => ({
    type: "box",
    size: vec(1, 0.25, 3),
    position: vec(x, 0, 0),
  }));
  scene.addCollider({ type: "dynamic", position: vec(START + 8, -5.875, -6), shapes: tiles });
  const barrel = addBody(scene, "dynamic", CONVEX[3], vec(START + 6, -5.375, -6), { x: 1, y: 0, z: 0, w: 1 });
  barrel.setLinearVelocity(vec(3, 0, 0));
}

/** A cart, a character and two fast limbs on the strip that begins at `x`. */
function addTraffic(scene, x) {
  const chassis = addBody(scene, "dynamic", CONVEX[1], vec(x + 2, 1, 36));
  const wheels = [0, 1, 2, 3].map((index) => ({
    position: vec(index % 2 ? 0.5 : -0.5, 0, index < 2 ? -0.75 : 0.75),
    radius: 0.375,
    travel: 0.25,
  }));
  for (const wheel of scene.addVehicle({ chassis, wheels }).wheels) wheel.torque = 30;
  const [a, b] = [3, 4].map((y) => addBody(scene, "dynamic", CONVEX[2], vec(x + 1, y, 22)));
  scene.addJoint({ type: "ball", a, b, anchor: vec(x + 1, 3.5, 22) });
  for (const limb of [a, b]) limb.setLinearVelocity(vec(1, -30, 0));
  return scene.addCharacter({ shape: SHAPES[2][0], position: vec(x + 3, 1, 18) });
}

/** Every kind of shape against every other, in contacts and in casts. */
export function addGallery({ scene, see, seeHit }) {
  const [field] = addStrips(scene);
  addDrops(scene);
  addColumnAndDeck(scene);
  const characters = [START, START + 6].map((x) => addTraffic(scene, x));
  return (index) => {
    for (const character of characters) see(character.move(vec(0, -0.0625, 0.03125)));
    const position = vec(START + 1 + (index % 12) * 3, 3, (index % 7) * 3 + 0.125);
    seeHit(scene.raycast(position, vec(0.125, -1, 0)));
    seeHit(scene.shapeCast(CONVEX[index % 5], { position }, vec(0.125, -1, 0)));
    if (index === 100) field.setHeights(1, 3, 2, 2, [-0.5, -0.25, 0, -0.5]);
    if (index === 120) field.setHole(1, 6, true);
  };
}
