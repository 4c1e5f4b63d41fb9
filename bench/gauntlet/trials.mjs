// A trial has `about`, `unit`, `ideal`, and measure(start, random), in which start(scene) gives a Run.
import * as G from "../lib/geometry.mjs";
import { overlap, spawn, tumble } from "./energy.mjs";
import { bounce, cradle, dominoes, PELLET, ROD, tunnel } from "./impacts.mjs";
import { bridge, chain } from "./joints.mjs";
import { CRATE, downhill, slopeHold } from "./slopes.mjs";
import { cards, column, heavy, jenga, platesDrift, platesSpeed, pyramid } from "./stacks.mjs";
import { sphere, X } from "./stage.mjs";

export const trials = {
  "column-1m": column(1),
  "column-10cm": column(0.1),
  "pyramid-30": pyramid(30),
  "pyramid-50": pyramid(50),
  "heavy-100": heavy(100),
  "heavy-1000": heavy(1000),
  "plates-speed": platesSpeed,
  "plates-drift": platesDrift,
  "jenga-large": jenga(0.75),
  "jenga-real": jenga(0.075),
  cards,
  "cradle-touching": cradle(0),
  "cradle-apart": cradle(0.01),
  "bounce-elastic": bounce(1, 10),
  "bounce-damped": bounce(0.8, 5),
  "chain-hanging": chain("hanging", [0, -1, 0]),
  "chain-swinging": chain("let go level", X),
  bridge,
  "slope-hold": slopeHold,
  "slope-slide": downhill("box on a slope of 0.52, friction 0.5", CRATE, 0.5, 0.52, 0.02),
  "slope-roll": downhill("ball rolling down a slope of 0.3", sphere(0.5), 1, 0.3, (0.3 * 5) / 7),
  "dominoes-large": dominoes(1),
  "dominoes-real": dominoes(0.048),
  "tunnel-ball": tunnel("6 cm ball at 75 to 150 m/s", PELLET, { speed: 150, spin: 0 }),
  "tunnel-ball-ccd": tunnel("6 cm ball at 75 to 150 m/s", PELLET, { speed: 150, spin: 0, continuous: true }),
  "tunnel-rod": tunnel("1 m rod at 25 to 50 m/s, 40 rad/s", ROD, { speed: 50, spin: 40 }),
  "tunnel-rod-ccd": tunnel("1 m rod at 25 to 50 m/s, 40 rad/s", ROD, {
    speed: 50,
    spin: 40,
    continuous: true,
  }),
  "tumble-energy": tumble("most energy error", (now, first) => Math.abs(now.energy / first.energy - 1)),
  "tumble-momentum": tumble(
    "most angular momentum error",
    (now, first) => G.distance(now.momentum, first.momentum) / G.length(first.momentum),
  ),
  "overlap-2": overlap(2),
  "overlap-20": overlap(20),
  spawn,
};
