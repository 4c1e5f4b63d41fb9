// The package's worker script, made to trap. It empties its own instance's function table as its thread
// starts, so the first task that it claims is an indirect call to nothing.
import "../../../dist/scree-worker.js";

const get = WebAssembly.Table.prototype.get;
WebAssembly.Table.prototype.get = function (index) {
  const routine = get.call(this, index);
  for (let entry = 0; entry < this.length; entry++) this.set(entry, null);
  return routine;
};
