#include "options.hpp"

namespace driftline::cli {
namespace {

void add_channel_map_option(CLI::App& app, std::optional<io::TableSource>& map) {
  app.add_option_function<Path>(
         "--channel-map", [&map](const Path& path) { map = path; },
         "For link-based pages: a table, a folder of O2's four tables, or stand-in")
      ->type_name("PATH");
}

void add_page_options(CLI::App& app, jobs::TpcOptions& options) {
  add_channel_map_option(app, options.channel_map);
  app.add_flag_callback(
      "--skip-bad-pages", [&options] { options.assignments.emplace_back("skip_bad_pages", "true"); },
      "Leave out and report damaged pages");
}

void add_finder_options(CLI::App& app, TpcFinderArguments& finder) {
  jobs::TpcOptions& options = finder.options;
  const auto add_table = [&](Text flag, std::optional<io::TableSource>& source, Text help) {
    app.add_option_function<Path>(flag, [&source](const Path& path) { source = path; }, help)->type_name("FILE");
  };
  app.add_option("--preset", options.preset, "default, or o2-2024 for O2 of October 2024 exactly");
  add_config_options(app, options.config, options.assignments, "tpc");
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
  jobs::TpcNetworkOptions& networks = options.networks;
  app.add_option("--networks", networks.folder, "none (default), shipped, or a folder from `tpc train`")
      ->type_name("PATH");
  app.add_flag_callback(
         "--neural", [&networks] { networks.folder = "shipped"; },
         "Use the shipped networks, which learned a toy simulation")
      ->excludes("--networks");
  app.add_option("--classifier", networks.classifier, "An ONNX network that decides on each peak")->type_name("FILE");
  app.add_option("--regressor", networks.regressor, "An ONNX network that measures one cluster")->type_name("FILE");
  app.add_option("--pair-regressor", networks.pair_regressor, "An ONNX network that measures two")->type_name("FILE");
  app.add_flag("--onnx-runtime", networks.onnx_runtime, "Give even dense networks to ONNX Runtime, in floats");
}

}  // namespace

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
  add_config_options(decode_app, decode.options.config, decode.options.assignments, "tpc");
  add_page_options(decode_app, decode.options);

  auto [bench_app, bench] = add_command<TpcBench>(tpc, "bench", "Time the finder from memory to memory");
  add_bench_options(bench_app, bench.bench, inputs);
  add_finder_options(bench_app, bench.finder);

  auto [geometry_app, geometry] =
      add_command<TpcGeometry>(tpc, "geometry", "Describe a pad plane, and write it as a table");
  geometry_app.add_option("-o,--output", geometry.output, "The table of pad rows");
  geometry_app.add_option("--geometry", geometry.source, "As for tpc cluster")->type_name("FILE");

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
    jobs::TpcJobSettings defaults;
    print_settings(describe(defaults));
  });
}

}  // namespace driftline::cli
