export function actions(tools) {
  const {
    scene,
    pick,
    below,
    number,
    signed,
    amount,
    flag,
    point,
    direction,
    mask,
    characterShape,
    some,
    change,
    living,
    on,
    characters,
  } = tools;
  const allCharacters = () => living(characters);
  const characterSettings = {
    stepHeight: () => amount(1, 1e6),
    snapDistance: () => amount(1, 1e6),
    skinWidth: () => amount(0.1, 1e6),
    maxSlope: () => number(0, 1.5),
    mass: () => amount(200, 1e18),
    maxPushForce: () => tools.maximum(2000),
    keepOnLedge: flag,
    slideOnSteepSlopes: flag,
    layer: () => below(4),
    blockMask: mask,
    up: direction,
    position: point,
  };
  function addCharacter() {
    if (allCharacters().length >= 3) return;
    scene.addCharacter({
      shape: characterShape(),
      position: point(),
      userData: "character",
      ...some(characterSettings),
    });
  }

  return [
    [0.5, addCharacter],
    [
      5,
      on(allCharacters, (character) => [
        character.move(signed(pick([0.1, 2]), 1e6)),
        character.getGround(),
        character.getHits(),
        +character.crushed,
      ]),
    ],
    [1, on(allCharacters, (character) => change(character, { ...characterSettings, shape: characterShape }))],
  ];
}
