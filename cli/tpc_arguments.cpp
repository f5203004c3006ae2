#include "options.hpp"

namespace driftline::cli {

void add_tpc_commands(CLI::App& tpc) {
  const std::string formats = ".parquet, .csv or .npy; the last two may be gzipped";
  const std::string inputs = ".zs, .tf, .raw files or their folder, O2's tpcdigits.root, " + formats;
  auto [cluster_app, cluster] = add_command<TpcCluster>(tpc, "cluster", "Find the clusters in digits");
  add_file_options(cluster_app, cluster.files, "INPUT", "Digits or raw pages: " + inputs,
                   "The clusters: a table, or for ALICE O2's own format as .root; - is CSV on standard output");
  cluster_app.add_option("--dump", cluster.files.dump, "Also write peaks, noisy pads and each digit's state here")
      ->type_name("FOLDER");

  auto [decode_app, decode] = add_command<TpcDecode>(tpc, "decode", "Turn raw pages or O2's ROOT files into a table");
  add_file_options(decode_app, decode.files, "INPUT", ".zs, .tf, .raw, tpcdigits.root or tpc-native-clusters.root",
                   formats);

  auto [bench_app, bench] = add_command<TpcBench>(tpc, "bench", "Time the finder from memory to memory");
  add_bench_options(bench_app, bench.bench, inputs);

  auto [geometry_app, geometry] =
      add_command<TpcGeometry>(tpc, "geometry", "Describe a pad plane, and write it as a table");
  geometry_app.add_option("-o,--output", geometry.output, "The table of pad rows");

  auto [simulate_app, simulate] = add_command<TpcSimulate>(tpc, "simulate", "Make digits with a toy simulation");
  simulate_app.add_option("-o,--output", simulate.output, "The digits: .zs, " + formats)->required();
  simulate_app.add_option_function<std::string>(
      "--format", [&encoding = simulate.encoding](Text name) { encoding.format = tpc::raw::format_named(name); },
      "Of .zs pages: row_10bit, row_12bit, link_improved or link_dense (default)");
  simulate_app.add_option("--first-orbit", simulate.encoding.first_orbit, "Of .zs pages");
  for (const char* flag : {"--format", "--first-orbit", "--channel-map"})
    note_when_given(simulate_app.get_option(flag), simulate.page_flags);
  simulate_app.add_option("--truth", simulate.truth, "Also write where the tracks crossed the rows")->type_name("FILE");
  simulate_app.add_option("--sectors", simulate.settings.sectors, "Default: 0")->delimiter(',');
  add_setting_options(simulate_app, describe(simulate.settings));

  auto [score_app, score] = add_command<TpcScore>(tpc, "score", "Compare clusters with a simulation's truth");
  score_app.add_option("TRUTH", score.truth, "From simulate --truth, or digits with Monte Carlo labels")->required();
  score_app
      .add_option("CLUSTERS", score.clusters,
                  "Float or packed; several are scored in turn, and save clusters against the first")
      ->required();
  score_app.add_flag("--json", score.json, "Print JSON, a line per result");
  add_plot_options(score_app, options_of(score.arguments), score.plots, "--sectors");

  add_python_command(tpc, "show", "Draw a sector's occupancy or tracks, or a row's charges and clusters",
                     {"driftline._draw", "tpc", "show"});
  add_python_command(tpc, "compare", "Say how two tables of clusters differ", {"driftline.compare", "tpc"});
  add_python_command(tpc, "batch", "Find the clusters in many files, on Dask", {"driftline.batch", "tpc"});
  add_python_command(tpc, "train", "Train networks on digits with labels or truth", {"driftline._train", "tpc"});

  tpc.add_subcommand("settings", "List the finder's settings")->callback([] {
    jobs::TpcJobSettings defaults;
    print_settings(describe(defaults));
  });
}

}  // namespace driftline::cli
