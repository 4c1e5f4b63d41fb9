import { BufferAttribute, BufferGeometry, DynamicDrawUsage, LineBasicMaterial, LineSegments } from "three";
import type { Scene } from "../index.js";

/** Copies floats into an attribute. One that is too short is replaced, since three.js cannot resize a buffer. */
function fill(geometry: BufferGeometry, name: string, floats: Float32Array): void {
  let attribute = geometry.getAttribute(name) as BufferAttribute | undefined;
  if (!attribute || attribute.array.length < floats.length) {
    geometry.dispose();
    attribute = new BufferAttribute(new Float32Array(2 * floats.length), 3).setUsage(DynamicDrawUsage);
    geometry.setAttribute(name, attribute);
  }
  attribute.set(floats).needsUpdate = true;
}

/**
 * Lines that outline a scene's shapes, contacts and joints, in world space. Add them to the three.js scene itself,
 * and call `update` after each step or frame.
 */
export function createDebugLines(scene: Scene): LineSegments & {
  /** Reads the scene again. */
  update(): void;
} {
  const geometry = new BufferGeometry();
  const lines = new LineSegments(geometry, new LineBasicMaterial({ vertexColors: true, toneMapped: false }));
  lines.frustumCulled = false;
  // They are no part of the game, so a pointer passes through them.
  lines.raycast = () => {};
  function update(): void {
    const { positions, colors } = scene.debugLines();
    fill(geometry, "position", positions);
    fill(geometry, "color", colors);
    geometry.setDrawRange(0, positions.length / 3);
  }
  update();
  return Object.assign(lines, { update });
}
