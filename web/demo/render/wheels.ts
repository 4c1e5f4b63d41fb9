import { type Entity, Quaternion, Vector3 } from "@galacean/engine";
import type { Collider, Scene, Vehicle } from "scree-physics";
import { Instances } from "./instances.js";
import { cylinder } from "./meshes.js";

/** Lays a cylinder along x, which is a wheel's axle. */
const ON_ITS_SIDE = new Quaternion(0, 0, Math.SQRT1_2, Math.SQRT1_2);
/** A tyre, its hub, and a nut off the centre that shows it turn. Sizes and places are shares of the wheel's. */
const PARTS = [
  { radius: 1, width: 1, color: 0x2a2d36, place: new Vector3() },
  { radius: 0.6, width: 1.1, color: 0xe9edf2, place: new Vector3() },
  { radius: 0.13, width: 1.2, color: 0x2a2d36, place: new Vector3(0, 0, 0.35) },
];

/** Draws a vehicle's wheels, which are no colliders, as parts of its chassis. */
export class Wheels {
  private readonly instances: Instances;
  private readonly chassis: Collider[] = [];
  private readonly pose = { position: new Vector3(), rotation: new Quaternion() };
  private readonly place = new Vector3();

  constructor(
    parent: Entity,
    private readonly scene: Scene,
    private readonly vehicle: Vehicle,
  ) {
    this.instances = new Instances(parent, cylinder(24));
    for (const wheel of vehicle.wheels) {
      for (const { radius, width, color } of PARTS) {
        this.instances.add(
          { type: "cylinder", radius: radius * wheel.radius, height: width * wheel.width },
          { color },
        );
        this.chassis.push(vehicle.chassis);
      }
    }
  }

  draw(alpha: number): void {
    const { instances, place } = this;
    this.scene.readPoses(this.chassis, instances.poses, alpha);
    for (let index = 0; index < instances.count; index++) {
      const wheel = this.vehicle.wheels[Math.floor(index / PARTS.length)];
      const { position, rotation } = wheel.getLocalPose(this.pose);
      place
        .copyFrom(PARTS[index % PARTS.length].place)
        .scale(wheel.radius)
        .transformByQuat(rotation);
      instances.setOffset(index, place.add(position), rotation.multiply(ON_ITS_SIDE));
    }
    instances.draw();
  }
}
