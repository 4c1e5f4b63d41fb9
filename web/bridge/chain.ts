// A doubly linked list whose links are in its items, so that a change takes constant time and makes no garbage.

export interface Chained<Item> {
  previous: Item | undefined;
  next: Item | undefined;
}

/** Puts `item` before `first`, and returns the new first item. */
export function prepend<Item extends Chained<Item>>(first: Item | undefined, item: Item): Item {
  item.next = first;
  if (first) first.previous = item;
  return item;
}

/** Takes `item` out of the list that starts at `first`, and returns the new first item. */
export function detach<Item extends Chained<Item>>(first: Item | undefined, item: Item): Item | undefined {
  const { previous, next } = item;
  if (previous) previous.next = next;
  if (next) next.previous = previous;
  item.previous = undefined;
  item.next = undefined;
  return first === item ? next : first;
}

/** The items from the last to `first`, which is the order in which they were put in. */
export function listChain<Item extends Chained<Item>>(first: Item | undefined): Item[] {
  const items: Item[] = [];
  for (let item = first; item; item = item.next) items.push(item);
  return items.reverse();
}
