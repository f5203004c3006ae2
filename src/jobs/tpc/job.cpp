#include "driftline/jobs/tpc/job.hpp"

#include "driftline/error.hpp"
#include "driftline/io/tpc/channel_map.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "driftline/io/tpc/output.hpp"
#include "driftline/jobs/provenance.hpp"
#include "driftline/tpc/raw/decoder.hpp"
#include "io/tpc/extra_columns.hpp"
#include "io/tpc/sector_feed.hpp"
#include "jobs/tpc/fed_sector.hpp"
#include "jobs/tpc/networks.hpp"

namespace driftline::jobs {
namespace {

tpc::Digits digits_until(const tpc::DigitView& view, int last_time) {
  tpc::Digits digits;
  if (view.has_labels()) digits.labels.offsets = {0};
  for (std::size_t digit = 0; digit < view.size(); ++digit) {
    if (view.time[digit] > last_time) continue;
    digits.add(view.cell(digit), view.charge[digit]);
    if (!view.has_labels()) continue;
    std::vector<tpc::Label>& labels = digits.labels.values;
    labels.insert(labels.end(), view.labels.begin() + view.label_offsets[digit],
                  view.labels.begin() + view.label_offsets[digit + 1]);
    digits.labels.offsets.push_back(std::ssize(labels));
  }
  return digits;
}

}  // namespace

const tpc::Summary& FoundClusters::summary() const {
  return std::visit([](const auto& found) -> const tpc::Summary& { return found.summary; }, result);
}

io::Table FoundClusters::table() const {
  io::Table clusters = std::visit([&](const auto& found) { return io::cluster_table(found, has_labels); }, result);
  if (extra_columns.scores)
    clusters = std::visit([&](const auto& found) { return io::with_score_column(clusters, found); }, result);
  if (extra_columns.tails) clusters = io::with_tail_columns(clusters, std::get<tpc::Result>(result));
  if (extra_columns.positions)
    clusters = io::with_position_columns(clusters, std::get<tpc::Result>(result), *extra_columns.positions);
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
  std::ranges::copy(describe(settings.positions), std::back_inserter(all));
  return all;
}

TpcJob::TpcJob(const TpcOptions& options) : TpcJob(translate_o2_keys(options)) {}

TpcJob::TpcJob(const TranslatedTpcOptions& translated)
    : settings_{tpc::Settings::preset(translated.options.preset)},
      notes_(translated.notes),
      execution_(translated.options.execution),
      networks_(load_networks(translated.options.networks, execution_)) {
  const TpcOptions& options = translated.options;
  settings_.finder = networks_.adapt(settings_.finder);
  const std::vector<Setting> settings = describe(settings_);
  io::configure(settings, options.config, options.assignments);
  if (options.geometry) geometry_ = io::load_pad_plane(*options.geometry);
  if (options.gains && options.gain_map) throw InputError("choose gains or a gain map, not both");
  calibration_ = options.gain_map ? io::load_gain_map(*options.gain_map, options.pedestals)
                                  : io::load_calibration(options.gains, options.pedestals);
  if (const tpc::PositionSettings& positions = settings_.positions;
      !positions.cm && positions.drift_velocity + positions.time_bin_length > 0)
    notes_.emplace_back("settings drift_velocity and time_bin_length are idle: cm is false");
  if (options.channel_map) map_ = io::load_channel_map(*options.channel_map);
  provenance_ = to_toml(settings) + notes_on(calibration_) + notes_on(networks_, options.networks);
  if (map_) provenance_ += notes_on(*map_);
  if (geometry_ || (!options.gains && !options.gain_map && !options.pedestals)) {
    finder_for({});
  } else {
    // The calibration may be for the plane of a dense array, so only the rest can be checked now.
    const tpc::ClusterFinder trial(tpc::Geometry::rectangular(1, 1), settings_.finder, {}, execution_, networks_);
  }
}

io::FrameOptions TpcJob::frame_options(std::string axes, bool labels) const {
  const bool sees_end = networks_.classifier || networks_.regressor || !settings_.finder.noisy_first_fragment_only ||
                        settings_.finder.hip_tail_filter;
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

void TpcJob::cluster(io::FramePart part, tpc::Request request, FoundClusters& found, ClusterBacklog* earlier) const {
  const tpc::ClusterFinder finder = finder_for(part.digits);
  request.latest_time = part.latest_time;
  found.extra_columns = {.tails = settings_.finder.hip_tail_filter, .scores = settings_.finder.neural.class_scores};
  if (settings_.positions.cm) {
    if (std::holds_alternative<tpc::PackedResult>(found.result))
      throw InputError("positions in cm need float output, which O2's .root file is not");
    found.extra_columns.positions = std::make_shared<tpc::LocalFrame>(finder.geometry(), settings_.positions);
  }
  // A GPU wants large calls, and the reference whole frames.
  const bool takes_batches = part.feed && earlier != nullptr && execution_.backend == Backend::cpu &&
                             !request.digit_states && !request.stage_times && !request.windows;
  const bool is_found = takes_batches && find_as_fed(finder, execution_.threads, map_ ? &*map_ : nullptr,
                                                     request.progress, part, found, *earlier);
  if (part.feed && !is_found) part.feed->load(part);
  const auto find_whole = [&](auto& result) {
    if (part.pages) {
      finder.find_in_pages(result, {part.pages->index, part.pages->bytes_of, map_ ? &*map_ : nullptr}, request);
    } else if (part.place.empty()) {
      finder.find_into(result, part.digits.view, request);
    } else {
      naming(part.place, [&] { finder.find_into(result, part.digits.view, request); });
    }
    count_long_pulses(result, settings_.finder.rebin_time);
  };
  const auto find = [&](auto& result) {
    if (!is_found) find_whole(result);
    result.summary += {.setup_warnings = notes_};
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
  }
  const int cut = settings_.finder.cut_time_bin;
  if (!part.pages || cut > 0)
    digits = digits_until(part.pages ? digits.view() : part.digits.view, cut > 0 ? cut : INT32_MAX);
  tpc::raw::Settings pages = settings_.pages;
  return io::with_provenance(io::with_entry_column(io::digit_table(std::move(digits)), part.entry),
                             to_toml(describe(pages)) + note("cut_time_bin", cut > 0 ? std::to_string(cut) : "") +
                                 (map_ ? notes_on(*map_) : ""));
}

io::FrameOptions TpcArguments::reading(const TpcJob& job) const {
  io::FrameOptions frames = job.frame_options(axes, labels);
  frames.entries = entries;
  frames.sectors = sectors;
  return frames;
}

}  // namespace driftline::jobs
