// Bodies from meshes, a hinge with a motor, 200 instances, events, and a click that throws. It is also a Next.js page.
"use client";

import { Canvas } from "@react-three/fiber";
import { Suspense, useEffect, useRef, useState } from "react";
import type { Collider } from "scree-physics";
import { Body, type InstancePose, Instances, Physics, useJoint, usePhysics } from "scree-physics/react";

const POSES = Array.from(
  { length: 200 },
  (_, index): InstancePose => ({
    position: [3 * Math.sin(index), 3 + index / 20, 3 * Math.cos(1.3 * index)],
  }),
);

function Tray() {
  return (
    <Body type="static">
      {[
        [0, -0.25, 0, 11, 0.5, 11],
        [-5.25, 0.5, 0, 0.5, 1, 11],
        [5.25, 0.5, 0, 0.5, 1, 11],
        [0, 0.5, -5.25, 11, 1, 0.5],
        [0, 0.5, 5.25, 11, 1, 0.5],
      ].map(([x, y, z, width, height, depth]) => (
        <mesh key={`${x},${z}`} position={[x, y, z]}>
          <boxGeometry args={[width, height, depth]} />
          <meshLambertMaterial color="slategray" />
        </mesh>
      ))}
    </Body>
  );
}

function Paddle() {
  const paddle = useRef<Collider>(null);
  useJoint(paddle, null, {
    type: "hinge",
    anchor: [0, 0.35, 0],
    axis: [0, 1, 0],
    motor: { velocity: 1, maxTorque: 1e5 },
  });
  return (
    <Body ref={paddle} shape="box" position={[0, 0.35, 0]}>
      <mesh>
        <boxGeometry args={[7, 0.6, 0.3]} />
        <meshLambertMaterial color="white" />
      </mesh>
    </Body>
  );
}

function Knot({ onLand }: { onLand(): void }) {
  const knot = useRef<Collider>(null);
  const throwUp = () => knot.current?.setLinearVelocity({ x: 0, y: 9, z: 0 });
  return (
    <Body ref={knot} name="knot" position={[2, 2, 2]} density={200} onContactEnter={onLand} onClick={throwUp}>
      <mesh>
        <torusKnotGeometry args={[0.6, 0.22]} />
        <meshLambertMaterial color="tomato" />
      </mesh>
    </Body>
  );
}

/** For the browser's console. */
function Expose() {
  const { physics, scene } = usePhysics();
  useEffect(() => {
    Object.assign(globalThis, { physics, scene });
  }, [physics, scene]);
  return null;
}

export default function App() {
  const [runs, setRuns] = useState(true);
  const [debug, setDebug] = useState(false);
  const [hasLanded, setLanded] = useState(false);
  return (
    <>
      <Canvas style={{ width: 640, height: 400 }} camera={{ position: [0, 9, 12], fov: 45 }}>
        <hemisphereLight intensity={1.5} />
        <directionalLight position={[1, 3, 2]} intensity={1.5} />
        <Suspense>
          {runs && (
            <Physics debug={debug}>
              <Tray />
              <Paddle />
              <Knot onLand={() => setLanded(true)} />
              <Instances poses={POSES} shape="sphere" restitution={0.4}>
                <instancedMesh args={[undefined, undefined, POSES.length]}>
                  <sphereGeometry args={[0.25, 12, 8]} />
                  <meshLambertMaterial color="gold" />
                </instancedMesh>
              </Instances>
              <Expose />
            </Physics>
          )}
        </Suspense>
      </Canvas>
      <p>
        <label>
          <input type="checkbox" checked={runs} onChange={() => setRuns(!runs)} /> Physics
        </label>{" "}
        <label>
          <input type="checkbox" checked={debug} onChange={() => setDebug(!debug)} /> Debug lines
        </label>{" "}
        <output>{hasLanded ? "The knot has landed: click it" : "The knot falls"}</output>
      </p>
    </>
  );
}
