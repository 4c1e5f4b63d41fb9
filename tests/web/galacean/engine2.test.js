import { afterEach, beforeEach, expect, test } from "vitest";
import { Engine2, Vector3 } from "./engine2.js";
import { DEGREE, DT, expectNear, G } from "./support.js";

let engine;
beforeEach(async () => {
  engine = await Engine2.create();
});
afterEach(() => engine.backend.destroy());

const addFloor = () => engine.box("Static", [0, -0.5, 0], [50, 1, 50]);

function addTrigger() {
  const trigger = engine.box("Static", [0, 0, 0], [9, 3, 9]);
  trigger.shape.setIsTrigger(true);
  return trigger;
}

test("updateEvents gives enter, stay and exit of contacts and triggers, each once, in one reused object", () => {
  const [floor, trigger] = [addFloor(), addTrigger()];
  const box = engine.box("Dynamic", [0, 0.5, 0]);
  engine.step(3);
  const events = engine.scene.updateEvents();
  expect([events.contactEventCount, events.triggerEvents.length]).toEqual([0, 0]);
  box.collider.setWorldTransform(new Vector3(0, 50, 0), { x: 0, y: 0, z: 0, w: 1 });
  engine.step(3);
  const phases = ["Enter", "Stay", "Stay", "Exit"];
  expect(floor.heard).toEqual(phases.map((phase) => `Collision${phase}`));
  expect(trigger.heard).toEqual(phases.map((phase) => `Trigger${phase}`));
  expect(engine.scene.updateEvents()).toBe(events);
});

test("each event keeps its own points, whose normal is toward shape 0, the larger id", () => {
  const early = engine.box("Dynamic", [-3, 0.5, 0]);
  const floor = addFloor();
  const late = engine.box("Dynamic", [3, 0.5, 0]);
  engine.step(10);
  engine.scene.update(DT);
  const { contactEvents, contactEventCount } = engine.scene.updateEvents();
  expect(contactEventCount).toBe(2);
  for (const [ids, up, x] of [
    [[floor.id, early.id], -1, -3],
    [[late.id, floor.id], 1, 3],
  ]) {
    const event = contactEvents.find(({ shape0Id }) => shape0Id === ids[0]);
    const list = event.getContacts();
    const points = Array.from({ length: list.size() }, (_, index) => list.get(index));
    expect([event.shape1Id, event.contactCount, points.length]).toEqual([ids[1], 4, 4]);
    for (const { normal, position } of points) {
      expectNear(normal, [0, up, 0], 1e-3);
      expectNear(Math.abs(position.x - x), 0.5, 0.01);
    }
    const impulse = points.reduce((sum, point) => sum + point.impulse.y, 0);
    expectNear(impulse, up * G * DT, 0.005);
  }
});

test("no event names a shape that was destroyed, before the events were asked for or by an earlier one", () => {
  const [floor, trigger] = [addFloor(), addTrigger()];
  const [gone, first, second] = [-2, 0, 2].map((x) => engine.box("Dynamic", [x, 0.5, 0]));
  first.onEvent = () => engine.destroy(second);
  second.onEvent = () => engine.destroy(first);
  engine.step(2, () => engine.destroy(gone));
  expect(floor.heard).toEqual(["CollisionEnter", "CollisionStay"]);
  expect(trigger.heard).toEqual(["TriggerEnter", "TriggerStay"]);
});

test("setContactEventEnabled stops contact events only", () => {
  const [floor, trigger] = [addFloor(), addTrigger()];
  const box = engine.box("Dynamic", [0, 0.5, 0]);
  engine.scene.setContactEventEnabled(false);
  engine.step(10);
  engine.scene.gc();
  expect([floor.heard.length, trigger.heard.length]).toEqual([0, 10]);
  expectNear(box.position.y, 0.5, 0.01);
  engine.scene.setContactEventEnabled(true);
  engine.scene.setContactEventEnabled(true);
  engine.step(2);
  expect([floor.heard.length, floor.heard[1]]).toEqual([2, "CollisionStay"]);
});

test("addForceAtPosition pushes and turns", () => {
  engine.scene.setGravity(new Vector3());
  const { collider } = engine.box("Dynamic", [5, 0, 0]);
  collider.setAngularDamping(0);
  collider.addForceAtPosition(new Vector3(0, 6, 0), new Vector3(5.5, 0, 0));
  engine.step();
  expectNear(collider.getLinearVelocity(new Vector3()), [0, 0.1, 0]);
  expectNear(collider.getAngularVelocity(new Vector3()), [0, 0, (3 * DT * 6) / DEGREE], 0.01);
});

test("an engine that passes no manager is refused", () => {
  expect(() => engine.backend.createPhysicsScene()).toThrow(/no manager.*newer than the backend/);
});
