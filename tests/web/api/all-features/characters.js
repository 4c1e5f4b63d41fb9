import { SHAPES, vec } from "./shapes.js";

/** One of them walks up to the edge of a platform. */
export function addCharacters({ scene, see }) {
  scene.addCollider({
    type: "static",
    position: vec(-16, 4, -16),
    shapes: [{ type: "box", size: vec(4, 1, 4) }],
  });
  const characters = [
    ...[SHAPES[1][0], SHAPES[2][0]].map((shape, index) =>
      scene.addCharacter({
        shape,
        position: vec(-8, 3, 6 - 12 * index),
        snapDistance: 0.6,
        stepHeight: 1,
        mass: 75,
        maxPushForce: 4000,
      }),
    ),
    scene.addCharacter({ shape: SHAPES[1][0], position: vec(-16, 5, -16), keepOnLedge: true }),
  ];
  return (index) => {
    for (const character of characters)
      see(character.move(vec(0.0625, -0.125, index % 64 < 32 ? 0.03125 : -0.03125)));
  };
}
