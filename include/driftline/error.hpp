#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace driftline {

/// Bad data, settings or usage: something the caller can mend. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Calls `action`, and puts `place`, such as a file's name, in front of any InputError that it throws.
template <class Action>
decltype(auto) naming(const std::string& place, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what());
  }
}

}  // namespace driftline
