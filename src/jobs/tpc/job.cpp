#include "driftline/jobs/tpc/job.hpp"

#include "driftline/error.hpp"
#include "driftline/io/tpc/channel_map.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "driftline/io/tpc/output.hpp"
#include "driftline/jobs/provenance.hpp"
#include "driftline/tpc/raw/decoder.hpp"
#include "jobs/tpc/networks.hpp"

namespace driftline::jobs {

const tpc::Summary& FoundClusters::summary() const {
  return std::visit([](const auto& found) -> const tpc::Summary& { return found.summary; }, result);
}

io::Table FoundClusters::table() const {
  const io::Table clusters =
      std::visit([&](const auto& found) { return io::cluster_table(found, has_labels); }, result);
  return io::with_provenance(io::with_entry_column(clusters, entry), settings);
}

std::map<std::string, io::Table> FoundClusters::stages() const {
  auto tables =
      std::visit([](const auto& found) { return io::stage_tables(found.digit_states, found.noisy_pads); }, result);
  for (auto& [name, table] : tables) table = io::with_entry_column(table, entry);
  return tables;
}

std::vector<Setting> describe(TpcJobSettings& settings) {
  std::vector<Setting> all = describe(settings.finder);
  std::ranges::copy(describe(settings.pages), std::back_inserter(all));
  return all;
}

TpcJob::TpcJob(const TpcOptions& options)
    : settings_{tpc::Settings::preset(options.preset)},
      execution_(options.execution),
      networks_(load_networks(options.networks, options.execution)) {
  settings_.finder = networks_.adapt(settings_.finder);
  const std::vector<Setting> settings = describe(settings_);
  io::configure(settings, options.config, options.assignments);
  if (options.geometry) geometry_ = io::load_pad_plane(*options.geometry);
  calibration_ = io::load_calibration(options.gains, options.pedestals);
  if (options.channel_map) map_ = io::load_channel_map(*options.channel_map);
  provenance_ = to_toml(settings) + notes_on(calibration_) + notes_on(networks_, options.networks);
  if (map_) provenance_ += notes_on(*map_);
  if (geometry_ || (!options.gains && !options.pedestals)) {
    finder_for({});
  } else {
    // The calibration may be for the plane of a dense array, so only the rest can be checked now.
    const tpc::ClusterFinder trial(tpc::Geometry::rectangular(1, 1), settings_.finder, {}, execution_, networks_);
  }
}

io::FrameOptions TpcJob::frame_options(std::string axes, bool labels) const {
  const bool sees_end = networks_.classifier || networks_.regressor || !settings_.finder.noisy_first_fragment_only;
  return {.axes = std::move(axes),
          .labels = labels,
          .latest_time = sees_end && settings_.finder.last_time_bin < 0,
          .pages = settings_.pages};
}

tpc::ClusterFinder TpcJob::finder_for(const io::LoadedDigits& digits) const {
  tpc::Geometry geometry = geometry_.value_or(digits.geometry.value_or(tpc::Geometry::alice()));
  const std::scoped_lock lock(mutex_);
  if (finder_ && finder_->geometry() == geometry) return *finder_;
  return finder_.emplace(std::move(geometry), settings_.finder, calibration_, execution_, networks_);
}

void TpcJob::cluster(const io::FramePart& part, tpc::Request request, FoundClusters& found) const {
  const tpc::ClusterFinder finder = finder_for(part.digits);
  request.latest_time = part.latest_time;
  const auto find = [&](auto& result) {
    if (part.pages) {
      finder.find_in_pages(result, {part.pages->index, part.pages->bytes_of, map_ ? &*map_ : nullptr}, request);
    } else if (part.place.empty()) {
      finder.find_into(result, part.digits.view, request);
    } else {
      naming(part.place, [&] { finder.find_into(result, part.digits.view, request); });
    }
    result.summary += {.setup_warnings = tpc::idle_page_settings(settings_.pages, map_.has_value(),
                                                                 part.pages ? part.pages->index : nullptr)};
  };
  std::visit(find, found.result);
  found.has_labels = part.digits.view.has_labels();
  found.entry = part.entry;
  found.ends_frame = part.ends_frame;
  found.has_pads_of_alice = finder.geometry().has_pads_of_alice();
  found.settings = provenance_ + notes_on(finder.geometry());
  if (!found.summary().networks.empty()) found.settings += "# " + found.summary().networks + "\n";
}

io::Table TpcJob::digits_of(const io::FramePart& part) const {
  tpc::Digits digits;
  if (part.pages) {
    for (int sector = 0; sector < tpc::raw::sectors; ++sector)
      tpc::raw::decode_sector(*part.pages->index, sector, part.pages->bytes_of, map_ ? &*map_ : nullptr, digits);
  } else {
    const tpc::DigitView& view = part.digits.view;
    for (std::size_t digit = 0; digit < view.size(); ++digit) digits.add(view.cell(digit), view.charge[digit]);
    digits.labels = {{view.label_offsets.begin(), view.label_offsets.end()}, {view.labels.begin(), view.labels.end()}};
  }
  tpc::raw::Settings pages = settings_.pages;
  return io::with_provenance(io::with_entry_column(io::digit_table(std::move(digits)), part.entry),
                             to_toml(describe(pages)) + (map_ ? notes_on(*map_) : ""));
}

io::FrameOptions TpcArguments::reading(const TpcJob& job) const {
  io::FrameOptions frames = job.frame_options(axes, labels);
  frames.entries = entries;
  frames.sectors = sectors;
  return frames;
}

}  // namespace driftline::jobs
