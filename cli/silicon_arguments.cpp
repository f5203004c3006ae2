#include "options.hpp"

namespace driftline::cli {

void add_silicon_commands(CLI::App& silicon) {
  const std::string hits = "TrackML's, ACTS's or ColliderML's hits, or a neutral table; an event's stem; or a folder";
  auto [track_app, track] = add_command<SiliconTrack>(silicon, "track", "Find and fit the tracks among hits");
  add_file_options(track_app, track.files, "HITS", hits,
                   "The tracks: .parquet, .csv or .root; - is CSV on standard output");
  track_app.add_option("--submission", track.submission, "Also write event_id, hit_id and track_id of every hit")
      ->type_name("FILE");

  auto [bench_app, bench] = add_command<SiliconBench>(silicon, "bench", "Time the finder from memory to memory");
  add_bench_options(bench_app, bench.bench, hits);

  auto [simulate_app, simulate] =
      add_command<SiliconSimulate>(silicon, "simulate", "Make events with a toy simulation");
  simulate_app.add_option("-o,--output", simulate.output, "Gets detectors.csv, and the events in TrackML's layout")
      ->required()
      ->type_name("FOLDER");
  add_setting_options(simulate_app, describe(simulate.settings));

  auto [score_app, score] = add_command<SiliconScore>(silicon, "score", "Compare tracks with the events' truth");
  score_app.add_option("HITS", score.hits, "As for track, with the truth beside them or in a column particle_id")
      ->required();
  score_app.add_option("TRACKS", score.tracks, "Any tracker's, or a submission; several are scored in turn")
      ->required();
  score_app.add_option("--particles", score.particles, "Their table, if it does not lie beside the hits")
      ->type_name("FILE");
  add_setting_options(score_app, without_field(describe(score.cuts)));
  score_app.add_flag("--json", score.json, "Print JSON, a line per result");

  add_python_command(silicon, "show", "Draw an event's modules, hits and tracks",
                     {"driftline._draw", "silicon", "show"});
  add_python_command(silicon, "compare", "Say how two tables of tracks differ", {"driftline.compare", "silicon"});
  add_python_command(silicon, "batch", "Track many files, on Dask", {"driftline.batch", "silicon"});
  add_python_command(silicon, "train", "Train the networks on events with truth", {"driftline._train", "silicon"});

  silicon.add_subcommand("settings", "List the finder's settings")->callback([] {
    silicon::Settings defaults;
    print_settings(describe(defaults));
  });
}

}  // namespace driftline::cli
