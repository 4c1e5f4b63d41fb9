// A demo in a file: a line that names the format, a line of JSON, the visitor's level, and then `Scene.save`'s bytes.
import type { GameState, LevelFile } from "./stage.js";

const FIRST_LINE = "Scree demo 1\n";
const NEW_LINE = 10;

export interface Save {
  /** The demo's name. */
  name: string;
  state: GameState;
  level: LevelFile | undefined;
  /** Empty for a demo that Galacean steps. */
  scene: Uint8Array;
}

export function writeSave({ name, state, level, scene }: Save): Blob {
  const header = { name, state, level: level && { name: level.name, length: level.bytes.byteLength } };
  return new Blob([FIRST_LINE, JSON.stringify(header), "\n", level?.bytes ?? "", scene.slice()]);
}

export function readSave(buffer: ArrayBuffer): Save {
  const bytes = new Uint8Array(buffer);
  const text = (from: number, to: number) => new TextDecoder().decode(bytes.subarray(from, to));
  if (text(0, FIRST_LINE.length) !== FIRST_LINE) throw new Error("it was not saved by this demo");
  const start = bytes.indexOf(NEW_LINE, FIRST_LINE.length) + 1;
  if (start === 0) throw new Error("it is cut short");
  const { name, state, level } = JSON.parse(text(FIRST_LINE.length, start));
  if (!Object.values(state).every(Number.isFinite)) throw new Error("it is damaged");
  const end = start + (level?.length ?? 0);
  return {
    name,
    state,
    level: level && { name: level.name, bytes: buffer.slice(start, end) },
    scene: bytes.subarray(end),
  };
}
