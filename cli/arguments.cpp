// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <format>

#include "commands.hpp"
#include "driftline/error.hpp"
#include "driftline/version.hpp"

namespace driftline::cli {
namespace {

using Text = const std::string&;

/// A subcommand with the common options, which runs `Command` once it is parsed.
template <class Command>
std::pair<CLI::App&, Command&> add_command(CLI::App& parent, Text name, Text description) {
  const auto state = std::make_shared<std::pair<Command, Common>>();
  auto& [command, common] = *state;
  CLI::App& app = *parent.add_subcommand(name, description);
  const std::string group = "Common";
  app.add_option("--threads", common.execution.threads, "Default: every core")
      ->check(CLI::NonNegativeNumber.description(""))
      ->group(group);
  app.add_option_function<std::string>(
         "--backend", [&common](Text backend) { common.execution.backend = backend_named(backend); },
         "cpu (default), reference, cuda, or cuda-on-host to check the GPU's kernels without one")
      ->group(group);
  app.add_option("--device", common.execution.device, "Which GPU; default: 0")->group(group);
  app.add_option("--device-memory", common.execution.device_memory,
                 "The most to hold there; default: 3/4 of what is free")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->type_name("SIZE")
      ->group(group);
  app.add_option("--instruction-set", common.execution.instruction_set,
                 "One that `driftline info` lists; default: the best")
      ->group(group);
  app.add_flag("-q,--quiet", common.quiet, "No progress bar and no summary")->group(group);
  app.callback([state] { run(state->first, state->second); });
  return {app, command};
}

/// A subcommand that a module of the Python package parses and runs, --help included.
void add_python_command(CLI::App& parent, Text name, Text description, const std::vector<std::string>& command) {
  CLI::App* app = parent.add_subcommand(name, description)->prefix_command();
  app->set_help_flag();
  app->callback([app, command] { hand_over_to_python(command, app->remaining()); });
}

template <class Options>
void add_config_options(CLI::App& app, Options& options, Text engine) {
  app.add_option("--config", options.config, "Settings in TOML")->type_name("FILE");
  app.add_option_function<std::vector<std::string>>(
         "--set",
         [&options](const std::vector<std::string>& assignments) {
           for (Text assignment : assignments) {
             const std::size_t equals = assignment.find('=');
             if (equals == std::string::npos)
               throw InputError(std::format("--set needs NAME=VALUE, not '{}'", assignment));
             options.assignments.emplace_back(assignment.substr(0, equals), assignment.substr(equals + 1));
           }
         },
         std::format("One setting; wins over --config. See `driftline {} settings`", engine))
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

/// A flag of its own for a setting that is often changed.
void add_assignment(CLI::App& app, std::vector<std::pair<std::string, std::string>>& assignments, Text flag, Text name,
                    Text help) {
  app.add_option_function<std::string>(
         flag, [&assignments, name](Text value) { assignments.emplace_back(name, value); }, help)
      ->type_name("X");
}

void add_bench_options(CLI::App& app, BenchArguments& bench, Text input) {
  app.add_option("INPUT", bench.input, input)->required();
  app.add_option("--passes", bench.passes, "At least this many passes")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  app.add_option("--seconds", bench.seconds, "Go on for at least this long")->capture_default_str();
  app.add_flag("--json", bench.json, "Print JSON");
}

void add_finder_options(CLI::App& app, io::LstOptions& options) {
  app.add_option_function<Path>(
         "--geometry", [&options](const Path& path) { options.geometry = path; },
         "builtin (default), a folder of tkLayout's or LST's files, or a module table")
      ->type_name("PATH");
  add_config_options(app, options, "lst");
  add_assignment(app, options.assignments, "--min-pt", "min_pt", "The threshold in GeV; default: 0.8");
  add_assignment(app, options.assignments, "--cleaning", "cleaning", "default, or cms-2025");
  app.add_flag_callback(
      "--triplet-seeds", [&options] { options.assignments.emplace_back("triplet_seeds", "true"); },
      "Also emit bare seeds of three hits");
  app.add_option("--networks", options.networks, "shipped (default), none, or a folder from `lst train`")
      ->type_name("PATH");
}

void add_channel_map_option(CLI::App& app, std::optional<io::TableSource>& map) {
  app.add_option_function<Path>(
         "--channel-map", [&map](const Path& path) { map = path; },
         "For link-based pages: a table, a folder of O2's four tables, or stand-in")
      ->type_name("PATH");
}

void add_page_options(CLI::App& app, io::TpcOptions& options) {
  add_channel_map_option(app, options.channel_map);
  app.add_flag_callback(
      "--skip-bad-pages", [&options] { options.assignments.emplace_back("skip_bad_pages", "true"); },
      "Leave out and report damaged pages");
}

void add_finder_options(CLI::App& app, TpcFinderArguments& finder) {
  io::TpcOptions& options = finder.options;
  const auto add_table = [&](Text flag, std::optional<io::TableSource>& source, Text help) {
    app.add_option_function<Path>(flag, [&source](const Path& path) { source = path; }, help)->type_name("FILE");
  };
  app.add_option("--preset", options.preset, "default, or o2-2024 for O2 of October 2024 exactly");
  add_config_options(app, options, "tpc");
  add_table("--geometry", options.geometry, "alice, or a table with the columns row,pads");
  add_table("--gain", options.gains, "A table with the columns sector,row,pad,gain");
  app.add_option_function<std::string>(
         "--pedestal",
         [&options](Text pedestal) {
           if (CLI::Number(pedestal).empty()) {
             options.assignments.emplace_back("pedestal", pedestal);
           } else {
             options.pedestals = Path(pedestal);
           }
         },
         "One value, or a table with the columns sector,row,pad,pedestal")
      ->type_name("X|FILE");
  add_assignment(app, options.assignments, "--threshold", "threshold",
                 "Suppress digits less than this above the pedestal");
  add_assignment(app, options.assignments, "--charge-scale", "charge_scale",
                 "Brings charges into 10 bits: 0.25 for a 12-bit ADC");
  add_page_options(app, options);
  app.add_option("--axes", finder.axes, "The axes of a dense .npy array, as in pad,time,row");
  app.add_flag("--packed", finder.packed, "O2's integer fields instead of floats");
  app.add_flag("--no-labels", finder.no_labels, "Ignore the digits' Monte Carlo labels");
  io::TpcNetworkOptions& networks = options.networks;
  app.add_flag("--neural", networks.shipped, "Use the shipped networks, which learned a toy simulation");
  app.add_option("--classifier", networks.classifier, "An ONNX network that decides on each peak")->type_name("FILE");
  app.add_option("--regressor", networks.regressor, "An ONNX network that measures one cluster")->type_name("FILE");
  app.add_option("--pair-regressor", networks.pair_regressor, "An ONNX network that measures two")->type_name("FILE");
  app.add_flag("--onnx-runtime", networks.onnx_runtime, "Give even dense networks to ONNX Runtime, in floats");
}

/// An option of a score's picture, which goes on to Python as it is.
CLI::Option* add_plot_option(CLI::App& app, PlotArguments& plots, Text flag, Text help) {
  const auto forward = [&plots, flag](const std::vector<std::string>& values) {
    for (Text value : values) plots.options.push_back(std::format("{}={}", flag, value));
  };
  return app.add_option_function<std::vector<std::string>>(flag, forward, help)
      ->allow_extra_args(false)
      ->needs("--plots")
      ->group("Pictures");
}

void add_plot_options(CLI::App& app, PlotArguments& plots, Text panels) {
  app.add_option("--plots", plots.file, "Also draw the scores, as .png, .pdf or .svg; ratios are to the first result")
      ->type_name("FILE")
      ->group("Pictures");
  add_plot_option(app, plots, "--label", "Once for each result; default: the file's name");
  add_plot_option(app, plots, "--panel", "Only this panel, and may be repeated: " + panels);
  add_plot_option(app, plots, "--title", "The heading");
  add_plot_option(app, plots, "--note", "Stands beside it; default: 'Toy simulation' if the truth records that");
}

/// One option per setting, with dashes for its underscores.
void add_setting_options(CLI::App& app, const std::vector<Setting>& settings) {
  for (const Setting& setting : settings) {
    std::string flag = std::format("--{}", setting.description().name);
    std::ranges::replace(flag, '_', '-');
    const std::string help(setting.description().help);
    if (setting.text() == "false") {
      app.add_flag_callback(flag, [setting] { setting.assign("true"); }, help);
    } else {
      app.add_option_function<std::string>(
             flag, [setting](Text value) { setting.assign(value); }, help)
          ->type_name("X")
          ->default_str(setting.text());
    }
  }
}

void add_tpc_commands(CLI::App& tpc) {
  const std::string formats = ".parquet, .csv or .npy; the last two may be gzipped";
  const std::string inputs = ".zs, O2's tpcdigits.root, " + formats;
  auto [cluster_app, cluster] = add_command<TpcCluster>(tpc, "cluster", "Find the clusters in digits");
  cluster_app.add_option("INPUT", cluster.inputs, "Digits or raw pages, a time frame per file: " + inputs)->required();
  cluster_app
      .add_option("-o,--output", cluster.output,
                  "The clusters: a table, or O2's own format as .root; - is CSV on standard output")
      ->required();
  cluster_app.add_option("--dump", cluster.dump, "Also write peaks, noisy pads and each digit's state here")
      ->type_name("FOLDER");
  cluster_app.add_flag("--branch-per-sector", cluster.branch_per_sector, "O2's other layout of a .root file");
  add_finder_options(cluster_app, cluster.finder);

  auto [decode_app, decode] = add_command<TpcDecode>(tpc, "decode", "Turn raw pages or O2's ROOT files into a table");
  decode_app.add_option("INPUT", decode.inputs, ".zs, tpcdigits.root or tpc-native-clusters.root")->required();
  decode_app.add_option("-o,--output", decode.output, formats)->required();
  decode_app.add_flag("--no-labels", decode.no_labels, "Leave out the digits' Monte Carlo labels");
  add_config_options(decode_app, decode.options, "tpc");
  add_page_options(decode_app, decode.options);

  auto [bench_app, bench] = add_command<TpcBench>(tpc, "bench", "Time the finder from memory to memory");
  add_bench_options(bench_app, bench.bench, inputs);
  add_finder_options(bench_app, bench.finder);

  auto [simulate_app, simulate] = add_command<TpcSimulate>(tpc, "simulate", "Make digits with a toy simulation");
  simulate_app.add_option("-o,--output", simulate.output, "The digits: .zs, " + formats)->required();
  simulate_app.add_option_function<std::string>(
      "--format", [&encoding = simulate.encoding](Text name) { encoding.format = tpc::raw::format_named(name); },
      "Of .zs pages: row_10bit, row_12bit, link_improved or link_dense (default)");
  simulate_app.add_option("--first-orbit", simulate.encoding.first_orbit, "Of .zs pages");
  add_channel_map_option(simulate_app, simulate.channel_map);
  simulate_app.add_option("--truth", simulate.truth, "Also write where the tracks crossed the rows")->type_name("FILE");
  simulate_app.add_option("--geometry", simulate.geometry, "alice, or a table with the columns row,pads")
      ->type_name("FILE");
  simulate_app.add_option("--sectors", simulate.settings.sectors, "Default: 0")->delimiter(',');
  add_setting_options(simulate_app, describe(simulate.settings));

  auto [score_app, score] = add_command<TpcScore>(tpc, "score", "Compare clusters with a simulation's truth");
  score_app.add_option("TRUTH", score.truth, "From simulate --truth")->required();
  score_app.add_option("CLUSTERS", score.clusters, "Float or packed; several are scored in turn")->required();
  score_app.add_flag("--json", score.json, "Print JSON, a line per result");
  add_plot_options(score_app, score.plots,
                   "efficiency, fake_rate, pad_error, time_error, pad_residual or time_residual");
  add_plot_option(score_app, score.plots, "--digits", "Measure occupancy in these; default: count the true crossings")
      ->type_name("FILE");

  add_python_command(tpc, "show", "Draw a sector's occupancy, or a row's charges and clusters",
                     {"driftline._draw", "tpc", "show"});
  add_python_command(tpc, "compare", "Say how two tables of clusters differ", {"driftline.compare", "tpc"});
  add_python_command(tpc, "batch", "Find the clusters in many files, on Dask", {"driftline.batch", "tpc"});
  add_python_command(tpc, "train", "Train networks on digits with truth", {"driftline.training.tpc"});

  tpc.add_subcommand("settings", "List the finder's settings")->callback([] {
    tpc::Settings defaults;
    tpc::raw::Settings page_defaults;
    std::vector<Setting> settings = describe(defaults);
    std::ranges::copy(describe(page_defaults), std::back_inserter(settings));
    print_settings(settings);
  });
}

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

}  // namespace

int dispatch(int count, char** arguments) {
  CLI::App app("Reconstruction engines from the LHC's online farms", "driftline");
  app.set_version_flag("--version", std::string(version()));
  app.require_subcommand(1);
  add_tpc_commands(*app.add_subcommand("tpc", "TPC cluster finding, as in ALICE O2")->require_subcommand(1));
  add_lst_commands(*app.add_subcommand("lst", "Line segment tracking, as in CMS")->require_subcommand(1));
  app.add_subcommand("info", "Version, instruction sets, back ends and formats")->callback(print_info);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
}

}  // namespace driftline::cli
