#include "driftline/io/tpc_job.hpp"

#include "driftline/io/config.hpp"
#include "driftline/io/tpc_output.hpp"

namespace driftline::io {

TpcJob::TpcJob(const TpcOptions& options)
    : settings_(tpc::Settings::preset(options.preset)),
      execution_(options.execution),
      networks_(load_networks(options.networks)) {
  settings_ = networks_.adapt(settings_);
  const std::vector<Setting> settings = describe(settings_);
  if (options.config) apply_config(settings, *options.config);
  for (const auto& [name, value] : options.assignments) assign(settings, name, value);
  // The geometry may come with the digits, but settings and networks that do not fit are refused before any are read.
  const tpc::ClusterFinder trial(tpc::Geometry::rectangular(1, 1), settings_, {}, {}, networks_);
  if (options.geometry) geometry_ = load_geometry(*options.geometry);
  if (options.gains) calibration_.gains = load_pad_values(*options.gains, "gain");
  if (options.pedestals) calibration_.pedestals = load_pad_values(*options.pedestals, "pedestal");
}

const tpc::ClusterFinder& TpcJob::finder_for(const LoadedDigits& digits) {
  tpc::Geometry geometry = geometry_.value_or(digits.geometry.value_or(tpc::Geometry::alice()));
  if (finder_ && finder_->geometry() == geometry) return *finder_;
  return finder_.emplace(std::move(geometry), settings_, calibration_, execution_, networks_);
}

ClusterTables TpcJob::cluster(const LoadedDigits& digits, bool packed, const tpc::Request& request) {
  const auto tables_of = [&](const auto& result) {
    std::string provenance = to_toml(describe(settings_));
    if (!result.summary.networks.empty()) provenance += "# " + result.summary.networks + "\n";
    ClusterTables tables{
        with_provenance(cluster_table(result, digits.view.has_labels()), provenance), {}, result.summary};
    if (request.digit_states) tables.stages = stage_tables(result.digit_states, result.noisy_pads);
    return tables;
  };
  const tpc::ClusterFinder& finder = finder_for(digits);
  return packed ? tables_of(finder.find_packed(digits.view, request)) : tables_of(finder.find(digits.view, request));
}

}  // namespace driftline::io
