#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/setting.hpp"

namespace driftline {

/// Why some settings cannot act.
struct Idleness {
  bool applies;
  std::string_view reason;
  std::vector<std::string_view> names;
};

/// "setting A is idle: `reason`", or the same of several.
std::string idle_warning(std::span<const std::string> names, std::string_view reason);

/// Those of `chosen` whose values are not those of `defaults`.
std::vector<Setting> changed_among(std::span<const Setting> chosen, std::span<const Setting> defaults);

/// A warning for each reason that applies to any of `changed`. A setting is idle for the first such reason.
std::vector<std::string> idle_warnings(std::vector<Setting> changed, std::span<const Idleness> reasons);

}  // namespace driftline
