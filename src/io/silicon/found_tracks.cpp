#include "io/silicon/found_tracks.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <unordered_map>

#include "io/silicon/parts.hpp"
#include "io/table/load.hpp"

namespace driftline::io {
namespace {

constexpr std::array<const char*, 5> error_names{"d0_error", "z0_error", "phi_error", "theta_error", "qop_error"};

void take_fits(Columns& columns, std::vector<truth::ScoredTrack>& tracks) {
  const auto has = [&](const char* name) { return columns.has(name); };
  if (!std::ranges::all_of(truth::perigee_names, has) || !std::ranges::all_of(error_names, has)) return;
  std::vector<truth::FittedPerigee> fits(tracks.size());
  for (std::size_t i = 0; i < error_names.size(); ++i) {
    const auto values = columns.get<float>(truth::perigee_names[i]);
    const auto errors = columns.get<float>(error_names[i]);
    for (std::size_t row = 0; row < fits.size(); ++row) {
      fits[row].value[i] = values[row];
      fits[row].error[i] = errors[row];
    }
  }
  for (std::size_t row = 0; row < fits.size(); ++row) tracks[row].fit = fits[row];
}

}  // namespace

NamedEventTable open_found_tracks(const TableSource& source) {
  const auto columns = [] {
    using enum WantedColumn::Type;
    std::vector<WantedColumn> wanted{{"track_id"}, {"hit_id", if_present}, {"hit_ids", if_present, text}};
    for (const char* name : truth::perigee_names) wanted.push_back({name, if_present, float32});
    for (const char* name : error_names) wanted.push_back({name, if_present, float32});
    return wanted;
  };
  return {source, "the tracks", columns, {max_flat_rows, "rows"}};
}

std::vector<truth::ScoredTrack> found_tracks_in(Columns& columns, const SiliconEvent& event) {
  const HitIndex index(event.hit_id);
  const auto place_of = [&](std::size_t row, std::int64_t id) {
    if (const auto hit = index.find(id)) return *hit;
    throw InputError(
        std::format("row {}: there is no hit {} in {}; are these tracks of another event?", row, id, event.name));
  };
  const std::vector<std::int64_t> ids = columns.get_ids("track_id");
  std::unordered_map<std::int64_t, std::size_t> places;
  std::vector<truth::ScoredTrack> tracks;
  if (columns.has("hit_ids")) {
    const tpc::LabelLists& hits = columns.get_lists("hit_ids");
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if (!places.emplace(ids[row], row).second)
        throw InputError(
            std::format("row {}: an earlier track has the track_id {} too; does the table hold the "
                        "tracks of several files?",
                        row, ids[row]));
      tracks.emplace_back();
      for (const std::int64_t id : hits[row]) tracks.back().hits.push_back(place_of(row, id));
    }
    take_fits(columns, tracks);
  } else {
    const std::vector<std::int64_t> hits = columns.get_ids("hit_id");
    for (std::size_t row = 0; row < ids.size(); ++row) {
      const std::uint32_t hit = place_of(row, hits[row]);
      if (ids[row] <= 0) continue;
      const auto [place, is_new] = places.emplace(ids[row], tracks.size());
      if (is_new) tracks.emplace_back();
      tracks[place->second].hits.push_back(hit);
    }
  }
  for (truth::ScoredTrack& track : tracks) {
    std::ranges::sort(track.hits);
    track.hits.erase(std::ranges::unique(track.hits).begin(), track.hits.end());
  }
  return tracks;
}

}  // namespace driftline::io
