// npx vite examples/server, with `?port=` if the server is not on 8080. Open it in several windows.
import { createPhysics } from "scree-physics";
import { draw } from "./draw.js";
import { DOWN, Game, LEFT, RIGHT, TICK_SECONDS, UP } from "./game.js";
import type { ClientMessage, ServerMessage, Verdict } from "./messages.js";
import { Prediction } from "./prediction.js";

const TICK_MS = 1000 * TICK_SECONDS;
/** How many ticks early an input aims to reach the server. */
const MARGIN = 2;
const KEYS: Record<string, number> = { ArrowLeft: LEFT, ArrowRight: RIGHT, ArrowUp: UP, ArrowDown: DOWN };

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const output = document.querySelector("output") as HTMLOutputElement;
const slider = document.querySelector("input") as HTMLInputElement;
const button = document.querySelector("button") as HTMLButtonElement;

const physics = await createPhysics();
const socket = new WebSocket(`ws://127.0.0.1:${new URLSearchParams(location.search).get("port") ?? 8080}`);

let session: { game: Game; prediction: Prediction; seat: number } | undefined;
let paused = false;
let held = 0;
let sentInput = 0;
let roundTripMs = 0;
let lastVerdictAt = 0;
const verdicts: Verdict[] = [];

/** One direction of a slow network: each message waits for the slider's delay, and none overtakes another. */
class DelayLine {
  private readonly waiting: { dueAt: number; deliver: () => void }[] = [];

  add(deliver: () => void): void {
    this.waiting.push({ dueAt: performance.now() + slider.valueAsNumber, deliver });
  }

  flush(): void {
    while (this.waiting[0]?.dueAt <= performance.now()) this.waiting.shift()?.deliver();
  }
}
const [incoming, outgoing] = [new DelayLine(), new DelayLine()];

function send(message: ClientMessage): void {
  outgoing.add(() => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)));
}

function receive(message: ServerMessage): void {
  if (message.type === "welcome") {
    const save = Uint8Array.from(atob(message.save), (letter) => letter.charCodeAt(0));
    const game = new Game(physics, { save, numbers: message.numbers });
    session = { game, seat: message.seat, prediction: new Prediction(game, message.seat, message.tick) };
  } else if (message.type === "tick") verdicts.push(message);
  else if (message.type === "pause") paused = message.paused;
  else roundTripMs = performance.now() - message.sentAt;
  if (message.type !== "pong") lastVerdictAt = performance.now();
}

/** Keeps a round trip ahead of the server's last word, so that an input arrives in time for its tick. */
function keepUp(prediction: Prediction): void {
  prediction.confirm(verdicts.splice(0));
  if (paused) {
    prediction.rewind();
    return;
  }
  const goal = prediction.confirmed + (performance.now() - lastVerdictAt + roundTripMs) / TICK_MS + MARGIN;
  while (prediction.tick < goal && prediction.predict(held)) {
    if (held !== sentInput) send({ type: "input", tick: prediction.tick - 1, input: held });
    sentInput = held;
  }
}

socket.addEventListener("message", ({ data }) => incoming.add(() => receive(JSON.parse(data))));
socket.addEventListener("close", ({ reason }) => {
  session = undefined;
  output.value = reason || "No server. Run: node scripts/example.mjs examples/server/server.ts";
});
button.addEventListener("click", () => send({ type: "pause" }));
for (const type of ["keydown", "keyup"] as const) {
  addEventListener(type, (event) => {
    const bit = KEYS[event.key];
    if (!bit) return;
    event.preventDefault();
    held = type === "keydown" ? held | bit : held & ~bit;
  });
}
addEventListener("blur", () => {
  held = 0;
});

setInterval(() => send({ type: "ping", sentAt: performance.now() }), 500);
// On a timer, since a window that is hidden gets no animation frames.
setInterval(() => {
  incoming.flush();
  if (session) keepUp(session.prediction);
  outgoing.flush();
}, TICK_MS / 2);

requestAnimationFrame(function show() {
  requestAnimationFrame(show);
  (slider.nextElementSibling as HTMLElement).textContent = `${slider.value} ms each way`;
  if (!session) return;
  const { game, seat, prediction } = session;
  const { tick, confirmed, rollbacks, mismatches } = prediction;
  draw(canvas, game, seat);
  button.textContent = paused ? "Play" : "Pause";
  const state = paused
    ? `Paused at tick ${tick} with hash ${game.scene.stateHash()}`
    : `Tick ${tick}, ${tick - confirmed} ahead`;
  output.value = `${state}. Score ${game.score}, ${rollbacks} rollbacks, ${mismatches} out of step`;
});
