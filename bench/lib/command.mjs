// What the commands share: their options, and how they refuse bad ones.
import { parseArgs } from "node:util";

/** A mistake in the command line. */
export class UsageError extends Error {}

export const text = (fallback) => ({ type: "string", default: fallback });
export const flag = { type: "boolean" };

export function known(option, name, names) {
  if (names.includes(name)) return name;
  throw new UsageError(`--${option} has the unknown name "${name}"`);
}

export function positive(option, value) {
  if (Number(value) > 0 && Number(value) < Infinity) return Number(value);
  throw new UsageError(`--${option} must be a positive number, not "${value}"`);
}

export function count(option, value) {
  if (Number.isInteger(Number(value)) && Number(value) > 0) return Number(value);
  throw new UsageError(`--${option} must be a positive integer, not "${value}"`);
}

/** Runs `main(values, positionals)`, which resolves to whether all went well. */
export async function command({ usage, options, allowPositionals = false }, main) {
  try {
    const { values, positionals } = parseArgs({ options: { ...options, help: flag }, allowPositionals });
    if (values.help) console.log(usage);
    else process.exitCode = (await main(values, positionals)) ? 0 : 1;
  } catch (error) {
    if (!(error instanceof UsageError) && !error.code?.startsWith("ERR_PARSE_ARGS")) throw error;
    console.error(`${error.message}\n\n${usage}`);
    process.exitCode = 2;
  }
}
