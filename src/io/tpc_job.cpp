#include "driftline/io/tpc_job.hpp"

#include "driftline/error.hpp"
#include "driftline/io/config.hpp"
#include "driftline/io/tpc_channel_map.hpp"
#include "driftline/io/tpc_output.hpp"
#include "driftline/tpc/raw_decoder.hpp"
#include "io/formats.hpp"

namespace driftline::io {

const tpc::Summary& FoundClusters::summary() const {
  return std::visit([](const auto& found) -> const tpc::Summary& { return found.summary; }, result);
}

Table FoundClusters::table() const {
  const Table clusters = std::visit([&](const auto& found) { return cluster_table(found, has_labels); }, result);
  return with_provenance(with_entry_column(clusters, entry), settings);
}

std::map<std::string, Table> FoundClusters::stages() const {
  auto tables =
      std::visit([](const auto& found) { return stage_tables(found.digit_states, found.noisy_pads); }, result);
  for (auto& [name, table] : tables) table = with_entry_column(table, entry);
  return tables;
}

TpcJob::TpcJob(const TpcOptions& options)
    : settings_(tpc::Settings::preset(options.preset)),
      execution_(options.execution),
      networks_(load_networks(options.networks, options.execution)) {
  settings_ = networks_.adapt(settings_);
  const std::vector<Setting> settings = all_settings();
  if (options.config) apply_config(settings, *options.config);
  for (const auto& [name, value] : options.assignments) assign(settings, name, value);
  // The geometry may come with the digits, but bad settings, networks and back ends are refused before any are read.
  const tpc::ClusterFinder trial(tpc::Geometry::rectangular(1, 1), settings_, {}, execution_, networks_);
  if (options.geometry) geometry_ = load_geometry(*options.geometry);
  if (options.gains) calibration_.gains = load_pad_values(*options.gains, "gain");
  if (options.pedestals) calibration_.pedestals = load_pad_values(*options.pedestals, "pedestal");
  if (options.channel_map) map_ = load_channel_map(*options.channel_map);
}

std::vector<Setting> TpcJob::all_settings() {
  std::vector<Setting> settings = describe(settings_);
  std::ranges::copy(describe(page_settings_), std::back_inserter(settings));
  return settings;
}

FrameOptions TpcJob::frame_options(std::string axes, bool labels) const {
  const bool sees_end = networks_.classifier || networks_.regressor || !settings_.noisy_first_fragment_only;
  return {.axes = std::move(axes),
          .labels = labels,
          .latest_time = sees_end && settings_.last_time_bin < 0,
          .pages = page_settings_};
}

const tpc::ClusterFinder& TpcJob::finder_for(const LoadedDigits& digits) {
  tpc::Geometry geometry = geometry_.value_or(digits.geometry.value_or(tpc::Geometry::alice()));
  if (finder_ && finder_->geometry() == geometry) return *finder_;
  return finder_.emplace(std::move(geometry), settings_, calibration_, execution_, networks_);
}

void TpcJob::cluster(const FramePart& part, tpc::Request request, FoundClusters& found) {
  const tpc::ClusterFinder& finder = finder_for(part.digits);
  request.latest_time = part.latest_time;
  const auto find = [&](auto& result) {
    if (part.pages) {
      finder.find_in_pages(result, {part.pages->index, part.pages->bytes_of, map_ ? &*map_ : nullptr}, request);
    } else if (part.place.empty()) {
      finder.find_into(result, part.digits.view, request);
    } else {
      naming(part.place, [&] { finder.find_into(result, part.digits.view, request); });
    }
  };
  std::visit(find, found.result);
  found.has_labels = part.digits.view.has_labels();
  found.entry = part.entry;
  found.ends_frame = part.ends_frame;
  if (provenance_.empty()) {
    provenance_ = to_toml(all_settings());
    if (!found.summary().networks.empty()) provenance_ += "# " + found.summary().networks + "\n";
  }
  found.settings = provenance_;
}

Table TpcJob::digits_of(const FramePart& part) {
  tpc::Digits digits;
  if (part.pages) {
    for (int sector = 0; sector < tpc::raw::sectors; ++sector)
      tpc::raw::decode_sector(*part.pages->index, sector, part.pages->bytes_of, map_ ? &*map_ : nullptr, digits);
  } else {
    const tpc::DigitView& view = part.digits.view;
    for (std::size_t digit = 0; digit < view.size(); ++digit) digits.add(view.cell(digit), view.charge[digit]);
    digits.labels = {{view.label_offsets.begin(), view.label_offsets.end()}, {view.labels.begin(), view.labels.end()}};
  }
  return with_provenance(with_entry_column(digit_table(std::move(digits)), part.entry),
                         to_toml(describe(page_settings_)));
}

bool read_native_clusters(const std::filesystem::path& path, const std::function<void(const Table&)>& take) {
  if (is_page_file(path) || format_of(path) != Format::root || root_format().o2_kind(path) != O2FileKind::clusters)
    return false;
  const auto reader = root_format().open_o2_clusters(path);
  if (reader->entries() == 0) take(cluster_table(tpc::PackedResult{}, false));
  for (std::int64_t entry = 0; entry < reader->entries(); ++entry) {
    take(with_entry_column(cluster_table(tpc::PackedResult{reader->read(entry)}, reader->has_labels()),
                           reader->entries() > 1 ? std::optional(entry) : std::nullopt));
  }
  return true;
}

}  // namespace driftline::io
