#pragma once

#include <string>
#include <vector>

#include "driftline/lst/conditions.hpp"
#include "driftline/lst/summary.hpp"
#include "lst/models.hpp"
#include "lst/rules/detector_view.hpp"

namespace driftline::lst {

/// Of settings that cannot act, and of a geometry or conditions that seem not to belong. `given` are the user's.
std::vector<std::string> warnings_of_setup(Settings given, const DetectorView& detector, const Conditions& conditions,
                                           const Models& models);

/// "3 seeds of other iterations, 1 seed below min_pt".
std::string left_out_text(const SeedCounts& seeds);

}  // namespace driftline::lst
