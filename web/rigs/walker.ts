// Only + - * / and square roots are used here: the other functions of Math differ between browsers in the last bit.
import type { Character, Filled, Hit, Scene, Vec3 } from "../index.js";
import { checkFlag, checkNumber, checkObject, checkVector, MAX_STEP, warnOfUnknownKeys } from "./checks.js";
import type * as api from "./walker-types.js";

/** Of a fall, in m/s: that of a person in air. */
const TERMINAL_SPEED = 55;
/** Of an input or a launch, on each axis, in m/s. */
const MAX_SPEED = 1e4;
/** In m. */
const MAX_LENGTH = 1e3;
/** As shares of its height: 0.5 m and 0.4 m at the default. */
const [STEP_HEIGHT, SNAP_DISTANCE] = [0.5 / 1.8, 0.4 / 1.8];
const HIT_ABOVE = 2;
const HIT_BELOW = 4;

/** Indices into a walker's state. The velocity is first. */
const [LAUNCHED, JUMP_HEIGHT] = [3, 4];

/** Its numbers start as fractions, so that V8 stores them as such and writes to them allocate nothing. */
const scratchVector = (): Vec3 => ({ x: 0.5, y: 0.5, z: 0.5 });
const [up, gravity, carried, move, linear, angular, swirl] = Array.from({ length: 7 }, scratchVector);

/** Adds a walker. */
export function createWalker(scene: Scene, options: api.WalkerOptions): api.Walker {
  const call = "createWalker";
  checkObject(call, "options", options);
  const {
    position,
    height = 1.8,
    width = 0.6,
    mass = 75,
    maxPushForce,
    jumpHeight = 1.25,
    layer,
    userData,
    ...rest
  } = options;
  warnOfUnknownKeys(call, rest);
  checkVector(call, "position", position, -1e7, 1e7);
  checkNumber(call, "width", width, 0.01, MAX_LENGTH);
  checkNumber(call, "height", height, width, MAX_LENGTH);
  checkNumber(call, "jumpHeight", jumpHeight, 0, MAX_LENGTH);

  const { x, y, z } = scene.getGravity();
  const pull = Math.sqrt(x * x + y * y + z * z);
  const upright = pull > 0 ? { x: -x / pull, y: -y / pull, z: -z / pull } : { x: 0, y: 1, z: 0 };
  const lift = 0.5 * height;
  const character = scene.addCharacter({
    shape: { type: "capsule", radius: 0.5 * width, height: height - width },
    position: {
      x: position.x + lift * upright.x,
      y: position.y + lift * upright.y,
      z: position.z + lift * upright.z,
    },
    up: upright,
    stepHeight: STEP_HEIGHT * height,
    snapDistance: SNAP_DISTANCE * height,
    mass,
    maxPushForce,
    layer,
    userData,
  });
  // It finds its ground now, so that a platform carries it from the first step.
  character.move({ x: 0, y: 0, z: 0 });
  return new Walker(scene, character, jumpHeight);
}

class Walker implements api.Walker {
  readonly #scene: Scene;
  readonly #character: Character;
  readonly #state = new Float64Array(5);
  #ground: Hit | undefined;

