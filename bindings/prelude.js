// Runs at the top of the glue's function; the linker reads this file.

// Emscripten's minimal runtime never reports a failed instantiation, so web/runtime makes that call for it.
// biome-ignore lint/correctness/noUnusedVariables: the glue that follows uses it
var WebAssembly = { instantiate: Module.instantiate };
// In a Web Worker the threaded glue assigns this without declaring it.
var _scriptName;
