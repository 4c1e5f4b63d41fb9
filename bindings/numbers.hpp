#pragma once

#include <cstdint>
#include <type_traits>

namespace scree::bindings {

template <class>
using Number = int32_t;

/// `call` is `function` with a 32-bit number for each argument and for its result, which is 0 for `void`.
/// JavaScript then calls it with no conversion. `Handles` turns pointers into numbers and back.
template <class Handles, auto function>
struct WithNumbers;

template <class Handles, class Result, class... Arguments, Result (*function)(Arguments...)>
struct WithNumbers<Handles, function> {
  static constexpr int kArity = sizeof...(Arguments);

  static int32_t call(Number<Arguments>... numbers) {
    if constexpr (std::is_void_v<Result>) {
      function(fromNumber<Arguments>(numbers)...);
      return 0;
    } else if constexpr (std::is_pointer_v<Result>) {
      return Handles::toNumber(function(fromNumber<Arguments>(numbers)...));
    } else {
      return static_cast<int32_t>(function(fromNumber<Arguments>(numbers)...));
    }
  }

 private:
  template <class T>
  static T fromNumber(int32_t number) {
    if constexpr (std::is_reference_v<T>) {
      return *static_cast<std::remove_reference_t<T>*>(Handles::toPointer(number));
    } else {
      return static_cast<T>(number);
    }
  }
};

}  // namespace scree::bindings
