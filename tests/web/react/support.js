// Renders with react-three-fiber in Node, on a renderer that draws nothing.
import { advance, createRoot, extend } from "@react-three/fiber";
import { act, createElement, StrictMode, Suspense } from "react";
import { Physics, usePhysics } from "scree-physics/react";
import * as THREE from "three";

globalThis.IS_REACT_ACT_ENVIRONMENT = true;
globalThis.requestAnimationFrame ??= () => 0;
extend(THREE);
// The fiber uses a clock that three.js has deprecated.
THREE.setConsoleFunction((type, ...words) => String(words[0]).includes("Clock") || console[type](...words));

export const h = createElement;
export const cube = (props, size = [1, 1, 1]) => h("mesh", props, h("boxGeometry", { args: size }));

function Probe({ stage }) {
  Object.assign(stage, usePhysics());
  return null;
}

/** A canvas whose tree is in StrictMode. */
export async function createStage(physics) {
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  const root = createRoot({});
  await root.configure({ gl, frameloop: "never", dpr: 1, size: { width: 64, height: 64, top: 0, left: 0 } });
  let time = 0;
  let store;
  const stage = {
    async renderBare(element) {
      await act(async () => {
        store = root.render(h(StrictMode, null, h(Suspense, null, element)));
      });
      stage.world = store.getState().scene;
    },
    /** Renders these inside a `<Physics>`, whose `physics` and `scene` are then the stage's. */
    render: (props, ...children) =>
      stage.renderBare(h(Physics, { physics, ...props }, h(Probe, { stage }), ...children)),
    /** Each is a hair over `seconds`, so that rounding loses no step. */
    frames(count, seconds = 1 / 60) {
      for (let frame = 0; frame < count; frame++) {
        time += seconds + 1e-9;
        advance(time, false, store.getState());
      }
    },
    /** Lets what has suspended go on. */
    settle: () => act(() => new Promise((resolve) => setTimeout(resolve, 10))),
    state: () => store.getState(),
    named: (name) => stage.world.getObjectByName(name),
  };
  return stage;
}
