// Only + - * / and square roots are used here: the other functions of Math differ between browsers in the last bit.
import type { Scene, Vec3, Vehicle, WheelDesc } from "../index.js";
import type * as api from "./car-types.js";
import {
  checkFlag,
  checkNumber,
  checkObject,
  checkVector,
  MAX_STEP,
  refuse,
  warnOfUnknownKeys,
} from "./checks.js";

const DEFAULT_SIZE: Vec3 = { x: 1.8, y: 0.6, z: 4 };
/** What the tuning is for, in m/s². */
const GRAVITY = 9.81;
/** With more grip at the rear, a car that is driven too hard runs wide and does not spin. */
const [FRONT_GRIP, REAR_GRIP] = [1.2, 1.4];

/** The speed at which each gear reaches the red line, as a share of top gear's. Index 0 is reverse. */
const GEAR_SPEEDS = [0.2, 0.25, 0.4, 0.57, 0.77, 1];
/** The gears shift up at this share of the red line, and down once the gear below would be at this one. */
const [SHIFT_UP, SHIFT_DOWN] = [0.95, 0.75];
const [IDLE_RPM, RED_LINE_RPM] = [1000, 6500];
/** The engine's torque fades to nothing over this share of the red line, once a wheel spins past it. */
const LIMITER_BAND = 0.15;
/** Slower than this, in m/s, the car counts as standing: the throttle may reverse it, and the brakes lock. */
const CRAWL_SPEED = 1;

/** The shares of a tyre's grip that the engine and the brakes may take. The rest is left for steering. */
const [DRIVE_SHARE, FRONT_BRAKE_SHARE, REAR_BRAKE_SHARE] = [0.75, 0.9, 0.65];
/** As shares of the weight on a wheel at rest: the full brake, the engine's drag, and rolling resistance. */
const [FULL_BRAKE, ENGINE_DRAG, ROLLING_RESISTANCE] = [2, 0.05, 0.015];

/** The tangent of the greatest steering angle, of 35°. */
const FULL_LOCK = 0.7;
/** Of full steer at speed, in m/s². */
const MAX_SIDEWAYS_ACCELERATION = 11;
/** How fast the steering follows the input, in full locks a second. */
const STEERING_RATE = 6;

/** Indices into a car's state. */
const [GEAR, STEERING, REVS] = [0, 1, 2];

const DRIVEN_AXLES = { all: [1, 1], front: [1, 0], rear: [0, 1] };

interface Build {
  readonly mass: number;
  readonly power: number;
  /** At the red line in top gear. The limiter lets it go on to its top speed. */
  readonly redLineSpeed: number;
  readonly wheelbase: number;
  readonly track: number;
  readonly radius: number;
  /** Of the engine's force, what each front wheel gets and what each rear one does. */
  readonly frontShare: number;
  readonly rearShare: number;
}

const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

