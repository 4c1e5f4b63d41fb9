// node scripts/example.mjs examples/server/server.ts [port]
// Decides each tick's inputs, plays it, and tells everyone. A player who joins is sent a save, however late.
import type { AddressInfo } from "node:net";
import { createPhysics } from "scree-physics";
import { type WebSocket, WebSocketServer } from "ws";
import { ABSENT, Game, type Input, SEATS, TICK_SECONDS } from "./game.js";
import type { ClientMessage, ServerMessage } from "./messages.js";

/** A client may send this many changes of input ahead of their ticks. */
const MAX_WAITING = 120;

interface Player {
  socket: WebSocket;
  input: Input;
  waiting: { tick: number; input: Input }[];
}

const game = new Game(await createPhysics());
const seats: (Player | undefined)[] = Array(SEATS).fill(undefined);
let tick = 0;
let hash = "";
let paused = false;

const send = (socket: WebSocket, message: ServerMessage) => socket.send(JSON.stringify(message));

function broadcast(message: ServerMessage): void {
  for (const player of seats) if (player) send(player.socket, message);
}

/** What a client sends is not to be trusted. */
function receive(player: Player, text: string): void {
  let message: ClientMessage | null;
  try {
    message = JSON.parse(text);
  } catch {
    return;
  }
  if (message?.type === "input") {
    const isSound = Number.isInteger(message.tick) && Number.isInteger(message.input);
    if (isSound && player.waiting.length < MAX_WAITING)
      player.waiting.push({ tick: message.tick, input: message.input & 15 });
  } else if (message?.type === "ping" && typeof message.sentAt === "number") {
    send(player.socket, { type: "pong", sentAt: message.sentAt });
  } else if (message?.type === "pause") {
    paused = !paused;
    broadcast({ type: "pause", paused });
    if (paused) console.log(`Paused at tick ${tick} with hash ${hash}`);
  }
}

const server = new WebSocketServer({
  host: "127.0.0.1",
  port: Number(process.argv[2] ?? 8080),
  maxPayload: 1024,
});
server.on("listening", () => console.log(`Listening on port ${(server.address() as AddressInfo).port}`));
server.on("connection", (socket) => {
  socket.on("error", console.error);
  const seat = seats.indexOf(undefined);
  if (seat < 0) return socket.close(1013, "All seats are taken.");
  const player: Player = { socket, input: 0, waiting: [] };
  seats[seat] = player;
  const save = Buffer.from(game.scene.save()).toString("base64");
  send(socket, { type: "welcome", seat, tick, save, numbers: [...game.numbers] });
  send(socket, { type: "pause", paused });
  socket.on("message", (data) => receive(player, data.toString()));
  socket.on("close", () => {
    seats[seat] = undefined;
  });
});

/** An input that came too late for its tick counts from this one. Its sender then rolls back, as all others do. */
function inputOf(player: Player | undefined): Input {
  if (!player) return ABSENT;
  while (player.waiting.length > 0 && player.waiting[0].tick <= tick) {
    player.input = player.waiting[0].input;
    player.waiting.shift();
  }
  return player.input;
}

let nextTickAt = performance.now();
setInterval(() => {
  const now = performance.now();
  // After a stall, the game goes on from where it was.
  for (nextTickAt = Math.max(nextTickAt, now - 250); nextTickAt <= now; nextTickAt += 1000 * TICK_SECONDS) {
    if (paused || !seats.some(Boolean)) continue;
    const inputs = seats.map(inputOf);
    hash = game.play(inputs);
    tick++;
    broadcast({ type: "tick", inputs, hash });
  }
}, 4);
