import { act, createRef, Profiler, Suspense, use, useEffect } from "react";
import { createPhysics } from "scree-physics";
import { Body, Instances, useJoint, useStep } from "scree-physics/react";
import * as THREE from "three";
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { expectNear } from "../three/support.js";
import { createStage, cube, h } from "./support.js";

const G = 9.81;
const WEIGHTLESS = { gravity: [0, 0, 0] };
const physics = await createPhysics({ threads: 1 });
let stage;
beforeEach(async () => {
  stage = await createStage(physics);
});
afterEach(async () => {
  await stage.renderBare(null);
  vi.restoreAllMocks();
});
afterAll(() => physics.destroy());

const floor = () => h(Body, { type: "static", position: [0, -0.5, 0] }, cube({}, [50, 1, 50]));

const Model = ({ loading }) => use(loading) ?? cube();
const Weld = ({ a, b }) => void useJoint(a, b, { type: "fixed", anchor: [0, 0, 0] });
const Stepped = ({ listener }) => void useStep(listener);

function Thrown({ ref }) {
  useEffect(() => ref.current.setLinearVelocity({ x: 2, y: 0, z: 0 }), [ref]);
  return h(Body, { ref }, cube());
}

/** A cube that suspends until `release`. */
function lateCube() {
  let release;
  const loading = new Promise((resolve) => {
    release = resolve;
  });
  return { element: h(Model, { loading }), release: () => act(async () => release()) };
}

describe("<Physics>", () => {
  test("loads an engine under Suspense, and a body falls on a floor and takes its meshes along", async () => {
    await stage.render(
      { physics: undefined },
      floor(),
      h(Body, { position: [1, 3, 0] }, cube({ name: "crate" })),
    );
    await act(() => vi.waitFor(() => new Promise((resolve) => setTimeout(resolve, 300))));
    expect(stage.scene.colliders.map(({ shapes }) => shapes.map(({ type }) => type))).toEqual([
      ["mesh"],
      ["hull"],
    ]);
    stage.frames(120);
    expectNear(stage.named("crate").getWorldPosition(new THREE.Vector3()), [1, 0.5, 0], 0.01);
  });

  test("blends between steps, and gravity, paused and debug apply in place", async () => {
    const ref = createRef();
    const render = (props) =>
      stage.render(props, h(Body, { ref, name: "body", linearVelocity: [6, 0, 0] }, cube()));
    await render(WEIGHTLESS);
    const { scene } = stage;
    stage.frames(1, 2.5 / 60);
    expectNear(stage.named("body").position, [0.15, 0, 0]);
    await render({ paused: true, debug: true });
    stage.frames(10);
    expectNear(ref.current.getPosition(), [0.2, 0, 0]);
    expect(stage.world.getObjectByProperty("isLineSegments", true).geometry.drawRange.count).toBeGreaterThan(
      0,
    );
    await render({});
    stage.frames(60);
    expectNear(ref.current.getLinearVelocity(), [6, -G, 0], 0.01);
    expect([stage.scene === scene, stage.world.getObjectByProperty("isLineSegments", true)]).toEqual([
      true,
      undefined,
    ]);
  });

  test("renders no component in a frame", async () => {
    const onRender = vi.fn();
    await stage.render(
      {},
      h(
        Profiler,
        { id: "game", onRender },
        floor(),
        h(Body, { position: [0, 1, 0], onContactEnter() {} }, cube()),
      ),
    );
    expect(onRender).toHaveBeenCalled();
    onRender.mockClear();
    await act(async () => stage.frames(60));
    expect(onRender).not.toHaveBeenCalled();
  });

  test("doubles nothing under StrictMode, and five mounts leave the heap as it was", async () => {
    const before = physics.allocatedBytes;
    for (let mount = 0; mount < 5; mount++) {
      await stage.render({ debug: true }, floor(), h(Pendulum));
      stage.frames(5);
      expect([stage.scene.colliders.length, stage.scene.joints.length]).toEqual([2, 1]);
      await stage.renderBare(null);
    }
    expect(physics.allocatedBytes).toBe(before);
  });

  test("keeps its scene and bodies while something inside suspends", async () => {
    const ref = createRef();
    const body = h(Body, { ref, position: [0, 9, 0] }, cube());
    await stage.render({}, body);
    stage.frames(30);
    const [collider, late] = [ref.current, lateCube()];
    await stage.render({}, body, late.element);
    await late.release();
    expect([ref.current === collider, collider.destroyed]).toEqual([true, false]);
    expectNear(collider.getPosition().y, 9 - G / 8, 0.05);
  });

  test("is named by a body outside it", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    await expect(stage.renderBare(h(Body))).rejects.toThrow(/<Body> must be inside a <Physics>/);
  });
});

