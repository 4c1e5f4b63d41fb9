// Trials of friction.
import * as G from "../lib/geometry.mjs";
import { body, GRAVITY, times, turn } from "../scenes/common.mjs";
import { box } from "./stage.mjs";

/** A body at rest on a slope that falls along none of its own axes, nor the world's. */
function onSlope(start, shape, height, gradient) {
  const rotation = turn([Math.cos(0.5), 0, Math.sin(0.5)], Math.atan(gradient));
  const place = (what, y) => body(what, G.rotate(rotation, [0, y, 0]), { rotation });
  return start({ statics: [place(box([100, 2, 100]), -1)], bodies: [place(shape, height / 2)] });
}

export const CRATE = box([1, 0.5, 1]);

export const slopeHold = {
  about: "box on a slope of 0.48, friction 0.5: creep in 20 s",
  unit: "mm",
  ideal: 0,
  measure(start) {
    const run = onSlope(start, CRATE, 0.5, 0.48);
    run.play(20);
    return 1000 * run.drift();
  },
};

/** `share` is the exact acceleration, over gravity's part normal to the slope. */
export const downhill = (about, shape, height, gradient, share) => ({
  about: `${about}: acceleration error`,
  unit: "%",
  ideal: 0,
  measure(start) {
    const run = onSlope(start, shape, height, gradient);
    const [a, b, c] = times(3, () => run.play(1)[0].position);
    const exact = -GRAVITY * Math.cos(Math.atan(gradient)) * share;
    return 100 * ((G.distance(c, b) - G.distance(b, a)) / exact - 1);
  },
});
