export function actions(tools) {
  const {
    scene,
    pick,
    below,
    chance,
    range,
    edge,
    signed,
    amount,
    some,
    change,
    living,
    on,
    ofType,
    vehicles,
    plainColliders,
  } = tools;
  const allVehicles = () => living(vehicles);
  const allWheels = () => allVehicles().flatMap(({ wheels }) => wheels);
  const freeChassis = () =>
    ofType(plainColliders, "dynamic")().filter(
      (collider) => !allVehicles().some(({ chassis }) => chassis === collider),
    );
  const place = { position: () => signed(1, 1e6), radius: () => edge(range(0.1, 1), 1e-3, 1e3) };
  const settings = {
    width: () => amount(0.5, 1e3),
    travel: () => amount(1.5, 1e3),
    frequency: () => amount(5, 1e3),
    dampingRatio: () => amount(2, 1e3),
    grip: () => amount(2, 1e3),
  };
  const controls = {
    steer: () => signed(1, Math.PI).x,
    torque: () => signed(2000, 1e18).x,
    brake: () => amount(2000, 1e18),
  };
  function addVehicle(chassis) {
    if (allVehicles().length >= 4) return;
    const wheels = Array.from({ length: chance(0.05) ? 32 : 1 + below(4) }, () => ({
      position: place.position(),
      radius: place.radius(),
      ...some(settings),
    }));
    vehicles.push(scene.addVehicle({ chassis, wheels }));
  }

  return [
    [1, on(freeChassis, addVehicle)],
    [0.1, on(allVehicles, (vehicle) => vehicle.destroy())],
    [2, on(allWheels, (wheel) => change(wheel, pick([controls, controls, settings, place])))],
    [
      1,
      on(allVehicles, ({ speed, wheels }) => [
        speed,
        wheels.map((w) => [+w.grounded, w.spin, w.load, w.slip, w.getPose(), w.getGround()]),
      ]),
    ],
  ];
}
