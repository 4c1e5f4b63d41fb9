import { type Contents, MAX_NODES, type Model } from "./chunks.js";
import { damaged, tooLarge } from "./reader.js";
import { compose, type Transform, Y_UP } from "./transform.js";

/** Far beyond any editor's nesting, and far within the call stack. */
const MAX_DEPTH = 1024;

export interface Instance {
  model: Model;
  transform: Transform;
}

/** Where the visible models stand, in the scene graph's order. */
export function findInstances({ models, nodes, hiddenLayers, packed }: Contents): Instance[] {
  if (nodes.size === 0)
    return (packed ? models.slice(0, 1) : models).map((model) => ({ model, transform: Y_UP }));

  const instances: Instance[] = [];
  const path = new Set<number>();
  // Groups can share children, so a small file can describe a vast tree.
  let visits = 0;

  function visit(id: number, outer: Transform): void {
    const node = nodes.get(id);
    if (!node) throw damaged(`its scene graph needs node ${id}, which is missing`);
    if (path.has(id)) throw damaged(`its scene graph has a cycle through node ${id}`);
    if (++visits > MAX_NODES)
      throw tooLarge(`its scene graph unfolds to over ${MAX_NODES} nodes, which is the limit`);
    if (path.size >= MAX_DEPTH)
      throw tooLarge(`its scene graph is over ${MAX_DEPTH} nodes deep, which is the limit`);
    if (node.hidden || (node.layer !== undefined && hiddenLayers.has(node.layer))) return;

    const transform = node.transform ? compose(outer, node.transform) : outer;
    if (node.model !== undefined) {
      const model = models[node.model];
      if (!model) throw damaged(`node ${id} shows model ${node.model}, which is missing`);
      instances.push({ model, transform });
    }
    path.add(id);
    for (const child of node.children) visit(child, transform);
    path.delete(id);
  }

  visit(0, Y_UP);
  return instances;
}