  constructor(scene: Scene, character: Character, jumpHeight: number) {
    this.#scene = scene;
    this.#character = character;
    this.#state[JUMP_HEIGHT] = jumpHeight;
    scene.addState(this.#state, { owner: character.collider });
  }

  get [Symbol.toStringTag](): string {
    return "Walker";
  }

  get character(): Character {
    return this.#character;
  }

  get jumpHeight(): number {
    return this.#state[JUMP_HEIGHT];
  }

  set jumpHeight(value: number) {
    this.#state[JUMP_HEIGHT] = checkNumber("set jumpHeight", "jumpHeight", value, 0, MAX_LENGTH);
  }

  update(input: api.WalkerInput, dt: number): number {
    checkObject("update", "input", input);
    const { velocity, jump = false } = input;
    checkVector("update", "input.velocity", velocity, -MAX_SPEED, MAX_SPEED);
    checkFlag("update", "input.jump", jump);
    if (!(typeof dt === "number" && dt >= 0 && dt <= MAX_STEP)) checkNumber("update", "dt", dt, 0, MAX_STEP);
    const character = this.#character;
    if (character.destroyed) throw new Error("update: this walker is destroyed");
    if (dt === 0) return 0;

    const state = this.#state;
    character.getUp(up);
    this.#scene.getGravity(gravity);
    const pull = Math.max(0, -(gravity.x * up.x + gravity.y * up.y + gravity.z * up.z));
    const ground = state[LAUNCHED] ? null : character.getGround(this.#ground);
    if (ground) {
      this.#ground = ground;
      findCarry(ground, dt);
    } else {
      carried.x = state[0];
      carried.y = state[1];
      carried.z = state[2];
    }

    // All that follows is along `up`. Moving at the mean of the speeds before and after is exact under gravity.
    const before = carried.x * up.x + carried.y * up.y + carried.z * up.z;
    const start = before + (ground && jump ? Math.sqrt(2 * pull * state[JUMP_HEIGHT]) : 0);
    let end = Math.max(start - pull * dt, Math.min(start, -TERMINAL_SPEED));
    const rise = 0.5 * (start + end) - before - (velocity.x * up.x + velocity.y * up.y + velocity.z * up.z);
    move.x = (carried.x + velocity.x + rise * up.x) * dt;
    move.y = (carried.y + velocity.y + rise * up.y) * dt;
    move.z = (carried.z + velocity.z + rise * up.z) * dt;
    const flags = character.move(move);

    if (flags & HIT_ABOVE) end = Math.min(end, 0);
    if (character.grounded) end = ground ? before : 0;
    else if (flags & HIT_BELOW) end = Math.max(end, 0);
    state[0] = carried.x + (end - before) * up.x;
    state[1] = carried.y + (end - before) * up.y;
    state[2] = carried.z + (end - before) * up.z;
    state[LAUNCHED] = 0;
    return flags;
  }

  getVelocity<Out extends Vec3 = Vec3>(out?: Out): Filled<Out> {
    const velocity = out ?? (scratchVector() as Out);
    checkObject("getVelocity", "out", velocity);
    velocity.x = this.#state[0];
    velocity.y = this.#state[1];
    velocity.z = this.#state[2];
    return velocity;
  }

  launch(velocity: Vec3): void {
    checkVector("launch", "velocity", velocity, -MAX_SPEED, MAX_SPEED);
    this.#state[0] = velocity.x;
    this.#state[1] = velocity.y;
    this.#state[2] = velocity.z;
    this.#state[LAUNCHED] = 1;
  }

  destroy(): void {
    this.#character.destroy();
  }
}

/**
 * Sets `carried` to the mean velocity that takes a rider where the last step took the point under its feet. That
 * is along a chord: along the tangent it would drift outward on a turntable. With v and ω the platform's
 * velocities, θ = |ω| dt, and u = ω × r for the point's arm r as the step began, Rodrigues' formula gives
 *
 *   v + u sin θ / θ + (ω × u) dt (1 − cos θ) / θ²
 */
function findCarry(ground: Hit, dt: number): void {
  const { collider } = ground.shape;
  collider.getLinearVelocity(linear);
  collider.getAngularVelocity(angular);
  collider.getPointVelocity(ground.point, swirl);
  // The platform's centre has moved on by v dt since the point was found.
  swirl.x += (angular.y * linear.z - angular.z * linear.y) * dt - linear.x;
  swirl.y += (angular.z * linear.x - angular.x * linear.z) * dt - linear.y;
  swirl.z += (angular.x * linear.y - angular.y * linear.x) * dt - linear.z;
  // The two series hold up to the 3 rad that a body can turn in a step.
  const squared = Math.min(
    9,
    (angular.x * angular.x + angular.y * angular.y + angular.z * angular.z) * dt * dt,
  );
  const along = 1 - (squared / 6) * (1 - (squared / 20) * (1 - squared / 42));
  const inward = 0.5 * dt * (1 - (squared / 12) * (1 - (squared / 30) * (1 - squared / 56)));
  carried.x = linear.x + along * swirl.x + inward * (angular.y * swirl.z - angular.z * swirl.y);
  carried.y = linear.y + along * swirl.y + inward * (angular.z * swirl.x - angular.x * swirl.z);
  carried.z = linear.z + along * swirl.z + inward * (angular.x * swirl.y - angular.y * swirl.x);
}