/** Adds a car that is tuned to drive well as it comes. */
export function createCar(scene: Scene, options: api.CarOptions): api.Car {
  const call = "createCar";
  checkObject(call, "options", options);
  const {
    position,
    rotation,
    size = DEFAULT_SIZE,
    mass = 1200,
    power,
    topSpeed = 55,
    drive = "all",
    layer,
    userData,
    ...rest
  } = options;
  warnOfUnknownKeys(call, rest);
  checkVector(call, "position", position, -1e7, 1e7);
  checkVector(call, "size", size, 0.05, 50);
  checkNumber(call, "mass", mass, 1e-3, 1e9);
  if (!Object.hasOwn(DRIVEN_AXLES, drive))
    refuse(call, "drive", 'one of "all", "front", "rear"', drive, typeof drive === "string");
  const [front, rear] = DRIVEN_AXLES[drive];
  const scale = size.z / DEFAULT_SIZE.z;
  const build: Build = {
    mass,
    power: checkNumber(call, "power", power ?? 100 * mass, 0, 1e12),
    redLineSpeed: checkNumber(call, "topSpeed", topSpeed, 0.1, 300) / (1 + LIMITER_BAND),
    wheelbase: 0.675 * size.z,
    track: 0.95 * size.x,
    radius: 0.35 * scale,
    frontShare: front / (2 * (front + rear)),
    rearShare: rear / (2 * (front + rear)),
  };
  const wheels = [0, 1, 2, 3].map(
    (index): WheelDesc => ({
      position: {
        x: (index % 2 ? 0.5 : -0.5) * build.track,
        y: 0.1 * scale - 0.5 * size.y,
        z: (index < 2 ? -0.5 : 0.5) * build.wheelbase,
      },
      radius: build.radius,
      travel: 0.3 * scale,
      // At any scale it then sags by a third of its travel.
      frequency: 1.6 / Math.sqrt(scale),
      dampingRatio: 0.55,
      grip: index < 2 ? FRONT_GRIP : REAR_GRIP,
    }),
  );

  const chassis = scene.addCollider({
    type: "dynamic",
    position,
    rotation,
    mass,
    layer,
    userData,
    // Low enough that the tyres slide before the car tips.
    centerOfMass: { x: 0, y: -0.5 * size.y, z: 0 },
    shapes: [{ type: "box", size, friction: 0.3 }],
  });
  try {
    return new Car(scene, scene.addVehicle({ chassis, wheels, userData }), build);
  } catch (error) {
    chassis.destroy();
    throw error;
  }
}

class Car implements api.Car {
  readonly #vehicle: Vehicle;
  readonly #build: Build;
  readonly #state = Float64Array.of(1, 0, 0);
  /** What `update` has worked out so far. As fields, the numbers pass between its parts without being boxed. */
  readonly #now = { speed: 0.5, throttle: 0.5, brake: 0.5, steer: 0.5, dt: 0.5 };

