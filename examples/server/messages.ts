// What crosses the network, as JSON.
import type { Input } from "./game.js";

/** The server's word on one tick: the inputs that it began with, and the hash after it. */
export interface Verdict {
  inputs: Input[];
  hash: string;
}

export type ServerMessage =
  /** The game as it stands before `tick`. `save` is in base64. */
  | { type: "welcome"; seat: number; tick: number; save: string; numbers: number[] }
  /** For the tick after the last. */
  | ({ type: "tick" } & Verdict)
  | { type: "pause"; paused: boolean }
  | { type: "pong"; sentAt: number };

export type ClientMessage =
  /** It holds from `tick` until the next. */
  { type: "input"; tick: number; input: Input } | { type: "pause" } | { type: "ping"; sentAt: number };
