import type { Physics } from "scree-physics";
import type { LevelFile, Start } from "../stage.js";
import { billiards } from "./billiards.js";
import { jenga } from "./jenga.js";
import { pile } from "./pile.js";
import { pinball } from "./pinball.js";
import { ragdolls } from "./ragdolls.js";
import { loadSandbox } from "./sandbox.js";
import { town } from "./town.js";
import { triggers } from "./triggers.js";

export interface Entry {
  /** Its address, and its file in this folder. */
  name: string;
  title: string;
  /** Fetches and reads what it needs. `level` is the visitor's own. */
  load(level: LevelFile | undefined, physics: Physics): Start | Promise<Start>;
}

/** The demos, in the picker's order. */
export const catalog: Entry[] = [
  { name: "pile", title: "Pile", load: () => pile },
  // It alone needs three.js, for reading glTF.
  {
    name: "level",
    title: "Level",
    load: async (...given) => (await import("./level.js")).loadLevel(...given),
  },
  { name: "ragdolls", title: "Ragdolls", load: () => ragdolls },
  { name: "town", title: "Town", load: () => town },
  { name: "sandbox", title: "Sandbox", load: loadSandbox },
  { name: "jenga", title: "Jenga", load: () => jenga },
  { name: "billiards", title: "Billiards", load: () => billiards },
  { name: "pinball", title: "Pinball", load: () => pinball },
  { name: "triggers", title: "Triggers", load: () => triggers },
];

/** "lite" is an older address of the triggers. */
export function findEntry(address: string): Entry | undefined {
  return catalog.find(({ name }) => name === (address === "lite" ? "triggers" : address.toLowerCase()));
}
