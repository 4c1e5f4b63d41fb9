// Pinball: flippers on hinge motors, bumpers that kick on contact, and triggers that score.
import type { HingeJoint, Scene, Shape } from "scree-physics";
import { Orbit } from "../render/orbit.js";
import { SceneView } from "../render/scene-view.js";
import { addNight } from "../render/scenery.js";
import type { Demo, Stage } from "../stage.js";
import { addBody, named } from "../world/bodies.js";
import { BALL_RADIUS, buildTable, type Feature, lightTable, rod, SERVE } from "../world/pinball-table.js";
import { hash } from "../world/random.js";

const BALLS_PER_GAME = 3;
/** In radians: how far a flipper droops at rest, and how far it swings. */
const [DROOP, SWING] = [0.52, 1];
const [RAISE, DROP] = [16, -10].map((velocity) => ({ velocity, maxTorque: 6000 }));
/** Of the left flipper, and of the right. */
const KEYS = [
  ["ArrowLeft", "KeyA"],
  ["ArrowRight", "KeyD"],
];

function build(scene: Scene): Scene {
  buildTable(scene);
  const shape = { type: "sphere", radius: BALL_RADIUS, friction: 0.1, restitution: 0.3 } as const;
  const look = { color: 0xffffff, finish: "metal" } as const;
  addBody(scene, { position: SERVE, shape, mass: 1, continuous: true, layer: 2, userData: "ball", ...look });

  // Side -1 is the left. Each hinge's axis is chosen so that a positive turn raises its flipper.
  for (const side of [-1, 1]) {
    const anchor = { x: 2.05 * side, y: BALL_RADIUS, z: 8 };
    const tip = [anchor.x - 1.5 * side * Math.cos(DROOP), anchor.z + 1.5 * Math.sin(DROOP)] as const;
    const a = addBody(scene, {
      ...rod([anchor.x, anchor.z], tip, 0.22),
      mass: 8,
      layer: 1,
      color: 0xffc247,
      glow: 0.6,
    });
    const axis = { x: 0, y: -side, z: 0 };
    scene.addJoint({ type: "hinge", a, anchor, axis, limits: { min: 0, max: SWING }, motor: DROP });
  }
  // Flippers meet the ball alone, so that they do not rub on the rails at their pivots.
  scene.setLayerCollision(1, 0, false);
  return scene;
}

export function pinball({ physics, saved, keep, root, camera, hud, input }: Stage): Demo {
  const scene = saved ?? build(physics.createScene({ gravity: { x: 0, y: -20, z: 11 }, substeps: 8 }));
  const view = new SceneView(root, scene);
  const table = lightTable(root, scene, view);
  const ball = named(scene, "ball");
  const hinges = scene.joints.filter((joint): joint is HingeJoint => joint.type === "hinge");

  const [showScore, showBalls] = [hud.readout("Score", "large"), hud.readout("Balls left")];
  const say = hud.note();
  const game = keep({ score: 0, ballsLeft: BALLS_PER_GAME, draws: 0 });
  const chance = () => hash(game.draws++, 0);

  /** Lights and scores what the ball has met. */
  function meet({ collider }: Shape): Feature | undefined {
    const feature = table.features.get(collider.userData);
    if (feature) feature.glow = 5;
    game.score += feature?.points ?? 0;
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
    game.ballsLeft = Math.max(game.ballsLeft - 1, 0);
  });

  input.onKey("Space", () => {
    const { x, z } = ball.getPosition();
    if (x < 5 || z < SERVE.z - 0.5) return;
    if (game.ballsLeft === 0) Object.assign(game, { score: 0, ballsLeft: BALLS_PER_GAME });
    ball.setLinearVelocity({ x: 0, y: 0, z: -(23 + 2 * chance()) });
  });

  hud.pad("Left", "ArrowLeft", "left");
  hud.pad("Launch", "Space", "right upper");
  hud.pad("Right", "ArrowRight", "right");
  hud.hint("Space launches · ← → or A D flip", "Launch, then keep the ball up");
  addNight(camera, 60);
  const target = { x: 0.5, y: 0, z: 1.4 };
  const orbit = new Orbit(camera, { target, yaw: 0, pitch: 1.02, halfWidth: 7.6, halfHeight: 11.8 });

  return {
    scene,
    view,
    step(dt) {
      for (const [index, hinge] of hinges.entries()) {
        const motor = input.isHeld(...KEYS[index]) ? RAISE : DROP;
        if (hinge.getMotor()?.velocity !== motor.velocity) hinge.setMotor(motor);
      }
      scene.update(dt);
      for (const feature of table.features.values())
        feature.glow += (feature.restGlow - feature.glow) * 4 * dt;
    },
    draw() {
      for (const feature of table.features.values()) feature.setGlow(feature.glow);
      table.draw();
      orbit.update();
      showScore(game.score);
      showBalls(game.ballsLeft);
      say(game.ballsLeft === 0 ? "Game over. Launch to play again." : "");
    },
  };
}
