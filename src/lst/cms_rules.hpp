#pragma once

#include <array>
#include <vector>

#include "lst/rules/cms.hpp"

namespace driftline::lst {

/// The indices of the pT5s, pT3s, T5s and pLS that become candidates, in rising order.
using Selection = std::array<std::vector<std::int32_t>, 4>;

/// `seed_distances` are the seed embedding's working points.
Selection apply_cms_rules(const CmsObjects& objects, const Settings& settings, const WorkingPoints& seed_distances,
                          bool exhaustive);

}  // namespace driftline::lst
