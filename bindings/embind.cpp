// Registers calls.hpp with Embind. The files that define those functions also compile natively.
#include <emscripten/bind.h>

#include "calls.hpp"
#include "numbers.hpp"

namespace {

/// In wasm a handle is the address itself.
struct Addresses {
  static int32_t toNumber(void* pointer) { return reinterpret_cast<intptr_t>(pointer); }
  static void* toPointer(int32_t number) { return reinterpret_cast<void*>(number); }
};

static_assert(offsetof(scree::ArrayStorage, items) == 0 && offsetof(scree::ArrayStorage, count) == 4,
              "TypeScript reads an Array as the address of its items, then their count");

}  // namespace

/// Embind would link all of printf to name a type that nobody registered, and only numbers cross here.
extern "C" int __wrap_siprintf(char* /*text*/, const char* /*format*/, ...) { return 0; }

EMSCRIPTEN_BINDINGS(calls) {
#define SCREE_REGISTER(name) \
  emscripten::function(#name, &scree::bindings::WithNumbers<Addresses, &scree::bindings::name>::call);
  SCREE_CALLS(SCREE_REGISTER)
}
