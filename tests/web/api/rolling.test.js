// A ball on a flat static face goes untested for a while. It must still meet all that lies ahead.
import { describe, expect, test } from "vitest";
import {
  addDynamic,
  addGrid,
  addStatic,
  box,
  DT,
  G,
  recordEvents,
  run,
  sharedEngine,
  sphere,
  turn,
  vec,
  Z,
} from "./support.js";

const makeScene = sharedEngine();
const RADIUS = 0.45;
const CONTACT_MARGIN = 0.02;
const PHASES = Array.from({ length: 12 }, (_, index) => 0.037 * index);

/** Each has its top at y = 0, and ends at x = 0. */
const FLOORS = [
  ["a box", (scene) => addStatic(scene, box(8, 2, 8), vec(-4, -1, 0))],
  ["voxels", (scene) => addGrid(scene).fill(vec(-8, -2, -4), vec(0, 0, 4), 1)],
];

function roll(scene, x, speed) {
  const motion = { linearVelocity: vec(speed), angularVelocity: vec(0, 0, -speed / RADIUS) };
  return addDynamic(scene, sphere(RADIUS), vec(x, RADIUS, 0.3), motion);
}

describe.each(FLOORS)("a ball that rolls on %s", (_, addFloor) => {
  test("starts to fall within a step of passing the edge", () => {
    // Above √(g r), so that it flies off and does not roll round the edge.
    const speed = 3;
    for (const phase of PHASES) {
      const scene = makeScene();
      addFloor(scene);
      const ball = roll(scene, -2 - phase, speed);
      run(scene, 70);
      const flight = ball.getPosition().x / speed;
      expect(Math.abs(-ball.getLinearVelocity().y / G - flight)).toBeLessThan(1.5 * DT);
    }
  });

  test("ends its contact in the step in which it jumps", () => {
    const scene = makeScene();
    addFloor(scene);
    const events = recordEvents(scene);
    const ball = roll(scene, -4, 1);
    run(scene, 20);
    expect([events.count("contactEnter"), events.count("contactExit")]).toEqual([1, 0]);
    ball.setLinearVelocity(vec(1, 2, 0));
    run(scene, 1);
    expect(events.count("contactExit")).toBe(1);
  });
});

test.each([0.3, 1, 4])("a ball that rolls at %f m/s stops at a wall of the same grid", (speed) => {
  for (const phase of PHASES) {
    const scene = makeScene();
    const grid = addGrid(scene);
    grid.fill(vec(-8, -2, -4), vec(1, 0, 4), 1);
    grid.fill(vec(0, 0, -4), vec(1, 3, 4), 1);
    const ball = roll(scene, -1.2 - phase, speed);
    let furthest = -Infinity;
    run(scene, Math.ceil(1.5 / speed / DT), () => {
      furthest = Math.max(furthest, ball.getPosition().x + RADIUS);
    });
    expect(furthest).toBeGreaterThan(-0.003);
    // A step that is longer than the contact margin can end inside the wall, by the difference.
    expect(furthest).toBeLessThan(Math.max(0, speed * DT - CONTACT_MARGIN) + 0.003);
  }
});

test.each([3, 5])("a ball that rolls off a ramp of %d° onto voxels stays on their level", (degrees) => {
  const [angle, foot] = [(degrees * Math.PI) / 180, 0.4];
  const heightAt = (x) => Math.max(RADIUS, RADIUS / Math.cos(angle) - (x - foot) * Math.tan(angle));
  for (const phase of PHASES) {
    const scene = makeScene();
    addGrid(scene, { voxelSize: 2 }).fill(vec(-4, -1, -2), vec(4, 0, 2), 1);
    addStatic(scene, box(10, 1, 4), vec(foot - 0.5 * Math.sin(angle), -0.5 * Math.cos(angle), 0), {
      rotation: turn(Z, -angle),
    });
    const x = foot - 0.3 - phase;
    const ball = roll(scene, x, 0.5);
    ball.setPosition(vec(x, heightAt(x), 1));
    run(scene, 120, () => {
      const position = ball.getPosition();
      expect(position.y).toBeGreaterThan(heightAt(position.x) - 0.003);
    });
  }
});
