import { makeShapeDescs } from "./shape-descs.js";

export function actions(tools) {
  const { size, point, convex, change, on, ofType, allShapes } = tools;
  const { shapeSettings } = makeShapeDescs(tools);

  return [
    [1, on(allShapes, (shape) => shape.destroy())],
    [5, on(allShapes, (shape) => change(shape, shapeSettings))],
    [
      2,
      on(ofType(allShapes, "sphere", "box", "capsule", "cylinder", "cone", "hull"), (shape) =>
        shape.setGeometry(shape.collider.userData === "character" ? tools.characterShape() : convex()),
      ),
    ],
    [1, on(ofType(allShapes, "hull"), (shape) => shape.setScale(tools.scale()))],
    [
      1,
      on(ofType(allShapes, "capsule", "cylinder", "cone"), (shape) =>
        change(shape, { radius: () => size(1), height: () => size(2) }),
      ),
    ],
    [1, on(allShapes, (shape) => shape.getClosestPoint(point()))],
  ];
}
