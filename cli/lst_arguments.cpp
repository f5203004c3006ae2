#include "options.hpp"

namespace driftline::cli {
namespace {

void add_finder_options(CLI::App& app, jobs::LstOptions& options) {
  app.add_option_function<Path>(
         "--geometry", [&options](const Path& path) { options.geometry = path; },
         "builtin (default), a folder of tkLayout's or LST's files, or a module table")
      ->type_name("PATH");
  add_config_options(app, options.config, options.assignments, "lst");
  add_assignment(app, options.assignments, "--min-pt", "min_pt", "The threshold in GeV; default: 0.8");
  add_assignment(app, options.assignments, "--cleaning", "cleaning", "default, or cms-2025");
  app.add_flag_callback(
      "--triplet-seeds", [&options] { options.assignments.emplace_back("triplet_seeds", "true"); },
      "Also emit bare seeds of three hits");
  app.add_option("--networks", options.networks, "shipped (default), none, or a folder from `lst train`")
      ->type_name("PATH");
}

}  // namespace

void add_lst_commands(CLI::App& lst) {
  const std::string events = "A trackingNtuple, as .root or .parquet";
  auto [track_app, track] = add_command<LstTrack>(lst, "track", "Find the track candidates in events");
  track_app.add_option("EVENTS", track.inputs, events)->required();
  track_app
      .add_option("-o,--output", track.output, "The candidates: .parquet, .csv or .root; - is CSV on standard output")
      ->required();
  track_app.add_option("--dump", track.dump, "Also write every intermediate object here")->type_name("FOLDER");
  add_finder_options(track_app, track.options);

  auto [bench_app, bench] = add_command<LstBench>(lst, "bench", "Time the finder from memory to memory");
  add_bench_options(bench_app, bench.bench, events);
  add_finder_options(bench_app, bench.options);

  auto [geometry_app, geometry] =
      add_command<LstGeometry>(lst, "geometry", "Describe a tracker, and write it as tables");
  geometry_app.add_option("-o,--output", geometry.output, "The module table");
  geometry_app.add_option("--connections", geometry.connections, "The pairs of connected modules");
  add_finder_options(geometry_app, geometry.options);

  auto [simulate_app, simulate] = add_command<LstSimulate>(lst, "simulate", "Make events with a toy simulation");
  simulate_app.add_option_function<std::string>(
      "WORKLOAD,--workload",
      [&settings = simulate.settings](Text name) { settings.workload = sim::workload_named(name); },
      "muons (default), displaced, jets or pileup");
  simulate_app.add_option("-o,--output", simulate.output, events)->required();
  simulate_app.add_option("--geometry", simulate.geometry, "As for lst track")->type_name("PATH");
  add_setting_options(simulate_app, describe(simulate.settings));

  auto [score_app, score] = add_command<LstScore>(lst, "score", "Compare candidates with the events' truth");
  score_app.add_option("EVENTS", score.events, events)->required();
  score_app.add_option("CANDIDATES", score.candidates,
                       "From lst track; several are scored in turn. Needed unless --explain is given");
  score_app.add_flag("--explain", score.explain,
                     "Track the events with the options below, and count where particles are lost and fakes are born");
  add_finder_options(score_app, score.options);
  score_app.add_flag("--json", score.json, "Print JSON, a line per result");
  add_plot_options(
      score_app, score.plots,
      "efficiency_, fake_rate_ or duplicate_rate_, followed by pt, eta or radius; fake_rate_ has type for radius");
  score_app
      .add_flag_callback(
          "--all-collisions", [&plots = score.plots] { plots.options.emplace_back("--all-collisions"); },
          "Plot the efficiency of pile-up particles too")
      ->needs("--plots")
      ->group("Pictures");

  add_python_command(lst, "show", "Draw an event's modules, hits and candidates", {"driftline._draw", "lst", "show"});
  add_python_command(lst, "compare", "Say how two tables of candidates differ", {"driftline.compare", "lst"});
  add_python_command(lst, "batch", "Track many files, on Dask", {"driftline.batch", "lst"});
  add_python_command(lst, "train", "Train the networks on events with truth", {"driftline.training.lst"});

  lst.add_subcommand("settings", "List the finder's settings")->callback([] {
    lst::Settings defaults;
    print_settings(describe(defaults));
  });
}

}  // namespace driftline::cli
