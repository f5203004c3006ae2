#include <algorithm>
#include <format>
#include <map>

#include "io/tpc/raw/framing.hpp"

namespace driftline::io {
namespace {

std::int32_t orbits_after(std::uint32_t origin, std::uint32_t orbit) {
  return static_cast<std::int32_t>(orbit - origin);
}

/// Else two runs that were saved in one folder would be mixed.
void require_one_stream(std::span<const FoundPage> pages) {
  std::map<std::pair<int, std::uint32_t>, const RawFile*> owners;
  for (const FoundPage& page : pages) {
    const RawFile* owner = owners.try_emplace({page.endpoint, page.orbit}, page.file).first->second;
    if (owner == page.file) continue;
    throw InputError(
        std::format("{} and {} both hold orbit {} of CRU {}, but the .raw files of a folder are one stream; put each "
                    "stream into a folder of its own",
                    owner->name, page.file->name, page.orbit, page.endpoint / 2));
  }
}

/// In orbits after `origin`, the earliest.
std::set<std::int32_t> starts_of_frames(const PageScan& scan, std::span<const FoundPage> pages, std::uint32_t origin,
                                        const tpc::raw::Settings& settings, std::vector<std::string>& warnings) {
  std::set<std::int32_t> starts;
  for (const std::uint32_t orbit : scan.frame_starts) starts.insert(orbits_after(origin, orbit));
  if (const std::int64_t length = settings.orbits_per_frame; length > 0) {
    std::int64_t grid = starts.empty() ? 0 : *starts.begin();
    if (settings.first_orbit >= 0) grid = orbits_after(origin, static_cast<std::uint32_t>(settings.first_orbit));
    starts.clear();
    for (const FoundPage& page : pages) {
      const std::int64_t orbit = orbits_after(origin, page.orbit);
      starts.insert(static_cast<std::int32_t>(orbit - ((orbit - grid) % length + length) % length));
    }
    return starts;
  }
  constexpr int longest_frame = 256;  // Margin: O2's default is 128 orbits.
  const auto is_far = [&](const FoundPage& page) { return orbits_after(origin, page.orbit) >= longest_frame; };
  if (starts.empty() && std::ranges::any_of(pages, is_far)) {
    warnings.push_back(
        std::format("no page marks the start of a frame, so over {} orbits are taken as one; "
                    "orbits_per_frame (nHBFPerTF) divides them",
                    longest_frame));
  }
  if (!starts.empty() && *starts.begin() > 0)
    warnings.push_back(std::format("the first frame lacks its start, so its times count from orbit {}", origin));
  if (starts.empty() || *starts.begin() > 0) starts.insert(0);
  return starts;
}

}  // namespace

std::uint32_t earliest_orbit(std::span<const FoundPage> pages) {
  const auto distance = [&](const FoundPage& page) { return orbits_after(pages.front().orbit, page.orbit); };
  return pages.empty() ? 0 : std::ranges::min(pages, {}, distance).orbit;
}

RawFrames frames_of_raw_set(std::span<const RawFile> files, const tpc::raw::Settings& settings) {
  PageScan scan(settings.skip_bad_pages);
  std::vector<FoundPage> pages;
  for (const RawFile& file : files) scan.add(file, 0, file.size, pages);
  RawFrames found{.warnings = scan.warnings()};
  for (const RawFile& file : files) {
    if (file.size == 0 && files.size() > 1) found.warnings.push_back(file.name + " is empty, as after a failed copy");
  }
  if (pages.empty()) return found;
  if (files.size() > 1) require_one_stream(pages);

  const std::uint32_t origin = earliest_orbit(pages);
  const std::set<std::int32_t> sorted = starts_of_frames(scan, pages, origin, settings, found.warnings);
  const std::vector<std::int32_t> starts(sorted.begin(), sorted.end());
  for (const std::int32_t start : starts) found.frames.push_back({origin + start});
  for (const FoundPage& page : pages) {
    // Only a damaged orbit, half the counter's range away, can lie before them all.
    const auto later = std::ranges::upper_bound(starts.begin() + 1, starts.end(), orbits_after(origin, page.orbit));
    found.frames[later - starts.begin() - 1].pages.push_back(page);
  }
  return found;
}

}  // namespace driftline::io
