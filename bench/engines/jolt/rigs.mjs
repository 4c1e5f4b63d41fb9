import { AXES, rotate } from "../../lib/geometry.mjs";
import { strutOf } from "../../scenes/cars.mjs";
import { set } from "./shapes.mjs";

const GEAR_RATIO = 10; // of the one gear and the differential together

function jointSettings(J, { anchor, frame, twist: [min, max], swing }) {
  const settings = swing ? new J.SwingTwistConstraintSettings() : new J.HingeConstraintSettings();
  const names = swing ? ["mPosition", "mTwistAxis", "mPlaneAxis"] : ["mPoint", "mHingeAxis", "mNormalAxis"];
  const values = [anchor, rotate(frame, AXES[0]), rotate(frame, AXES[1])];
  for (const side of [1, 2]) {
    for (const [i, name] of names.entries()) set(settings[name + side], values[i]);
  }
  if (!swing) return Object.assign(settings, { mLimitsMin: min, mLimitsMax: max });
  return Object.assign(settings, {
    mTwistMinAngle: min,
    mTwistMaxAngle: max,
    mNormalHalfConeAngle: swing,
    mPlaneHalfConeAngle: swing,
  });
}

export function addJoints(J, system, joints, bodies) {
  const filter = joints.length && new J.GroupFilterTable(bodies.length);
  for (const joint of joints) {
    const { parent, child } = joint;
    for (const i of [parent, child]) {
      const group = bodies[i].GetCollisionGroup();
      group.SetGroupFilter(filter);
      group.SetGroupID(0);
      group.SetSubGroupID(i);
    }
    filter.DisableCollision(parent, child);
    const settings = jointSettings(J, joint);
    system.AddConstraint(settings.Create(bodies[parent], bodies[child]));
    J.destroy(settings);
  }
}

function wheelSettings(J, model, { position, front }, steer) {
  const { radius, width, travel } = model.wheel;
  const { stiffness, damping } = strutOf(model);
  const wheel = new J.WheelSettingsWV();
  set(wheel.mPosition, position);
  set(wheel.mWheelForward, [0, 0, -1]);
  Object.assign(wheel.mSuspensionSpring, {
    mMode: J.ESpringMode_StiffnessAndDamping,
    mStiffness: stiffness,
    mDamping: damping,
  });
  return Object.assign(wheel, {
    mRadius: radius,
    mWidth: width,
    mSuspensionMinLength: 0,
    mSuspensionMaxLength: travel,
    mMaxSteerAngle: front ? Math.abs(steer) : 0,
    mMaxBrakeTorque: model.brake,
  });
}

/** One gear and a flat torque curve, so that the rear wheels get the model's torque. */
function drivetrain(J, model) {
  const settings = new J.WheeledVehicleControllerSettings();
  const { mEngine: engine, mTransmission: gears } = settings;
  Object.assign(engine, {
    mMaxTorque: (2 * model.torque) / GEAR_RATIO,
    mMinRPM: 1,
    mInertia: 0.05,
    mAngularDamping: 0,
  });
  engine.mNormalizedTorque.Clear();
  engine.mNormalizedTorque.AddPoint(0, 1);
  gears.mMode = J.ETransmissionMode_Manual;
  gears.mGearRatios.clear();
  gears.mGearRatios.push_back(1);
  const rear = Object.assign(new J.VehicleDifferentialSettings(), {
    mLeftWheel: 2,
    mRightWheel: 3,
    mDifferentialRatio: GEAR_RATIO,
  });
  settings.mDifferentials.push_back(rear);
  return settings;
}

/** Returns the functions that drive them, before each step. The tyres keep Jolt's own friction curves. */
export function addCars(J, system, cars, bodies, { layer, wheels }) {
  const Tester = wheels === "ray" ? J.VehicleCollisionTesterRay : J.VehicleCollisionTesterCastCylinder;
  return cars.map(({ body, model, steer }) => {
    const settings = new J.VehicleConstraintSettings();
    set(settings.mForward, [0, 0, -1]);
    for (const wheel of model.wheels) settings.mWheels.push_back(wheelSettings(J, model, wheel, steer));
    settings.mController = drivetrain(J, model);
    const vehicle = new J.VehicleConstraint(bodies[body], settings);
    vehicle.SetVehicleCollisionTester(new Tester(layer));
    system.AddConstraint(vehicle);
    system.AddStepListener(new J.VehicleConstraintStepListener(vehicle));
    const controller = J.castObject(vehicle.GetController(), J.WheeledVehicleController);
    controller.GetTransmission().Set(1, 1);
    return () => {
      const speed = bodies[body].GetLinearVelocity().Length();
      controller.SetDriverInput(model.throttleAt(speed), -Math.sign(steer), model.brakeAt(speed), 0);
    };
  });
}
