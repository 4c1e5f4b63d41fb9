/** The element of the page that `selector` names. */
export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

/** A new element, with its class and its children. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Whether the main pointer is a finger. */
export const isTouch = matchMedia("(pointer: coarse)").matches;
