#include "options.hpp"

#include <algorithm>
#include <format>

#include "driftline/error.hpp"

namespace driftline::cli {

void add_common_options(CLI::App& app, Common& common) {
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
}

void add_config_options(CLI::App& app, std::optional<Path>& config, io::Assignments& assignments, Text engine) {
  app.add_option("--config", config, "Settings in TOML")->type_name("FILE");
  app.add_option_function<std::vector<std::string>>(
         "--set",
         [&assignments](const std::vector<std::string>& given) {
           for (Text assignment : given) {
             const std::size_t equals = assignment.find('=');
             if (equals == std::string::npos)
               throw InputError(std::format("--set needs NAME=VALUE, not '{}'", assignment));
             assignments.emplace_back(assignment.substr(0, equals), assignment.substr(equals + 1));
           }
         },
         std::format("One setting; wins over --config. See `driftline {} settings`", engine))
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

void add_assignment(CLI::App& app, io::Assignments& assignments, Text flag, Text name, Text help) {
  app.add_option_function<std::string>(
         flag, [&assignments, name](Text value) { assignments.emplace_back(name, value); }, help)
      ->type_name("X");
}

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

void add_bench_options(CLI::App& app, BenchArguments& bench, Text input) {
  app.add_option("INPUT", bench.input, input)->required();
  app.add_option("--passes", bench.passes, "At least this many passes")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  app.add_option("--seconds", bench.seconds, "Go on for at least this long")->capture_default_str();
  app.add_flag("--json", bench.json, "Print JSON");
}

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

void add_python_command(CLI::App& parent, Text name, Text description, const std::vector<std::string>& command) {
  CLI::App* app = parent.add_subcommand(name, description)->prefix_command();
  app->set_help_flag();
  app->callback([app, command] { hand_over_to_python(command, app->remaining()); });
}

}  // namespace driftline::cli
