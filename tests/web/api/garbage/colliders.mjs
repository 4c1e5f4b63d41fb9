export function frames({ scene, bodies, mover, wheel, sink, point, vector, down, rotation, aim }) {
  const kept = [];

  return {
    getters(frame) {
      const body = bodies[frame % 12];
      sink[0] += body.getPosition(vector).x + body.getRotation(rotation).w + +body.sleeping + body.layer;
      sink[0] +=
        body.getLinearVelocity(vector).x + body.getAngularVelocity(vector).y + body.getInertia(vector).x;
      sink[0] += body.getPointVelocity(point, vector).z + body.shapes[0].getClosestPoint(point, vector).x;
      sink[0] += scene.getGravity(vector).y;
    },
    setters(frame) {
      aim(frame);
      mover.setTransform(point, rotation);
      wheel.applyForce(down, point);
      wheel.applyImpulse(down);
      wheel.setAngularVelocity(down);
    },
    // The check can fail.
    "getters without out"() {
      kept[0] = wheel.getPosition();
    },
  };
}