  constructor(scene: Scene, vehicle: Vehicle, build: Build) {
    this.#vehicle = vehicle;
    this.#build = build;
    scene.addState(this.#state, { owner: vehicle.chassis });
  }

  get [Symbol.toStringTag](): string {
    return "Car";
  }

  get vehicle(): Vehicle {
    return this.#vehicle;
  }

  get gear(): number {
    return this.#state[GEAR] || -1;
  }

  get rpm(): number {
    return IDLE_RPM + (RED_LINE_RPM - IDLE_RPM) * this.#state[REVS];
  }

  update(input: api.CarInput, dt: number): void {
    checkObject("update", "input", input);
    const { throttle = 0, steer = 0, brake = 0, handbrake = false } = input;
    const areFinite = Number.isFinite(throttle) && Number.isFinite(steer) && Number.isFinite(brake);
    if (!areFinite) refuseInput(input);
    checkFlag("update", "input.handbrake", handbrake);
    if (!(typeof dt === "number" && dt >= 0 && dt <= MAX_STEP)) checkNumber("update", "dt", dt, 0, MAX_STEP);
    if (this.#vehicle.destroyed) throw new Error("update: this car is destroyed");

    // The front wheels tell the speed over the ground, which may be moving. Wheelspin is cut off.
    const now = this.#now;
    const most = Math.abs(this.#vehicle.speed) + 5;
    let spin = 0;
    for (let index = 0; index < 2; index++) spin += 0.5 * this.#vehicle.wheels[index].spin;
    now.speed = clamp(spin * this.#build.radius, -most, most);
    now.throttle = clamp(throttle, -1, 1);
    now.brake = clamp(brake, 0, 1);
    now.steer = clamp(steer, -1, 1);
    now.dt = dt;
    if (now.speed * Math.sign(now.throttle) < -CRAWL_SPEED) {
      now.brake = Math.max(now.brake, Math.abs(now.throttle));
      now.throttle = 0;
    }
    this.#shift();
    this.#steer();
    this.#drive();
    this.#brake(handbrake);
  }

  destroy(): void {
    this.#vehicle.chassis.destroy();
  }

  #shift(): void {
    const { speed, throttle } = this.#now;
    const pace = Math.abs(speed) / this.#build.redLineSpeed;
    let gear = this.#state[GEAR];
    if (throttle !== 0) gear = throttle < 0 ? 0 : Math.max(gear, 1);
    while (gear > 0 && gear < GEAR_SPEEDS.length - 1 && pace > SHIFT_UP * GEAR_SPEEDS[gear]) gear++;
    while (gear > 1 && pace < SHIFT_DOWN * GEAR_SPEEDS[gear - 1]) gear--;
    this.#state[GEAR] = gear;
    this.#state[REVS] = Math.min(1, pace / GEAR_SPEEDS[gear]);
  }

  /** A circle of curvature k takes an acceleration of k v². Each front wheel is aimed along its own (Ackermann). */
  #steer(): void {
    const { speed, steer, dt } = this.#now;
    const { wheelbase, track } = this.#build;
    const before = this.#state[STEERING];
    const steering = clamp(steer, before - STEERING_RATE * dt, before + STEERING_RATE * dt);
    this.#state[STEERING] = steering;
    const tightest = Math.min(FULL_LOCK / wheelbase, 1 / track);
    const curvature = steering * Math.min(tightest, MAX_SIDEWAYS_ACCELERATION / (speed * speed));
    for (let index = 0; index < 2; index++) {
      const tangent = (curvature * wheelbase) / (1 + (index - 0.5) * curvature * track);
      // The arc tangent, to 0.3°.
      this.#vehicle.wheels[index].steer = tangent / (1 + 0.28 * tangent * tangent);
    }
  }

  #drive(): void {
    const { mass, power, redLineSpeed, radius, frontShare, rearShare } = this.#build;
    const { throttle } = this.#now;
    const redLine = GEAR_SPEEDS[this.#state[GEAR]] * redLineSpeed;
    // The torque peaks at two thirds of the red line, where it is a tenth more than at full power.
    const offPeak = this.#state[REVS] - 2 / 3;
    const force = (Math.abs(throttle) * (1.1 - 0.9 * offPeak * offPeak) * power) / redLine;
    for (let index = 0; index < 4; index++) {
      const wheel = this.#vehicle.wheels[index];
      const overspeed = (wheel.spin * radius * Math.sign(throttle)) / redLine - 1;
      // A wheel in the air still turns a little.
      const traction =
        DRIVE_SHARE * (index < 2 ? FRONT_GRIP : REAR_GRIP) * Math.max(wheel.load, 0.01 * mass * GRAVITY);
      const push = Math.min(force * (index < 2 ? frontShare : rearShare), traction);
      wheel.torque = Math.sign(throttle) * push * clamp(1 - overspeed / LIMITER_BAND, 0, 1) * radius;
    }
  }

  #brake(handbrake: boolean): void {
    const { mass, radius } = this.#build;
    const { speed, throttle, brake } = this.#now;
    const weight = 0.25 * mass * GRAVITY;
    const drag = weight * (ROLLING_RESISTANCE + (throttle === 0 ? ENGINE_DRAG : 0));
    for (let index = 0; index < 4; index++) {
      const wheel = this.#vehicle.wheels[index];
      const traction =
        (index < 2 ? FRONT_BRAKE_SHARE * FRONT_GRIP : REAR_BRAKE_SHARE * REAR_GRIP) * wheel.load;
      const pedal =
        brake *
        (Math.abs(speed) > CRAWL_SPEED ? Math.min(FULL_BRAKE * weight, traction) : FULL_BRAKE * weight);
      wheel.brake = (handbrake && index >= 2 ? 2 * FULL_BRAKE * weight : Math.max(pedal, drag)) * radius;
    }
  }
}

function refuseInput(input: api.CarInput): void {
  for (const name of ["throttle", "steer", "brake"] as const) {
    const value = input[name];
    if (value !== undefined && !Number.isFinite(value))
      refuse("update", `input.${name}`, "a finite number", value, typeof value === "number");
  }
}
