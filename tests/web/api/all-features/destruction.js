import { vec } from "./shapes.js";

/** A tower that is cut down into a pond, and breaks again there. */
export function addDestruction({ scene, see }) {
  const tower = scene
    .addCollider({ type: "static", position: vec(12, 0, 12) })
    .addShape({ type: "voxels", voxelSize: 0.25, density: 500 });
  tower.setBlockType(2, { anchor: true });
  tower.fill(vec(), vec(6, 20, 5), 1);
  tower.fill(vec(), vec(6, 1, 5), 2);
  const pond = { type: "box", size: vec(10, 3, 10), isTrigger: true, fluid: { flow: vec(0.25, 0, 0) } };
  scene.addCollider({ type: "static", position: vec(12, 0, 12), shapes: [pond] });
  const grids = [tower];
  return (index) => {
    if (index % 40 !== 20) return;
    const grid = grids.at(-1);
    grid.fillSphere(vec(3, (index + 100) / 20 - 1, 2), 4, 0);
    const { pieces, crumbs } = grid.split({ minCells: 3 });
    grids.push(...pieces);
    see(pieces.length, ...crumbs);
    scene.explode(vec(11, 2, 11), 6, 2000, { occlude: true });
  };
}
