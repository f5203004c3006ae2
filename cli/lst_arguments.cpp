#include "options.hpp"

namespace driftline::cli {

void add_lst_commands(CLI::App& lst) {
  const std::string events = "A trackingNtuple, as .root or .parquet";
  auto [track_app, track] = add_command<LstTrack>(lst, "track", "Find the track candidates in events");
  add_file_options(track_app, track.files, "EVENTS", events,
                   "The candidates: .parquet, .csv or .root; - is CSV on standard output");
  track_app.add_option("--dump", track.files.dump, "Also write every intermediate object here")->type_name("FOLDER");

  auto [bench_app, bench] = add_command<LstBench>(lst, "bench", "Time the finder from memory to memory");
  add_bench_options(bench_app, bench.bench, events);

  auto [geometry_app, geometry] =
      add_command<LstGeometry>(lst, "geometry", "Describe a tracker, and write it as tables");
  geometry_app.add_option("-o,--output", geometry.output, "The module table");
  geometry_app.add_option("--connections", geometry.connections, "The pairs of connected modules");

  auto [simulate_app, simulate] = add_command<LstSimulate>(lst, "simulate", "Make events with a toy simulation");
  simulate_app.add_option("WORKLOAD,--workload", simulate.workload, "muons (default), displaced, jets or pileup");
  simulate_app.add_option("-o,--output", simulate.output, events)->required();
  add_setting_options(simulate_app, without_field(describe(simulate.settings)));

  auto [score_app, score] = add_command<LstScore>(lst, "score", "Compare candidates with the events' truth");
  score_app.add_option("EVENTS", score.events, events)->required();
  score_app.add_option("CANDIDATES", score.candidates,
                       "From lst track, or LST's ntuple; several are scored in turn. Needed unless --explain is given");
  score_app.add_flag("--explain", score.explain,
                     "Track the events with the options below, and count where particles are lost and fakes are born");
  const std::vector<jobs::Option> table = options_of(score.arguments);
  for (CLI::Option* option : add_table_options(score_app, table, "explain", score.explain_flags)) {
    if (!option->check_name("--threads")) note_when_given(option, score.explain_flags);
    option->group("With --explain");
  }
  score_app.add_flag("--json", score.json, "Print JSON, a line per result");
  add_plot_options(score_app, table, score.plots, "--events");

  auto [match_app, match] =
      add_command<LstMatch>(lst, "match", "Give stored candidates their particles, and fake and duplicate flags");
  match_app.add_option("EVENTS", match.events, events)->required();
  match_app.add_option("CANDIDATES", match.candidates, "A table of candidates, or LST's ntuple")->required();
  match_app.add_option("-o,--output", match.output, ".parquet, .csv or .root; - is CSV on standard output")
      ->required()
      ->type_name("FILE");

  add_python_command(lst, "show", "Draw an event's modules, hits and candidates", {"driftline._draw", "lst", "show"});
  add_python_command(lst, "compare", "Say how two tables of candidates differ", {"driftline.compare", "lst"});
  add_python_command(lst, "batch", "Track many files, on Dask", {"driftline.batch", "lst"});
  add_python_command(lst, "train", "Train the networks on events with truth", {"driftline._train", "lst"});

  lst.add_subcommand("settings", "List the finder's settings")->callback([] {
    lst::Settings defaults;
    print_settings(describe(defaults));
  });
}

}  // namespace driftline::cli
