export const vec = (x = 0, y = 0, z = 0) => ({ x, y, z });

export const SHAPES = [
  [{ type: "sphere", radius: 0.45, restitution: 0.4, restitutionCombine: "max" }],
  [{ type: "box", size: vec(0.9, 0.7, 0.8), staticFriction: 0.9 }],
  [{ type: "capsule", radius: 0.25, height: 0.5, frictionCombine: "multiply" }],
  [
    { type: "box", size: vec(0.8, 0.2, 0.4) },
    { type: "sphere", radius: 0.2, position: vec(0.3, 0.2, 0), density: 3000 },
  ],
];
