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

/// In decimal. The text lasts until the next call.
[[gnu::noinline]] const char* numeral(uint32_t number) {
  static char digits[11];
  char* first = digits + sizeof digits - 1;
  do {
    *--first = static_cast<char>('0' + number % 10);
    number /= 10;
  } while (number != 0);
  return first;
}

}  // namespace

// These would repeat the bindings on each thread, and workers call none. With both defined here, the linker
// leaves out the conversions of the types that never cross.
// NOLINTBEGIN(*-reserved-identifier, readability-identifier-naming)
extern "C" void _embind_register_bindings(emscripten::internal::InitFunc* /*bindings*/) {}
extern "C" void _embind_initialize_bindings() {}
extern "C" const char* __getTypeName(const void* /*type*/) { return ""; }
// NOLINTEND(*-reserved-identifier, readability-identifier-naming)

// TypeScript knows each as a `Call`, so its name here is its place in the list.
EMSCRIPTEN_BINDINGS(calls) {
  uint32_t place = 0;
#define SCREE_REGISTER(name)             \
  emscripten::function(numeral(place++), \
                       &scree::bindings::WithNumbers<Addresses, &scree::bindings::name>::call);
  SCREE_CALLS(SCREE_REGISTER)
}
