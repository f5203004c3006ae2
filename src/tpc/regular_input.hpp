#pragma once

#include <exception>
#include <functional>

#include "tpc/call.hpp"

namespace driftline::tpc {

/// Planning trusts digits to be valid and sorted by sector and time, and the kernels check that as they go, which
/// saves a pass over memory. This says that the trust was misplaced, or that a kernel met a faulty page.
class IrregularDigits : public std::exception {};

/// Calls `find`. If that meets irregular input, throws InputError for the first fault, or else calls it again with a
/// sorted copy.
void with_regular_input(const Call& call, const std::function<void(const Call&)>& find);

}  // namespace driftline::tpc
