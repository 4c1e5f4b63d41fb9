// Pinball: flippers on hinge motors, bumpers that kick on contact, and triggers that score.
import type { Shape } from "scree-physics";
import { Bodies } from "../render/bodies.js";
import { Orbit } from "../render/orbit.js";
import { addNight } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";
import { BALL_RADIUS, buildTable, type Feature, rod, SERVE } from "../world/pinball-table.js";
import { hash } from "../world/random.js";

const BALLS_PER_GAME = 3;
/** In radians: how far a flipper droops at rest, and how far it swings. */
const [DROOP, SWING] = [0.52, 1];

export function pinball({ physics, root, camera, hud, input }: Stage): Demo {
  const scene = physics.createScene({ gravity: { x: 0, y: -20, z: 11 }, substeps: 8 });
  const bodies = new Bodies(root, scene);
  const table = buildTable(root, scene, bodies);

  const ball = bodies.add({
    position: SERVE,
    shape: { type: "sphere", radius: BALL_RADIUS, friction: 0.1, restitution: 0.3 },
    mass: 1,
    continuous: true,
    color: 0xffffff,
    metal: true,
  });

  // Side -1 is the left. Each hinge's axis is chosen so that a positive turn raises its flipper.
  const flippers = [-1, 1].map((side) => {
    const pivot = { x: 2.05 * side, y: BALL_RADIUS, z: 8 };
    const tip = [pivot.x - 1.5 * side * Math.cos(DROOP), pivot.z + 1.5 * Math.sin(DROOP)] as const;
    const flipper = bodies.add({
      ...rod([pivot.x, pivot.z], tip, 0.22),
      mass: 8,
      layer: 1,
      color: 0xffc247,
      glow: 0.6,
    });
    const axis = { x: 0, y: -side, z: 0 };
    const hinge = scene.addJoint({
      type: "hinge",
      a: flipper,
      anchor: pivot,
      axis,
      limits: { min: 0, max: SWING },
    });
    return { hinge, keys: side < 0 ? ["ArrowLeft", "KeyA"] : ["ArrowRight", "KeyD"], raised: false };
  });
  // Flippers meet the ball alone, so that they do not rub on the rails at their pivots.
  ball.layer = 2;
  scene.setLayerCollision(1, 0, false);

  const [showScore, showBalls] = [hud.readout("Score", "large"), hud.readout("Balls left")];
  const say = hud.note();
  let [score, ballsLeft, draws] = [0, BALLS_PER_GAME, 0];
  const chance = () => hash(draws++, 0);

  /** Lights and scores what the ball has met. */
  function meet({ collider }: Shape): Feature | undefined {
    const feature = collider.userData as Feature | undefined;
    if (feature) feature.glow = 5;
    score += feature?.points ?? 0;
    return feature;
  }

  scene.on("contactEnter", (a, b, contact) => {
    const ballIsA = a.collider === ball;
    const feature = meet(ballIsA ? b : a);
    if (!feature) return;
    // The normal points from a to b.
    const { normal } = contact.getPoint(0);
    // Kicks vary, or the ball would find an endless rally between the slingshots.
    const impulse = (ballIsA ? -1 : 1) * feature.kick * (0.4 + 1.2 * chance()) * ball.mass;
    ball.applyImpulse({ x: impulse * normal.x, y: 0, z: impulse * normal.z });
  });

  scene.on("triggerEnter", (trigger) => {
    if (meet(trigger)?.kind !== "drain") return;
    ball.setPosition(SERVE);
    ball.setLinearVelocity({ x: 0, y: 0, z: 0 });
    if (--ballsLeft === 0) say("Game over. Launch to play again.");
  });

  input.onKey("Space", () => {
    const { x, z } = ball.getPosition();
    if (x < 5 || z < SERVE.z - 0.5) return;
    if (ballsLeft === 0) [score, ballsLeft] = [0, BALLS_PER_GAME];
    say("");
    ball.setLinearVelocity({ x: 0, y: 0, z: -(23 + 2 * chance()) });
  });

  hud.pad("Left", "ArrowLeft", "left");
  hud.pad("Launch", "Space", "middle");
  hud.pad("Right", "ArrowRight", "right");
  hud.hint("Space launches · ← → or A D flip", "Launch, then keep the ball up");
  addNight(camera, 60);
  const target = { x: 0.5, y: 0, z: 1.4 };
  const orbit = new Orbit(camera, { target, yaw: 0, pitch: 1.02, halfWidth: 7.6, halfHeight: 11.8 });

  const [raise, drop] = [16, -10].map((velocity) => ({ velocity, maxTorque: 6000 }));
  for (const { hinge } of flippers) hinge.setMotor(drop);

  return {
    scene,
    step(dt) {
      for (const flipper of flippers) {
        const raised = input.isHeld(...flipper.keys);
        if (raised !== flipper.raised) flipper.hinge.setMotor(raised ? raise : drop);
        flipper.raised = raised;
      }
      scene.update(dt);
      for (const feature of table.features) feature.glow += (feature.restGlow - feature.glow) * 4 * dt;
    },
    draw(alpha) {
      for (const feature of table.features) feature.setGlow(feature.glow);
      table.draw();
      bodies.draw(alpha);
      orbit.update();
      showScore(score);
      showBalls(ballsLeft);
    },
  };
}
