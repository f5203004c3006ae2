#include "jobs/options.hpp"

namespace driftline::jobs {

std::vector<Option> options_of(SiliconArguments& arguments) {
  using enum Option::Kind;
  constexpr std::string_view finding = "track bench show train";
  SiliconOptions& options = arguments.options;
  std::vector<Option> table{
      {"--events", text, "LIST", "Only these events, by their own numbers, as in 21000 or 0-9,20,100-",
       "track bench score train", choosing(arguments.input.events, "event")},
      {"--geometry", path, "PATH", "detectors.csv in TrackML's or ACTS's columns, or builtin for the toy's",
       "track bench show train simulate", storing(options.geometry), Option::Topic::result, "score"},
      {"--field", number_or_path, "TESLA|MAP",
       "Uniform along +z (default: 2), or a table with the columns r,z,br,bz in mm and T",
       "track bench show train score", taking_field(options.field_map, options.assignments)},
      {"--preset", text, "NAME", "default, fast, or clean, which keeps to well measured tracks", finding,
       storing(options.preset)},
      config_option(options.config, finding),
      set_option(options.assignments, finding),
      {"--min-pt", text, "X", "The threshold in GeV; default: the preset's", finding,
       assigning(options.assignments, "min_pt")},
      {"--no-cells", toggle, "", "Go without cluster sizes, and read no file of cells", finding,
       switching(arguments.input.with_cells, false)},
      {"--networks", path, "PATH", "shipped (default), or a folder from `silicon train`", "track bench show",
       storing(options.networks)}};
  add_execution_options(table, options.execution,
                        {.threads = "track bench show train simulate", .no_threads = "score", .back_end = finding});
  add_picture_options(table, "");
  return table;
}

}  // namespace driftline::jobs
