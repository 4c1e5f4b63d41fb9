#pragma once

namespace scree {

template <class Signature>
class Callback;

/// Borrows a lambda for the length of a call, so that the callee is compiled once and not per lambda.
/// Pass it by reference: a copy loads both fields at once, and stalls on the two stores that just made them.
template <class Result, class... Arguments>
class Callback<Result(Arguments...)> {
 public:
  Callback() = default;
  template <class Function>
  Callback(const Function& function)  // NOLINT(google-explicit-constructor)
      : target(&function), invoke([](const void* self, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(self))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return invoke(target, arguments...); }

 private:
  const void* target = nullptr;
  Result (*invoke)(const void*, Arguments...) = nullptr;
};

}  // namespace scree
