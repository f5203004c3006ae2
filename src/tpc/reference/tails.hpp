#pragma once

#include <vector>

#include "tpc/reference/image.hpp"
#include "tpc/rules/tails.hpp"

namespace driftline::tpc {

/// Takes the tails of highly ionising particles out of one fragment of a row.
std::vector<Tail> remove_tails(Image<int>& charges, const TimeRange& fragment, int pads, const Settings& settings);

}  // namespace driftline::tpc
