#include <format>
#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "driftline/error.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "driftline/io/tpc/output.hpp"
#include "driftline/jobs/tpc/writers.hpp"
#include "driftline/truth/tpc/score.hpp"

namespace driftline::cli {

/// A sector at a time, so that a whole frame need not fit in memory.
void run(const TpcSimulate& command, const Common& common) {
  Console console(common.quiet);
  std::vector<Path> files{command.geometry};
  if (command.channel_map) files.push_back(std::get<Path>(*command.channel_map));
  const bool as_pages = io::is_page_file(command.output);
  (as_pages ? io::require_usable_place : io::require_usable_output)(command.output, files);
  files.push_back(command.output);
  if (command.truth) io::require_usable_output(*command.truth, files);
  const tpc::Geometry geometry = io::load_pad_plane(command.geometry);
  if (as_pages && !geometry.has_pads_of_alice()) throw InputError("raw pages need ALICE's pad plane");

  std::optional<jobs::PageWriter> pages;
  if (as_pages) pages.emplace(command.output, command.encoding, command.channel_map);
  io::TableWriter digits(command.output);
  io::TableWriter truth(command.truth.value_or(""));
  sim::TpcSettings settings = command.settings;
  const std::string provenance = to_toml(describe(settings));
  std::size_t digit_count = 0;
  std::size_t crossings = 0;
  const auto write = [&](sim::TpcFrame sector) {
    digit_count += sector.digits.size();
    crossings += sector.truth.size();
    if (command.truth) truth.append(io::with_provenance(io::truth_table(sector.truth), provenance));
    if (pages) {
      pages->append(sector.digits.view());
    } else {
      digits.append(io::with_provenance(io::digit_table(std::move(sector.digits)), provenance));
    }
  };
  sim::simulate_tpc_by_sector(geometry, settings, write, common.execution.threads, console.stage("simulating", 0, 1));
  if (command.truth) truth.commit();
  pages ? pages->commit() : digits.commit();
  console.summarise(std::format("{} digits from {} row crossings of a toy simulation", digit_count, crossings));
}

void run(const TpcScore& command, const Common& /*common*/) {
  const std::vector<truth::RowCrossing> truth = io::load_truth(command.truth);
  for (const Path& clusters : command.clusters) {
    const Figures figures = truth::score_clusters(truth, io::load_cluster_positions(clusters)).figures();
    if (command.json) {
      std::cout << '{' << json_members(figures) << "}\n";
    } else {
      if (command.clusters.size() > 1) std::cout << clusters.string() << ":\n";
      print_figures(figures);
    }
  }
  plot_scores("tpc", command.truth, command.clusters, command.plots);
}

}  // namespace driftline::cli
