import { describe, expect, test } from "vitest";
import { createRandom } from "../../../bench/lib/random.mjs";
import { catchWarnings, DT, positionOf, useStage, VERSIONS } from "./support.js";

const STEPS = 400;

/** Random changes to two scenes of one engine, as functions of a collider component. */
function changesFor(stages, random, colliders) {
  const pick = (list) => list[random.int(list.length)];
  const place = () => [random.range(-2, 2), random.range(0, 3), random.range(-2, 2)];
  const [stage] = stages;
  const isController = (collider) => collider instanceof stage.galacean.CharacterController;
  const isDynamic = (collider) => collider instanceof stage.galacean.DynamicCollider;
  const newShape = () =>
    stage.assign(pick([stage.box, stage.capsule]).call(stage), { isTrigger: random.int(4) === 0 });

  const add = () =>
    pick(stages)[pick(["fixed", "body", "body", "kinematic", "controller"])](newShape(), place());
  const changes = [
    (collider) => stage.assign(collider, { enabled: !collider.enabled }),
    ({ entity }) => stage.assign(entity, { isActive: !entity.isActive }),
    ({ entity }) => pick(stages).root.addChild(entity),
    ({ entity }) => entity.destroy(),
    ({ entity }) => entity.transform.setPosition(...place()),
    ({ entity }) => entity.transform.setScale(random.range(0.5, 2), random.range(0.5, 2), 1),
    (collider) => (isController(collider) && collider.shapes.length > 0) || collider.addShape(newShape()),
    (collider) => collider.removeShape(pick(collider.shapes)),
    (collider) => {
      const shape = pick(pick(colliders()).shapes);
      if (shape && !isController(collider)) collider.addShape(shape);
    },
    ({ shapes }) => shapes.map((shape) => stage.assign(shape, { isTrigger: !shape.isTrigger })),
    (collider) =>
      isDynamic(collider) &&
      stage.assign(collider, { isKinematic: !collider.isKinematic, mass: random.range(1, 9) }),
    (collider) => isDynamic(collider) && collider.move(stage.vector(...place())),
    (collider) => isController(collider) && collider.move(stage.vector(...random.direction()), 0, DT),
    (collider) => {
      const connectedCollider = pick(colliders());
      if (!isDynamic(collider) || !collider.entity.isActiveInHierarchy || connectedCollider === collider)
        return;
      const type = pick(["FixedJoint", "HingeJoint", "SpringJoint"]);
      stage.joint(type, collider, { connectedCollider, breakForce: random.range(1, 200) });
    },
  ];
  return { add, change: (collider) => pick(changes)(collider), pick };
}

describe.each(VERSIONS)("random changes on engine %s", (version) => {
  useStage(version);

  test.for([1, 2, 3])(
    "with seed %i, also from scripts, give no stray event, no error and no leak",
    (seed, { stage }) => {
      catchWarnings();
      const random = createRandom(seed);
      const stages = [stage, stage.another()];
      let living = [];
      const colliders = () => {
        living = living.filter((collider) => !collider.destroyed);
        return living;
      };
      const { add, change, pick } = changesFor(stages, random, colliders);

      // A script hears of the other shape alone, so each pair is counted under its collider and that shape.
      const strays = [];
      let heard = 0;
      function listen(collider) {
        const open = new Map();
        const methods = {};
        for (const kind of ["Trigger", "Collision"]) {
          for (const phase of ["Enter", "Stay", "Exit"]) {
            methods[`on${kind}${phase}`] = (argument) => {
              const other = argument.shape ?? argument;
              const key = kind + other.id;
              heard++;
              if (phase !== "Enter" && !open.get(key)) strays.push(`${kind}${phase} with no enter`);
              open.set(key, (open.get(key) ?? 0) + { Enter: 1, Stay: 0, Exit: -1 }[phase]);
              // The engine itself cannot take a change to the pair that it is handling.
              const bystander = random.int(50) === 0 && pick(colliders());
              const isFree = bystander && bystander !== collider && bystander !== other.collider;
              if (isFree)
                pick([(it) => it.entity.destroy(), (it) => stage.assign(it, { enabled: !it.enabled })])(
                  bystander,
                );
            };
          }
        }
        stage.script(collider, methods);
        return collider;
      }

      for (const each of stages) each.floor();
      for (let step = 0; step < STEPS; step++) {
        while (colliders().length < 24) living.push(listen(add()));
        for (let count = 0; count < 3; count++) change(pick(colliders()));
        for (const each of stages) each.step();
      }

      expect(strays).toEqual([]);
      expect(heard).toBeGreaterThan(STEPS);
      for (const collider of colliders()) {
        expect(Number.isFinite(positionOf(collider).length())).toBe(true);
        collider.entity.destroy();
      }
      for (const each of stages)
        expect(stage.backend.getScene(each.scene).stats).toMatchObject({ colliders: 1, joints: 0 });
    },
  );
});
