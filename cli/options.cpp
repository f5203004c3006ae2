#include "options.hpp"

#include <algorithm>
#include <format>

namespace driftline::cli {
namespace {

using Apply = std::function<void(Text)>;

CLI::Option* add_option(CLI::App& app, const jobs::Option& option, const Apply& apply) {
  using enum jobs::Option::Kind;
  const std::string flag(option.flag);
  const std::string help(option.help);
  if (option.kind == toggle) return app.add_flag_callback(flag, [apply] { apply("true"); }, help);
  const auto apply_each = [apply](const std::vector<std::string>& values) { std::ranges::for_each(values, apply); };
  CLI::Option* added =
      option.kind == texts || option.kind == assignment
          ? app.add_option_function<std::vector<std::string>>(flag, apply_each, help)->allow_extra_args(false)
          : app.add_option_function<std::string>(flag, apply, help);
  if (option.kind == size) added->transform(CLI::AsSizeValue(true).description(""));
  return added->type_name(std::string(option.value_name));
}

}  // namespace

std::vector<CLI::Option*> add_table_options(CLI::App& app, const std::vector<jobs::Option>& table, Text command,
                                            Flags& idle) {
  using enum jobs::Option::Topic;
  std::vector<CLI::Option*> used;
  for (const jobs::Option& option : table) {
    if (option.is_used_by(command) && option.topic != picture) {
      used.push_back(add_option(app, option, option.apply)->group(option.topic == machine ? "Running" : "Choices"));
    } else if (option.is_idle_in(command)) {
      CLI::Option* hidden = add_option(app, option, [](Text) {})->group("");
      // A command that takes one thread keeps to any limit.
      if (option.flag != "--threads") note_when_given(hidden, idle);
    }
  }
  return used;
}

void note_when_given(CLI::Option* option, Flags& flags) {
  option->each([&flags, flag = "--" + option->get_lnames().front()](Text) {
    if (std::ranges::count(flags, flag) == 0) flags.push_back(flag);
  });
}

void add_file_options(CLI::App& app, jobs::Files& files, Text inputs, Text input_help, Text output_help) {
  app.add_option(inputs, files.inputs, input_help)->required();
  app.add_option("-o,--output", files.output, output_help)->required()->type_name("FILE");
  app.add_flag("--dry-run", files.dry_run, "Check the options and the outputs, but open no input")->group("Running");
  app.add_flag_callback("--log-json", say_in_json, "Errors, warnings and the summary as lines of JSON")
      ->trigger_on_parse()
      ->group("Running");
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

std::vector<Setting> without_field(std::vector<Setting> settings) {
  std::erase_if(settings, [](const Setting& setting) { return setting.description().name == "field"; });
  return settings;
}

void add_bench_options(CLI::App& app, BenchArguments& bench, Text input) {
  app.add_option("INPUT", bench.input, input)->required();
  app.add_option("--passes", bench.passes, "At least this many passes")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  app.add_option("--seconds", bench.seconds, "Go on for at least this long")->capture_default_str();
  app.add_flag("--json", bench.json, "Print JSON");
}

void add_plot_options(CLI::App& app, const std::vector<jobs::Option>& table, PlotArguments& plots, Text selection) {
  app.add_option("--plots", plots.file, "Also draw the scores, as .png, .pdf or .svg; ratios are to the first result")
      ->type_name("FILE")
      ->excludes(selection)
      ->group("Pictures");
  for (const jobs::Option& option : table) {
    if (option.topic != jobs::Option::Topic::picture) continue;
    const auto forward = [&plots, flag = option.flag, kind = option.kind](Text value) {
      plots.options.push_back(kind == jobs::Option::Kind::toggle ? std::string(flag)
                                                                 : std::format("{}={}", flag, value));
    };
    add_option(app, option, forward)->needs("--plots")->group("Pictures");
  }
}

void add_python_command(CLI::App& parent, Text name, Text description, const std::vector<std::string>& command) {
  CLI::App* app = parent.add_subcommand(name, description)->prefix_command();
  app->set_help_flag();
  app->callback([app, command] { hand_over_to_python(command, app->remaining()); });
}

}  // namespace driftline::cli
