// Replaces parts of Emscripten's JavaScript library; the linker reads this file.
//
// A pool thread only computes and waits, so it needs none of the glue. web/runtime runs each on a
// worker script of a few lines, which no bundler has to understand. That leaves nothing to do for
// the proxying, mailboxes and worker pool that make up most of Emscripten's pthread glue.

/** Replaces library functions, dropping whatever the originals pulled in. */
function replace(functions) {
  for (const name of Object.keys(functions)) {
    for (const trait of ["deps", "postset", "proxy", "i53abi"])
      delete LibraryManager.library[`${name}__${trait}`];
  }
  Object.assign(LibraryManager.library, functions);
}

// Only 32-bit numbers cross the boundary, and they need no conversion. So a bound function is the wasm
// function itself, which V8 calls in a fraction of the time that Embind's invokers take.
replace({
  _embind_register_function__deps: ["$wasmTable", "$AsciiToString"],
  _embind_register_function: (name, _count, _types, _signature, _invoker, target) => {
    Module[AsciiToString(name)] = wasmTable.get(target);
  },
});

if (PTHREADS) {
  replace({
    $PThread: { tlsInitFunctions: [], loadWasmModuleToAllWorkers: (ready) => ready() },
    $establishStackSpace: () => {},
    $invokeEntryPoint: () => {},
    $checkMailbox: () => {},
    $proxyToMainThread: () => {},
    _emscripten_thread_mailbox_await: () => {},
    _emscripten_notify_mailbox_postmessage: () => {},
    _emscripten_receive_on_main_thread_js: () => {},
    _emscripten_thread_cleanup: () => {},
    _emscripten_thread_set_strongref: () => {},
    emscripten_exit_with_live_runtime: () => {},
    exit: () => {},
    clock_time_get: (_clock, _precision, _time) => {},

    _emscripten_init_main_thread_js__deps: ["_emscripten_thread_init"],
    _emscripten_init_main_thread_js: (thread) => {
      // The caller's thread is the runtime's, and never blocks.
      __emscripten_thread_init(thread, 1, 1, 0, Number("{{{ DEFAULT_PTHREAD_STACK_SIZE }}}"), 0);
      __emscripten_tls_init();
    },

    __pthread_create_js: (thread, _attributes, routine, argument) => {
      const stack = HEAPU32[(thread + Number("{{{ C_STRUCTS.pthread.stack }}}")) >> 2];
      Module.runThread({ thread, stack, routine, argument });
      return 0;
    },
  });

  // The pool calls this where it would otherwise wait for a thread that has trapped.
  addToLibrary({ screeAbandonCall: () => Module.abandonCall() });
}
