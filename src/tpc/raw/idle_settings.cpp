#include "tpc/idle_settings.hpp"

#include "driftline/tpc/page_view.hpp"

namespace driftline::tpc {

std::vector<std::string> idle_page_settings(const raw::Settings& settings, bool has_map, const raw::PageIndex* pages) {
  if (pages != nullptr) {
    if (!has_map || !pages->format || raw::is_link_based(*pages->format)) return {};
    return {"the channel map is idle for row-based pages, which name their pads"};
  }
  std::vector<std::string> names;
  if (settings.first_orbit >= 0) names.emplace_back("first_orbit");
  if (settings.triggered) names.emplace_back("triggered");
  if (settings.skip_bad_pages) names.emplace_back("skip_bad_pages");
  if (settings.orbits_per_frame > 0) names.emplace_back("orbits_per_frame");
  std::vector<std::string> warnings;
  if (!names.empty()) warnings.push_back(idle_warning(names, "the input is digits, not raw pages"));
  if (has_map) warnings.emplace_back("the channel map is idle: the input is digits, not raw pages");
  return warnings;
}

}  // namespace driftline::tpc
