// The interfaces of web/types, from which the reference is made.
import { readdirSync, readFileSync } from "node:fs";

const folder = new URL("../../../web/types/", import.meta.url);
const source = readdirSync(folder)
  .map((file) => readFileSync(new URL(file, folder), "utf8"))
  .join("\n");
const index = readFileSync(new URL("../index.ts", folder), "utf8");

/** By name: its own members, the interfaces that it extends, and whether the package exports it. */
export const INTERFACES = Object.fromEntries(
  [...source.matchAll(/^export interface (\w+)(?:<[^>]*>)?(?: extends ([^{]*))? \{\n(.*?)^\}/gms)].map(
    ([, name, bases, body]) => [
      name,
      {
        members: [
          ...new Set([...body.matchAll(/^ {2}(?:readonly )?(\w+)[(:?<]/gm)].map((match) => match[1])),
        ].sort(),
        hasMethods: /^ {2}\w+[(<]/m.test(body),
        bases: bases?.split(", ") ?? [],
        isExported: new RegExp(`\\b${name}\\b`).test(index),
      },
    ],
  ),
);

/** All the members of an object that has this interface. One that is not exported is a part of one that is. */
export function documentedMembers(name) {
  const inherited = (own) => [...INTERFACES[own].members, ...INTERFACES[own].bases.flatMap(inherited)];
  if (INTERFACES[name].isExported) return inherited(name);
  return inherited(Object.keys(INTERFACES).find((whole) => INTERFACES[whole].bases.includes(name)));
}
