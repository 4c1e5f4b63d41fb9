// npx vite examples/server, with `?port=` if the server is not on 8080.
// Plays the steps that the server announces, and checks each one's hash against its own.
import { createPhysics } from "scree-physics";
import { ARENA, BALL_RADIUS, Game, type Tick } from "./game.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const output = document.querySelector("output") as HTMLOutputElement;
const context = canvas.getContext("2d") as CanvasRenderingContext2D;
const pixelsPerMeter = canvas.width / (2 * ARENA);

const game = new Game(await createPhysics());
let [ticks, mismatches] = [0, 0];

const socket = new WebSocket(`ws://127.0.0.1:${new URLSearchParams(location.search).get("port") ?? 8080}`);
socket.addEventListener("message", ({ data }) => {
  for (const { drops, hash } of JSON.parse(data) as Tick[]) {
    if (game.play(drops) !== hash) mismatches++;
    ticks++;
  }
  output.value = `${game.balls.length} balls, ${ticks} steps, ${mismatches} out of step`;
});
socket.addEventListener("close", () => {
  output.value = "No server. Run: node scripts/example.mjs examples/server/server.ts";
});

canvas.addEventListener("click", ({ offsetX, offsetY }) => {
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify({ x: offsetX / pixelsPerMeter - ARENA, z: offsetY / pixelsPerMeter - ARENA }));
});

const position = { x: 0, y: 0, z: 0 };
requestAnimationFrame(function drawFromAbove() {
  context.fillStyle = "#1b2130";
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const ball of game.balls) {
    const { x, y, z } = ball.getPosition(position);
    const radius = BALL_RADIUS * pixelsPerMeter;
    context.fillStyle = `hsl(${180 - 30 * y} 70% 60%)`;
    context.beginPath();
    context.arc((x + ARENA) * pixelsPerMeter, (z + ARENA) * pixelsPerMeter, radius, 0, 2 * Math.PI);
    context.fill();
  }
  requestAnimationFrame(drawFromAbove);
});
