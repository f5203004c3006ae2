#include <algorithm>
#include <format>
#include <iostream>

#include "commands.hpp"
#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "driftline/io/tpc/output.hpp"
#include "driftline/jobs/provenance.hpp"
#include "driftline/jobs/tpc/truth.hpp"
#include "driftline/jobs/tpc/writers.hpp"
#include "driftline/truth/tpc/score.hpp"

namespace driftline::cli {

/// A sector at a time, so that a whole frame need not fit in memory.
void run(const TpcSimulate& command, Console& console) {
  const jobs::TpcOptions& options = command.arguments.options;
  const Path plane = std::get<Path>(options.geometry.value_or(Path("alice")));
  std::vector<Path> files{plane};
  if (options.channel_map) files.push_back(std::get<Path>(*options.channel_map));
  const bool as_pages = io::is_page_file(command.output);
  for (const std::string& flag : command.page_flags) {
    if (!as_pages) console.warn(flag + " is idle, since the output is not .zs");
  }
  (as_pages ? io::require_usable_place : io::require_usable_output)(command.output, files);
  files.push_back(command.output);
  if (command.truth) io::require_usable_output(*command.truth, files);
  const tpc::Geometry geometry = io::load_pad_plane(plane);
  if (as_pages && !geometry.has_pads_of_alice()) throw InputError("raw pages need ALICE's pad plane");

  std::optional<jobs::PageWriter> pages;
  if (as_pages) pages.emplace(command.output, command.encoding, options.channel_map);
  io::TableWriter digits(command.output);
  io::TableWriter truth(command.truth.value_or(""));
  sim::TpcSettings settings = command.settings;
  std::vector<std::string> sectors(settings.sectors.size());
  std::ranges::transform(settings.sectors, sectors.begin(), [](int sector) { return std::to_string(sector); });
  const std::string provenance =
      to_toml(describe(settings)) + jobs::note("sectors", joined(sectors, ",")) + jobs::notes_on(geometry);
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
  sim::simulate_tpc_by_sector(geometry, settings, write, options.execution.threads,
                              console.listener("simulating").progress);
  if (command.truth) truth.finish();
  pages ? pages->commit() : digits.commit();
  if (command.truth) truth.commit();
  console.summarise(std::format("{} digits from {} row crossings of a toy simulation", digit_count, crossings));
}

void run(const TpcScore& command, Console& console) {
  const jobs::Listener listener{.on_warning = [&](const std::string& warning) { console.warn(warning); }};
  const std::optional<io::TableSource>& geometry = command.arguments.options.geometry;
  const auto crossings = jobs::truth_in(jobs::TpcJob({.geometry = geometry}), command.truth);
  std::optional<truth::TpcScore> first;
  for (const Path& clusters : command.clusters) {
    truth::TpcScore score = jobs::score_against(crossings, clusters, command.arguments.sectors, listener);
    if (first) score.compare_with(*first);
    if (!first) first = score;
    const Figures figures = score.figures();
    if (command.json) {
      std::cout << '{' << json_members(figures) << "}\n";
    } else {
      if (command.clusters.size() > 1) std::cout << clusters.string() << ":\n";
      print_figures(figures);
    }
  }
  PlotArguments plots = command.plots;
  if (geometry) plots.options.push_back("--geometry=" + std::get<Path>(*geometry).string());
  plot_scores("tpc", command.truth, command.clusters, plots);
}

}  // namespace driftline::cli