describe("<Body>", () => {
  test("a render with equal props changes nothing, and changed ones apply to the same collider", async () => {
    const ref = createRef();
    const render = (props) => stage.render(WEIGHTLESS, h(Body, { ref, ...props }, cube()));
    const first = () => ({
      position: new THREE.Vector3(0, 1, 0),
      rotation: [0, 1, 0],
      linearVelocity: [1, 0, 0],
    });
    await render(first());
    const collider = ref.current;
    const [shape] = collider.shapes;
    stage.frames(60);
    await render({ ...first(), mass: 5, friction: 0.25, layer: 3, lockRotation: true });
    expectNear(collider.getPosition(), [1, 1, 0]);
    expect([collider.mass, shape.friction, collider.layer, collider.lockRotation]).toEqual([
      5,
      0.25,
      3,
      true,
    ]);

    await render({ ...first(), position: [0, 7, 0] });
    expectNear(
      [collider.getPosition().y, collider.getRotation().y, collider.mass, shape.friction],
      [7, Math.sin(0.5), 1000, 0.6],
      0.01,
    );
    expect([ref.current === collider, collider.shapes[0] === shape, collider.layer]).toEqual([true, true, 0]);
  });

  test("gets new shapes for a new type, shape, scale or geometry", async () => {
    const ref = createRef();
    const render = async (props, size) => {
      await stage.render(WEIGHTLESS, h(Body, { ref, density: 1, ...props }, cube({}, size)));
      stage.frames(1);
      return ref.current.shapes.map(({ type }) => type);
    };
    expect(await render({ type: "static" })).toEqual(["mesh"]);
    const collider = ref.current;
    expect(await render({})).toEqual(["hull"]);
    expect(await render({ shape: "box", scale: 2 })).toEqual(["box"]);
    expectNear(collider.mass, 8);
    await render({ shape: "box", scale: 2 }, [3, 1, 1]);
    expectNear(collider.mass, 24);
    expect(await render({ shapes: [{ type: "sphere", radius: 1, density: 3 }] })).toEqual(["sphere"]);
    expectNear(collider.mass, 4 * Math.PI, 0.01);
    expect([await render({ type: "kinematic" }), ref.current === collider]).toEqual([["mesh"], true]);
  });

  test("stands in its parent's space, leaves a nested body's meshes to that, and takes a model that loads late", async () => {
    const [outer, inner, late] = [createRef(), createRef(), lateCube()];
    const nested = h(Body, { ref: inner, position: [0, 3, 0] }, h(Suspense, null, late.element));
    await stage.render(
      {},
      h("group", { position: [5, 0, 0], scale: 2 }, h(Body, { ref: outer }, cube(), nested)),
    );
    expect([outer.current.shapes.length, inner.current.shapes.length]).toEqual([1, 0]);
    await late.release();
    expect([outer.current.shapes.length, inner.current.shapes.length]).toEqual([1, 1]);
    expectNear(inner.current.getPosition(), [5, 6, 0]);
    expectNear(inner.current.mass, 8000, 1);
  });

  test("calls its latest handlers once for each event, with its own shape first", async () => {
    const ref = createRef();
    const heard = [];
    const note = (name) => (own) => heard.push([name, own.collider === ref.current]);
    const gate = h(Body, { type: "static", isTrigger: true, shape: "box", position: [0, 3, 0] }, cube());
    const render = (props) =>
      stage.render({}, floor(), gate, h(Body, { ref, position: [0, 5, 0], ...props }, cube()));
    await render({ onContactEnter: note("stale"), onTriggerStay: note("removed") });
    await render({ onContactEnter: note("contact"), onTriggerEnter: note("in"), onTriggerExit: note("out") });
    stage.frames(90);
    expect(heard).toEqual(["in", "out", "contact"].map((name) => [name, true]));
  });

  test("has its ref by its parent's effect, and goes when it unmounts", async () => {
    const ref = createRef();
    await stage.render({}, h(Thrown, { ref }));
    expectNear(ref.current.getLinearVelocity(), [2, 0, 0]);
    await stage.render({});
    expect([ref.current, stage.scene.colliders]).toEqual([null, []]);
  });
});

