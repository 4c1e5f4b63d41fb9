// Warns of a key that a desc does not have, which is usually a slip or another engine's name for something.
import { beginSettingUp, checkObject, place, warn } from "./checks.js";

/** The keys of one kind of desc. */
export interface KnownKeys {
  /** What the desc describes, as in "a collider". */
  readonly noun: string;
  readonly names: readonly string[];
  /** What to use in place of keys that are often given by mistake, where that is not the most similar name. */
  readonly advice: ReadonlyMap<string, string>;
  /** Its names, and the keys that have been warned of. */
  readonly accepted: Set<string>;
  spotChecksLeft: number;
}

/** A slip in a call that a game makes every frame shows within the first few of them. */
const SPOT_CHECKS = 200;
/** Names that share less of their pairs of letters are not taken for each other. */
const MIN_SIMILARITY = 0.5;

export function knownKeys(
  noun: string,
  names: readonly string[],
  advice: Record<string, string> = {},
): KnownKeys {
  return {
    noun,
    names,
    advice: new Map(Object.entries(advice)),
    accepted: new Set(names),
    spotChecksLeft: SPOT_CHECKS,
  };
}

/** Checks that the argument `name` is an object, and warns once of each key that it gives a value and should not have. */
export function checkDesc<T>(keys: KnownKeys, name: string, desc: T): T & object {
  beginSettingUp();
  return checkKeys(keys, name, desc);
}

function checkKeys<T>(keys: KnownKeys, name: string, desc: T): T & object {
  const given = checkObject(name, desc);
  for (const key in given) {
    if (keys.accepted.has(key) || given[key] === undefined) continue;
    keys.accepted.add(key);
    const meant = keys.advice.get(key) ?? mostSimilar(key, keys.names);
    const advice = meant ? `Did you mean ${meant}?` : `Its keys are ${keys.names.join(", ")}.`;
    warn(`${place(key)} is ignored, as ${keys.noun} has no such key. ${advice}`);
  }
  return given;
}

/** As `checkDesc`, for a call that games make every frame: only the first calls have their keys checked. */
export function spotCheckDesc<T>(keys: KnownKeys, name: string, desc: T): T & object {
  if (keys.spotChecksLeft === 0) return checkObject(name, desc);
  keys.spotChecksLeft--;
  return checkKeys(keys, name, desc);
}

const NO_OPTIONS = {};

/** For a call that games make every frame. */
export function checkOptions<T extends object>(keys: KnownKeys, options: T | undefined): Partial<T> {
  return options === undefined ? NO_OPTIONS : spotCheckDesc(keys, "options", options);
}

/** Of a name in lower case, with a space at each end so that its first and last letters count as much as others. */
function letterPairs(name: string): string[] {
  const padded = ` ${name.toLowerCase()} `;
  return Array.from(padded.slice(1), (letter, index) => padded[index] + letter);
}

/** By Dice's coefficient: twice the pairs of letters that two names share, over all their pairs. */
function mostSimilar(key: string, names: readonly string[]): string | undefined {
  const pairs = letterPairs(key);
  let best: string | undefined;
  let bestSimilarity = MIN_SIMILARITY;
  for (const name of names) {
    const others = letterPairs(name);
    const similarity =
      (2 * pairs.filter((pair) => others.includes(pair)).length) / (pairs.length + others.length);
    if (similarity < bestSimilarity) continue;
    best = name;
    bestSimilarity = similarity;
  }
  return best;
}
