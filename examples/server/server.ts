// node scripts/example.mjs examples/server/server.ts [port]
// Steps the game, and tells every client each step's inputs. A client that joins late replays them all.
import type { AddressInfo } from "node:net";
import { createPhysics } from "scree-physics";
import { WebSocketServer } from "ws";
import { ARENA, type Drop, Game, TICK_SECONDS, type Tick } from "./game.js";

const game = new Game(await createPhysics());
const history: Tick[] = [];
const waiting: Drop[] = [];

/** A client's message as a drop inside the arena, if it is one. */
function readDrop(message: string): Drop | undefined {
  try {
    const { x, z } = JSON.parse(message);
    const isInside = (value: unknown) => typeof value === "number" && Math.abs(value) <= ARENA;
    // JSON sends -0 as 0, so the server must not keep the sign either.
    return isInside(x) && isInside(z) ? { x: x + 0, z: z + 0 } : undefined;
  } catch {
    return undefined;
  }
}

const server = new WebSocketServer({ host: "127.0.0.1", port: Number(process.argv[2] ?? 8080) });
server.on("listening", () => console.log(`Listening on port ${(server.address() as AddressInfo).port}`));
server.on("connection", (client) => {
  client.send(JSON.stringify(history));
  client.on("error", console.error);
  client.on("message", (message) => {
    const drop = readDrop(message.toString());
    if (drop) waiting.push(drop);
  });
});

setInterval(() => {
  if (server.clients.size === 0) return;
  const drops = waiting.splice(0);
  const tick = { drops, hash: game.play(drops) };
  history.push(tick);
  for (const client of server.clients) client.send(JSON.stringify([tick]));
}, 1000 * TICK_SECONDS);
