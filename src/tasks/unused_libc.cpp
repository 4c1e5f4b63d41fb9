// `pthread_create` prepares each thread for services that a pool thread never uses, and would link them all.
// The linker calls these in their place: see `--wrap` in scripts/cmake/wasm.cmake. bindings/library.js does
// the same for the JavaScript side.
#if defined(__EMSCRIPTEN__) && SCREE_THREADS

#include <pthread.h>

#include <cstdio>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker gives the names
extern "C" {

/// No call is ever proxied to a thread, so it needs no mailbox.
void __wrap__emscripten_thread_mailbox_init(pthread_t /*thread*/) {}

/// For the lock on the list of threads, which only the caller's thread ever takes.
void __wrap___wait(volatile int* /*address*/, volatile int* /*waiters*/, int /*value*/, int /*isPrivate*/) {}

/// It gives `stdout` a lock, but nothing prints.
size_t __wrap___stdio_write(FILE* /*stream*/, const unsigned char* /*bytes*/, size_t /*count*/) { return 0; }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif
