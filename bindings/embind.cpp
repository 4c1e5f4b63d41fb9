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

/// Embind lists its bindings to run them again on each worker, but workers call none. With that list goes the
/// table of built-in types, which library.js has no use for.
void emscripten::internal::_embind_register_bindings(InitFunc* /*bindings*/) {}

// They have no names: TypeScript knows each by its place in the list, as a `Call`.
EMSCRIPTEN_BINDINGS(calls) {
#define SCREE_REGISTER(name) \
  emscripten::function(nullptr, &scree::bindings::WithNumbers<Addresses, &scree::bindings::name>::call);
  SCREE_CALLS(SCREE_REGISTER)
}