describe("<Instances>", () => {
  const crowd = (props) =>
    h(
      Instances,
      props,
      h("instancedMesh", { name: "crowd", args: [undefined, undefined, 4] }, h("boxGeometry")),
    );
  const row = (count) =>
    Array.from({ length: count }, (_, index) => ({ position: [3 * index, 2, 0], scale: 1 + (index & 1) }));

  test("moves each instance with its own collider, and keeps those whose poses stay", async () => {
    const ref = createRef();
    await stage.render({}, floor(), crowd({ ref, poses: row(3) }));
    stage.frames(90);
    const first = ref.current;
    const mesh = stage.named("crowd");
    const heights = () =>
      Array.from({ length: mesh.count }, (_, index) => mesh.instanceMatrix.array[16 * index + 13]);
    expectNear(heights(), [0.5, 1, 0.5], 0.01);

    await stage.render(
      {},
      floor(),
      crowd({ ref, poses: row(4).with(0, { position: [0, 8, 0], mass: 2 }), friction: 0.5 }),
    );
    expect(first.map((collider, index) => collider === ref.current[index])).toEqual([true, true, true]);
    expectNear(
      ref.current.map((collider) => collider.getPosition().y),
      [8, 1, 0.5, 2],
      0.01,
    );
    expect([first[0].mass, first[2].shapes[0].friction]).toEqual([2, 0.5]);

    await stage.render({}, floor(), crowd({ ref, poses: row(2) }));
    expect([mesh.count, stage.scene.colliders.length, first[2].destroyed]).toEqual([2, 3, true]);
  });

  test("says when its mesh is too small", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    // StrictMode runs the effect twice, and React gathers both errors.
    const { errors } = await stage.render({}, crowd({ poses: row(5) })).catch((error) => error);
    expect(errors[0].message).toMatch(/5 poses, but .* room for 4/);
  });
});

const [bob, joints] = [createRef(), []];

function Pendulum({ version, ...settings }) {
  joints[0] = useJoint(bob, null, { type: "hinge", anchor: [0, 5, 0], axis: [0, 0, 1], ...settings });
  return h(Body, { ref: bob, key: version, position: [2, 5, 0] }, cube());
}

describe("hooks", () => {
  test("useJoint holds, changes in place, and is made anew for a new body or type", async () => {
    await stage.render({}, h(Pendulum));
    const hinge = joints[0].current;
    stage.frames(30);
    const { x, y } = bob.current.getPosition();
    expectNear(Math.hypot(x, y - 5), 2, 0.01);
    await stage.render({}, h(Pendulum, { motor: { velocity: 1, maxTorque: Infinity }, breakForce: 1e9 }));
    stage.frames(30);
    expectNear([hinge.speed, hinge.breakForce], [1, 1e9], 0.02);
    await stage.render({}, h(Pendulum, { breakForce: 1e9 }));
    expect([joints[0].current === hinge, hinge.getMotor()]).toEqual([true, null]);

    await stage.render({}, h(Pendulum, { version: 2 }));
    expect([hinge.destroyed, joints[0].current.a === bob.current]).toEqual([true, true]);
    await stage.render({}, h(Pendulum, { version: 2, type: "ball" }));
    expect(stage.scene.joints.map(({ type }) => type)).toEqual(["ball"]);
  });

  test("useJoint waits for a body that comes later", async () => {
    const [a, b] = [createRef(), createRef()];
    const parts = [h(Weld, { a, b }), h(Body, { ref: a }, cube())];
    await stage.render({}, ...parts);
    stage.frames(1);
    expect(stage.scene.joints).toEqual([]);
    await stage.render({}, ...parts, h(Body, { ref: b, position: [2, 0, 0] }, cube()));
    stage.frames(1);
    expect(stage.scene.joints.map((joint) => joint.b === b.current)).toEqual([true]);
  });

  test("useStep runs its latest listener once for each fixed step", async () => {
    const [stale, latest] = [vi.fn(), vi.fn()];
    for (const listener of [stale, latest]) await stage.render({ step: 1 / 120 }, h(Stepped, { listener }));
    stage.frames(3);
    expect([stale.mock.calls, latest.mock.calls]).toEqual([[], Array(6).fill([expect.closeTo(1 / 120, 6)])]);
  });
});
