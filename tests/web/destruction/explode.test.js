import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
  addGround,
  addKinematic,
  addStatic,
  box,
  expectNear,
  run,
  sharedEngine,
  sphere,
  vec,
  WEIGHTLESS,
} from "../api/support.js";
import { addVoxelBody } from "./support.js";

const makeScene = sharedEngine();

describe("explode", () => {
  test("fades evenly with the distance to a body's nearest point", () => {
    const scene = makeScene(WEIGHTLESS);
    const balls = [vec(2, 0, 0), vec(0, -6, 0), vec(0, 0, 11.5)].map((at) =>
      addDynamic(scene, sphere(1), at, { mass: 10 }),
    );
    scene.explode(vec(), 10, 100);
    for (const [index, velocity] of [vec(9, 0, 0), vec(0, -5, 0), vec()].entries())
      expectNear(balls[index].getLinearVelocity(), velocity, 1e-4);
  });

  test("strikes a body once, whatever its shapes, and turns it", () => {
    const scene = makeScene(WEIGHTLESS);
    const shapes = [0, 1, 2, 3].map((y) => box(1, 1, 1, { position: vec(0.5, y + 0.5, 0.5) }));
    const compound = scene.addCollider({ type: "dynamic", position: vec(2, 0, 0), shapes });
    const grid = addVoxelBody(scene, [[vec(-3, 0, 0), vec(-2, 4, 1)]]).collider;
    scene.explode(vec(0, 0.5, 0.5), 8, 4000);
    const spin = (3000 * 1.5) / ((4000 * 17) / 12);
    for (const [body, sign] of [
      [compound, 1],
      [grid, -1],
    ]) {
      expectNear(body.getLinearVelocity(), vec(0.75 * sign, 0, 0), 1e-4);
      expectNear(body.getAngularVelocity(), vec(0, 0, sign * spin), 1e-4);
    }
  });

  test("pushes a body that holds the centre away from it, and spares other layers, triggers and kinematic bodies", () => {
    const scene = makeScene(WEIGHTLESS);
    const around = addDynamic(scene, sphere(1), vec(0, 0, 0.5), { mass: 1 });
    const spared = [
      addDynamic(scene, sphere(), vec(3, 0, 0), { layer: 1 }),
      addDynamic(scene, sphere(0.5, { isTrigger: true }), vec(-3, 0, 0)),
      addKinematic(scene, sphere(), vec(0, 3, 0)),
    ];
    scene.explode(vec(), 10, 5, { layerMask: 1 });
    expectNear(around.getLinearVelocity(), vec(0, 0, 5), 1e-5);
    for (const body of spared) expect(body.getLinearVelocity()).toEqual(vec());
  });

  test("with occlude is stopped by walls, but not by the floor or by other bodies, and wakes only what it strikes", () => {
    const scene = makeScene();
    addGround(scene);
    addStatic(scene, box(0.2, 3, 3), vec(2, 1.5, 0));
    addGrid(scene).fill(vec(-3, 0, -2), vec(-2, 3, 2), 1);
    const crates = [vec(4, 0.5, 0), vec(-5, 0.5, 0), vec(0, 0.5, 3), vec(0, 0.5, 5)].map((at) =>
      addDynamic(scene, box(), at),
    );
    run(scene, 60);
    scene.explode(vec(), 10, 1000, { occlude: true });
    expect(crates.map((crate) => crate.sleeping)).toEqual([true, true, false, false]);
    scene.explode(vec(), 10, 1000);
    expect(crates.map((crate) => crate.sleeping)).toEqual([false, false, false, false]);
  });
});
