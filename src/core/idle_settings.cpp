#include "core/idle_settings.hpp"

#include <format>

#include "core/text.hpp"

namespace driftline {

std::string idle_warning(std::span<const std::string> names, std::string_view reason) {
  const bool one = names.size() == 1;
  return std::format("{} {} {} idle: {}", one ? "setting" : "settings", joined(names), one ? "is" : "are", reason);
}

std::vector<Setting> changed_among(std::span<const Setting> chosen, std::span<const Setting> defaults) {
  std::vector<Setting> changed;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (chosen[i].text() != defaults[i].text()) changed.push_back(chosen[i]);
  }
  return changed;
}

std::vector<std::string> idle_warnings(std::vector<Setting> changed, std::span<const Idleness> reasons) {
  std::vector<std::string> warnings;
  for (const Idleness& idleness : reasons) {
    std::vector<std::string> names;
    for (const std::string_view name : idleness.names) {
      const auto has_name = [&](const Setting& setting) { return setting.description().name == name; };
      if (idleness.applies && std::erase_if(changed, has_name) > 0) names.emplace_back(name);
    }
    if (!names.empty()) warnings.push_back(idle_warning(names, idleness.reason));
  }
  return warnings;
}

}  // namespace driftline
