import { createHumanoid } from "scree-physics/rigs";
import { vec } from "./world.mjs";

export function frames({ scene, wheel, sink, point, vector, aim }) {
  const hinge = scene.addJoint({ type: "hinge", a: wheel, anchor: vec(0, 9, 9), axis: vec(1) });
  const motor = { velocity: 0.5, maxTorque: 100.5 };
  const sides = { a: wheel, anchor: vec(0, 9, 9) };
  const slider = scene.addJoint({ type: "slider", ...sides, axis: vec(1) });
  const ball = scene.addJoint({ type: "ball", ...sides, swing: 1 });
  const generic = scene.addJoint({ type: "generic", ...sides, axes: { turnX: "free" } });
  const grab = scene.addJoint({ type: "grab", ...sides });
  const sliderMotor = { maxForce: 100.5, velocity: 0.5 };
  const drive = { target: 0.5, velocity: 0.5, maxForce: 100.5 };
  const ballDrive = { frequency: 2.5, target: { x: 0.5, y: 0.5, z: 0.5, w: 0.5 }, velocity: vec(0.5) };
  const ragdoll = createHumanoid(scene, { position: vec(-11, 0, 12) });
  const pose = new Float32Array(4 * ragdoll.joints.length).fill(0.5);

  return {
    joints(frame) {
      aim(frame);
      motor.velocity = point.x;
      hinge.setMotor(motor);
      sink[0] += hinge.getForce(vector).y + hinge.getAnchor(vector).y;
    },
    ragdoll(frame) {
      pose[frame % pose.length] = (frame % 7) / 8;
      ragdoll.drive(pose, frame % 5 ? 0.5 : 0);
    },
    drives(frame) {
      aim(frame);
      drive.target = sliderMotor.velocity = ballDrive.target.x = point.x;
      hinge.setDrive(frame % 2 ? drive : null);
      slider.setDrive(drive);
      slider.setMotor(sliderMotor);
      generic.setDrive("turnX", drive);
      ball.setDrive(ballDrive);
      grab.setTarget(point, frame % 2 ? ballDrive.target : undefined);
      sink[0] += grab.getTarget(vector).y;
    },
  };
}
