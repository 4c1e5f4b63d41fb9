export function actions(tools) {
  const {
    scene,
    pick,
    range,
    edge,
    number,
    signed,
    amount,
    flag,
    maybe,
    maximum,
    point,
    direction,
    pose,
    some,
    change,
    living,
    on,
    joints,
    allColliders,
  } = tools;
  const allJoints = () => living(joints);
  const scale = () => edge(range(0.5, 2), 1e-6, 1e6);
  const jointSettings = {
    breakForce: () => maximum(1e5),
    breakTorque: () => maximum(1e5),
    collideConnected: flag,
    massScaleA: scale,
    massScaleB: scale,
    inertiaScaleA: scale,
    inertiaScaleB: scale,
    anchor: point,
  };
  const kindSettings = {
    hinge: {
      axis: direction,
      limits: () => ({ min: -amount(4, 1e6), max: amount(4, 1e6), stiffness: pick([0, amount(1e4, 1e18)]) }),
      motor: () => ({
        velocity: signed(5, 1e6).x,
        maxTorque: maximum(1e4),
        freeSpin: flag(),
        gearRatio: pick([1, signed(2, 1e6).x]),
      }),
    },
    spring: {
      anchorB: point,
      minDistance: () => number(0, 2),
      maxDistance: () => 2 + maximum(3),
      stiffness: () => amount(1e5, 1e18),
      damping: () => amount(1e3, 1e18),
    },
  };
  function addJoint(a) {
    const type = pick(["fixed", "ball", "hinge", "spring"]);
    const b = maybe(() => pick(allColliders()));
    const desc = {
      type,
      a,
      b: b === a ? undefined : b,
      anchor: point(),
    };
    const [anchorB, axis] = [point(), direction()];
    Object.assign(desc, { spring: { anchorB }, hinge: { axis } }[type]);
    if (allJoints().length < 15)
      joints.push(scene.addJoint({ ...desc, ...some(jointSettings), ...some(kindSettings[type] ?? {}) }));
  }

  return [
    [2, on(allColliders, addJoint)],
    [0.5, on(allJoints, (joint) => joint.destroy())],
    [
      3,
      on(allJoints, (joint) =>
        change(joint, { ...jointSettings, ...kindSettings[joint.type], frameA: pose, frameB: pose }),
      ),
    ],
    [
      1,
      on(allJoints, (joint) => [
        joint.getForce(),
        joint.getTorque(),
        joint.angle,
        joint.speed,
        joint.distance,
        joint.broken,
      ]),
    ],
  ];
}
