#include "jobs/options.hpp"

namespace driftline::jobs {

std::vector<Option> options_of(LstArguments& arguments) {
  using enum Option::Kind;
  // `explain` is `score --explain`.
  constexpr std::string_view finding = "track bench explain show train";
  constexpr std::string_view finishing = "track bench explain show";
  constexpr std::string_view connecting = "track bench explain show train geometry";
  constexpr auto result = Option::Topic::result;
  LstOptions& options = arguments.options;
  std::vector<Option> table{
      {"--events", text, "LIST", "Only these events of each input, by entry from 0, as in 3 or 0-9,20,100-",
       "track bench score match train", choosing(arguments.events, "event")},
      {"--geometry", path, "PATH", "builtin (default), a folder of tkLayout's or LST's files, or a module table",
       "track bench explain show train geometry simulate", storing(options.geometry)},
      {"--preset", text, "NAME", "default, or prompt, which is quicker and gives up displaced tracks", connecting,
       storing(options.preset)},
      config_option(options.config, connecting),
      set_option(options.assignments, connecting),
      {"--field", number_or_path, "TESLA|MAP",
       "Uniform along +z (default: 3.8), or a table with the columns r,z,br,bz in cm and T",
       "track bench explain show train geometry simulate", taking_field(options.field_map, options.assignments)},
      {"--material", path, "PATH", "shipped, uniform, or a table from `lst train`; default: that of --networks",
       finding, storing(options.material)},
      {"--min-pt", text, "X", "The threshold in GeV; default: 0.8", connecting,
       assigning(options.assignments, "min_pt")},
      {"--cleaning", text, "NAME", "default, or cms-2025", finishing, assigning(options.assignments, "cleaning"),
       result, "geometry"},
      {"--triplet-seeds", toggle, "", "Also emit bare seeds of three hits", finishing,
       assigning(options.assignments, "triplet_seeds"), result, "geometry"},
      {"--skip-bad-seeds", toggle, "", "Leave out and count seeds with a NaN, instead of stopping", finding,
       assigning(options.assignments, "skip_bad_seeds")},
      {"--networks", path, "PATH", "shipped (default), none, or a folder with some or all of those from `lst train`",
       finishing, storing(options.networks), result, "geometry"},
      {"--truth", toggle, "",
       "Add particle, fake and duplicate to the candidates, and its particle to each dumped object", "track",
       switching(arguments.extras.truth)},
      {"--features", toggle, "", "Add the features of a graph and the embeddings to the dumps", "track",
       switching(arguments.extras.features)},
      {"--ntuple", toggle, "", "Write LST's own ntuple, for its plot scripts, in place of the table", "track match",
       switching(arguments.extras.ntuple)}};
  add_execution_options(table, options.execution,
                        {.threads = "track bench explain show train geometry simulate",
                         .no_threads = "match",
                         .back_end = finding,
                         .device_memory = "track bench explain",
                         .no_back_end = "geometry simulate match"});
  add_picture_options(table,
                      "Only this panel, and may be repeated: efficiency_, fake_rate_ or duplicate_rate_, followed by "
                      "pt, eta or radius; fake_rate_ has type for radius");
  table.push_back({"--all-collisions",
                   toggle,
                   "",
                   "Plot the efficiency of pile-up particles too",
                   "score",
                   {},
                   Option::Topic::picture});
  return table;
}

}  // namespace driftline::jobs
