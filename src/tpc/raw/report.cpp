#include <format>
#include <ranges>

#include "core/text.hpp"
#include "driftline/tpc/raw/index.hpp"

namespace driftline::tpc::raw {

std::vector<std::string> Report::warnings() const {
  constexpr std::size_t shown = 10;
  std::vector<std::string> lines;
  const auto list = [&](const std::vector<PageFault>& faults, std::string_view noun) {
    if (faults.empty()) return;
    lines.push_back(std::format("skipped {}{}", counted(faults.size(), noun),
                                faults.size() > shown ? std::format("; the first {} follow", shown) : ""));
    for (const PageFault& fault : faults | std::views::take(shown)) lines.push_back(fault.text());
  };
  list(bad_pages, "bad page");
  list(lost_blocks, "cut block");
  if (missing_pages > 0) {
    lines.push_back(std::format("the endpoints' streams lack {}", counted(missing_pages, "page")));
  }
  if (!late_starts.empty()) {
    lines.push_back(std::format(
        "the sectors start at different orbits, so that the times of {0} are too early: sector {1} starts "
        "at orbit {2} and another at {3}; if they share a frame, set first_orbit (tfStartOrbit) = {3}",
        counted(late_starts.size(), "sector"), late_starts.front().sector, late_starts.front().orbit, earliest_orbit));
  }
  return lines;
}

}  // namespace driftline::tpc::raw
