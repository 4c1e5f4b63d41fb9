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
  const between = (usual, most) => {
    const [min, max] = [signed(usual, most).x, signed(usual, most).x].sort((a, b) => a - b);
    return { min, max: pick([min, max, max]) };
  };
  const spring = {
    frequency: () => amount(30, 1e6),
    dampingRatio: () => amount(2, 1e6),
    maxForce: () => maximum(1e5),
  };
  const drive = () => ({ target: signed(3, 1e6).x, velocity: signed(3, 1e6).x, ...some(spring) });
  const orNull = (make) => () => maybe(make) ?? null;
  const byAxis = (make) => () => some({ x: make, y: make, z: make, turnX: make, turnY: make, turnZ: make });
  const rotation = () => pose().rotation ?? { x: 0, y: 0, z: 0, w: 1 };
  const halfAngle = () => edge(range(0, 2), 0, Math.PI);
  const kindSettings = {
    ball: {
      axis: direction,
      swing: orNull(() => pick([halfAngle(), [halfAngle(), halfAngle()]])),
      twist: orNull(() => between(2, Math.PI)),
      friction: () => amount(100, 1e18),
      drive: orNull(() => ({ target: rotation(), velocity: signed(3, 1e6), ...some(spring) })),
    },
    slider: {
      axis: direction,
      limits: orNull(() => between(2, 1e6)),
      motor: orNull(() => ({ velocity: signed(5, 1e6).x, maxForce: maximum(1e5) })),
      drive: orNull(drive),
    },
    generic: {
      rotation,
      axes: byAxis(() => pick(["locked", "free", between(2, 1e6)])),
      drives: byAxis(drive),
    },
    grab: spring,
    hinge: {
      axis: direction,
      drive: orNull(drive),
      angle: () => signed(4, 1e6).x,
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
    const type = pick(["fixed", "ball", "hinge", "spring", "slider", "generic", "grab"]);
    const b = maybe(() => pick(allColliders()));
    const desc = {
      type,
      a,
      b: b === a || type === "grab" ? undefined : b,
      anchor: point(),
    };
    const [anchorB, axis] = [point(), direction()];
    Object.assign(
      desc,
      { spring: { anchorB }, hinge: { axis }, slider: { axis }, generic: { axes: {} } }[type],
    );
    if (allJoints().length < 15)
      joints.push(scene.addJoint({ ...desc, ...some(jointSettings), ...some(kindSettings[type] ?? {}) }));
  }

  return [
    [2, on(allColliders, addJoint)],
    [1, on(allJoints, (joint) => joint.setTarget?.(point(), maybe(rotation)))],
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
        joint.offset,
        joint.swingAngle,
        joint.twistAngle,
        joint.getOffset?.(pick(["x", "turnY"])),
        joint.broken,
      ]),
    ],
  ];
}
