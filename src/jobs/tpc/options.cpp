#include "jobs/options.hpp"

#include "core/text.hpp"
#include "driftline/error.hpp"

namespace driftline::jobs {
namespace {

void add_network_options(std::vector<Option>& table, TpcNetworkOptions& networks) {
  using enum Option::Kind;
  constexpr std::string_view commands = "cluster bench show";
  const auto take_shipped = [&networks](const std::string&) {
    if (networks.folder != "none" && networks.folder != "shipped") throw InputError("--neural excludes --networks");
    networks.folder = "shipped";
  };
  table.insert(table.end(), {{"--networks", path, "PATH", "none (default), shipped, or a folder from `tpc train`",
                              commands, storing(networks.folder)},
                             {"--neural", toggle, "", "Use the shipped networks, which learned a toy simulation",
                              commands, take_shipped},
                             {"--classifier", path, "FILE", "An ONNX network that decides on each peak", commands,
                              storing(networks.classifier)},
                             {"--regressor", path, "FILE", "An ONNX network that measures one cluster", commands,
                              storing(networks.regressor)},
                             {"--pair-regressor", path, "FILE", "An ONNX network that measures two", commands,
                              storing(networks.pair_regressor)},
                             {"--onnx-runtime", toggle, "", "Give even dense networks to ONNX Runtime, in floats",
                              commands, switching(networks.onnx_runtime)}});
}

}  // namespace

std::vector<Option> options_of(TpcArguments& arguments) {
  using enum Option::Kind;
  constexpr std::string_view finding = "cluster bench show train";
  constexpr std::string_view reading = "cluster bench show train decode";
  TpcOptions& options = arguments.options;
  const auto take_pedestal = [&options](const std::string& pedestal) {
    parse_number(pedestal) ? assigning(options.assignments, "pedestal")(pedestal)
                           : storing(options.pedestals)(pedestal);
  };
  std::vector<Option> table{
      {"--events", text, "LIST", "Only these time frames of each input, by entry from 0, as in 3 or 0-9,20,100-",
       "cluster bench show decode", choosing(arguments.entries, "event")},
      {"--sectors", text, "LIST", "Only these sectors, as in 3 or 0-8,17", "cluster bench decode score",
       choosing(arguments.sectors, "sector")},
      {"--preset", text, "NAME", "default, o2-2024 for O2 of October 2024 exactly, or o2-2026", finding,
       storing(options.preset)},
      {"--config", path, "FILE", "Settings in TOML, or O2's as .ini", reading, storing(options.config)},
      {"--configKeyValues", text, "KEYS",
       "O2's settings, as in \"GPU_rec_tpc.cfQMaxCutoff=4;...\"; they win over --config", reading,
       storing(options.key_values)},
      set_option(options.assignments, reading),
      {"--geometry", path, "FILE", "alice, or a table with the columns row,pads",
       "cluster bench show train geometry simulate score", storing(options.geometry)},
      {"--gain", path, "FILE", "A table sector,row,pad,gain that multiplies charges; O2's maps need --gain-map",
       finding, storing(options.gains)},
      {"--gain-map", path, "FILE", "O2's gains, which divide charges: its CalDet in a .root file, or such a table",
       finding, storing(options.gain_map)},
      {"--pedestal", number_or_path, "X|FILE", "One value, or a table with the columns sector,row,pad,pedestal",
       finding, take_pedestal},
      {"--threshold", text, "X", "Suppress digits less than this above the pedestal", finding,
       assigning(options.assignments, "threshold")},
      {"--charge-scale", text, "X", "Brings charges into 10 bits: 0.25 for a 12-bit ADC", finding,
       assigning(options.assignments, "charge_scale")},
      {"--rebin-time", integer, "N", "Add up N time bins before finding, for long pulses", "cluster bench show",
       assigning(options.assignments, "rebin_time")},
      {"--cm", toggle, "", "Add the clusters' x, y and z in cm", "cluster show", assigning(options.assignments, "cm")},
      {"--drift-velocity", text, "X", "For --cm, in cm/us; default: ALICE's on its pad plane", "cluster show",
       assigning(options.assignments, "drift_velocity")},
      {"--time-bin-length", text, "X", "For --cm, in us; default: ALICE's on its pad plane", "cluster show",
       assigning(options.assignments, "time_bin_length")},
      {"--channel-map", path, "PATH", "For link-based pages: a table, a folder of O2's four tables, or stand-in",
       "cluster bench show train decode simulate", storing(options.channel_map)},
      {"--skip-bad-pages", toggle, "", "Leave out and report damaged pages", reading,
       assigning(options.assignments, "skip_bad_pages")},
      {"--axes", text, "NAMES", "The axes of a dense .npy array, as in pad,time,row", finding, storing(arguments.axes)},
      {"--no-labels", toggle, "", "Ignore the digits' Monte Carlo labels", "cluster bench decode",
       switching(arguments.labels, false)},
      {"--packed", toggle, "", "O2's integer fields instead of floats", "cluster bench", switching(arguments.packed)},
      {"--branch-per-sector", toggle, "", "O2's other layout of a .root file", "cluster",
       switching(arguments.branch_per_sector)}};
  add_network_options(table, options.networks);
  table.push_back({"--class-scores", toggle, "", "Add the classifier's score of each cluster, as the column score",
                   "cluster bench", assigning(options.assignments, "class_scores")});
  add_execution_options(table, options.execution,
                        {.threads = "cluster bench show train decode simulate",
                         .no_threads = "geometry score",
                         .back_end = finding,
                         .device_memory = "cluster bench",
                         .no_back_end = "decode geometry simulate score"});
  add_picture_options(table,
                      "Only this panel, and may be repeated: efficiency, fake_rate, pad_error, time_error, "
                      "pad_residual, time_residual or clusters_saved");
  table.push_back({"--digits",
                   path,
                   "FILE",
                   "Measure occupancy in these; default: count the true crossings",
                   "score",
                   {},
                   Option::Topic::picture});
  return table;
}

}  // namespace driftline::jobs
