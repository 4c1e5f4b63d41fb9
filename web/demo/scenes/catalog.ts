import type { Demo, Stage } from "../stage.js";
import { lite } from "./lite.js";
import { pile } from "./pile.js";
import { pinball } from "./pinball.js";
import { sandbox } from "./sandbox.js";

/** The demos, in the picker's order. `name` is the one's address, and its file in this folder. */
export const catalog: { name: string; title: string; start(stage: Stage): Demo }[] = [
  { name: "pile", title: "Pile", start: pile },
  { name: "sandbox", title: "Sandbox", start: sandbox },
  { name: "pinball", title: "Pinball", start: pinball },
  { name: "lite", title: "Triggers", start: lite },
];
