// Warns of a key that a desc does not have, which is usually a slip or another engine's name for something.
import { NO_OPTIONS, place, warn } from "./checks.js";

/** The keys of one kind of desc. */
export interface KnownKeys {
  /** What the desc describes, as in "a collider". */
  readonly noun: string;
  readonly names: ReadonlySet<string>;
  /** What to use in place of keys that are often given by mistake, where that is not the most similar name. */
  readonly advice: ReadonlyMap<string, string>;
  readonly warned: Set<string>;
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
    names: new Set(names),
    advice: new Map(Object.entries(advice)),
    warned: new Set(),
    spotChecksLeft: SPOT_CHECKS,
  };
}

/** Warns once of each key that `desc` gives a value and should not have. */
export function checkKeys(keys: KnownKeys, desc: object): void {
  for (const key in desc) if (!keys.names.has(key) && !keys.warned.has(key)) warnOfKey(keys, desc, key);
}

/** As `checkKeys`, for a call that games make every frame: only the first calls are checked. */
export function spotCheckKeys(keys: KnownKeys, desc: object | undefined): void {
  if (keys.spotChecksLeft === 0 || desc === undefined || desc === NO_OPTIONS) return;
  keys.spotChecksLeft--;
  checkKeys(keys, desc);
}

function warnOfKey(keys: KnownKeys, desc: object, key: string): void {
  if (Reflect.get(desc, key) === undefined) return;
  keys.warned.add(key);
  const meant = keys.advice.get(key) ?? mostSimilar(key, keys.names);
  const advice = meant ? `Did you mean ${meant}?` : `Its keys are ${[...keys.names].join(", ")}.`;
  warn(`${place(key)} is ignored, as ${keys.noun} has no such key. ${advice}`);
}

/** Of a name in lower case, with a space at each end so that its first and last letters count as much as others. */
function letterPairs(name: string): string[] {
  const padded = ` ${name.toLowerCase()} `;
  return Array.from(padded.slice(1), (letter, index) => padded[index] + letter);
}

/** By Dice's coefficient: twice the pairs of letters that two names share, over all their pairs. */
function mostSimilar(key: string, names: Iterable<string>): string | undefined {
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
