import { type Game, RINK } from "./game.js";

const TEAM_COLOURS = ["#ff8a5c", "#5cc8ff"];

/** Draws the rink from above, with a ring around the player in `seat`. */
export function draw(canvas: HTMLCanvasElement, game: Game, seat: number): void {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const pixelsPerMetre = canvas.width / (2 * RINK.x);
  context.setTransform(pixelsPerMetre, 0, 0, pixelsPerMetre, canvas.width / 2, canvas.height / 2);
  context.fillStyle = "#1b2130";
  context.fillRect(-RINK.x, -RINK.z, 2 * RINK.x, 2 * RINK.z);
  for (const [team, colour] of TEAM_COLOURS.entries()) {
    context.fillStyle = colour;
    context.fillRect((team ? RINK.x : -RINK.x) - 0.2, -RINK.goal, 0.4, 2 * RINK.goal);
  }

  context.strokeStyle = "#ffffff";
  context.lineWidth = 0.12;
  for (const collider of game.scene.colliders) {
    if (collider.type !== "dynamic") continue;
    const { userData } = collider;
    const { x, z } = collider.getPosition();
    context.fillStyle = typeof userData === "number" ? TEAM_COLOURS[userData % 2] : "#e8ecf4";
    context.beginPath();
    context.arc(x, z, collider.shapes[0].radius, 0, 2 * Math.PI);
    context.fill();
    if (userData === seat) context.stroke();
  }
}
