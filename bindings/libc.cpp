// Stands in for the parts of Emscripten's C library that it links but that can never run here, which
// saves 2 KB of download. scripts/cmake/wasm.cmake redirects each name with the linker's --wrap.

extern "C" {

/// Embind formats the name of a type that nobody registered.
int __wrap_siprintf(char* /*text*/, const char* /*format*/, ...) { return 0; }

/// No call is proxied between threads, so none needs a mailbox.
void __wrap__emscripten_thread_mailbox_init(void* /*thread*/) {}

/// Only the caller's thread takes the library's locks, so it never waits for one.
void __wrap___wait(volatile int* /*address*/, volatile int* /*waiters*/, int /*value*/, int /*isPrivate*/) {}
}
