#include <format>
#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "driftline/io/tpc_output.hpp"
#include "driftline/sim/tpc_score.hpp"

namespace driftline::cli {

void run(const TpcSimulate& command, const Common& common) {
  Console console(common.quiet);
  io::require_usable_output(command.output, std::vector{command.geometry});
  if (command.truth) io::require_usable_output(*command.truth, std::vector{command.geometry, command.output});
  sim::TpcSettings settings = command.settings;
  sim::TpcFrame frame = sim::simulate_tpc(io::load_geometry(command.geometry), settings, common.execution.threads,
                                          console.stage("simulating", 0, 0.9));
  const std::string summary =
      std::format("{} digits from {} row crossings of a toy simulation", frame.digits.size(), frame.truth.size());

  console.stage("writing", 0.9, 1);
  const std::string provenance = to_toml(describe(settings));
  io::write_table(io::with_provenance(io::digit_table(std::move(frame.digits)), provenance), command.output);
  if (command.truth) io::write_table(io::with_provenance(io::truth_table(frame.truth), provenance), *command.truth);
  console.summarise(summary);
}

void run(const TpcScore& command, const Common& /*common*/) {
  const std::vector<sim::Crossing> truth = io::load_truth(command.truth);
  const Figures figures = sim::score_clusters(truth, io::load_cluster_positions(command.clusters)).figures();
  if (command.json) {
    std::cout << '{' << json_members(figures) << "}\n";
  } else {
    print_figures(figures);
  }
}

}  // namespace driftline::cli
